"""Lines of the agent's replies that a person copied into a prompt, to ask about them or to object."""

import re
from collections.abc import Sequence

from core.types import Turn
from input.speech.span import Span, gaps

LOOK_BACK = 6  # Turns.
_LINE = re.compile(r"(?m)^.{60,}")  # Anyone might repeat a shorter one.
_LEAST_LETTERS = 50
_WORD = re.compile(r"[^\W_]+")


def echoes(text: str, before: Sequence[Turn]) -> list[Span]:
    """A prompt that is nothing but such lines picks one of the agent's options, and so is the person's choice."""
    lines = [(found.span(), _letters(found[0])) for found in _LINE.finditer(text)] if "\n" in text else []
    said = [(turn.role, _letters(turn.text)) for turn in before[-LOOK_BACK:]] if lines else []
    spans: list[Span] = []
    for (start, end), letters in lines:
        first_speaker = next((role for role, earlier in said if letters in earlier), None)
        if first_speaker == "assistant" and len(letters) >= _LEAST_LETTERS:
            follows = spans and not text[spans[-1].end : start].strip()
            spans.append(Span(spans.pop().start if follows else start, end, "pasted"))
    return spans if spans and any(gaps(text, spans)) else []


def _letters(text: str) -> str:
    """A terminal shows a reply without its markup, and wraps its lines."""
    return "".join(_WORD.findall(text))
