"""Picks out the few sentences in which an assistant or a document states how things are."""

import re

from core.language.words import literals, terms
from input.chunker import Line

PER_STRETCH = 3  # Assistants say far more than users, and most of it is a diary.
MIN_SCORE = 2

# What marks a constraint or a trap, as against a report of work.
_CUES = (
    (2, r"\b(?:must|requires?|required|only (?:works|runs|supports|accepts)|is mandatory|enforce[sd])\b"),
    (2, r"\b(?:(?:does|do) ?n[o'’]t (?:support|work|exist)|can(?:not|['’]t)|unsupported|no (?:way|support))\b"),
    (2, r"\b(?:by design|on purpose|intentional(?:ly)?|deliberate(?:ly)?|convention|source of truth|gotcha|caveat)\b"),
    (2, r"\b(?:silently|otherwise|no longer|lives? in|by default|defaults? to)\b"),
    (2, r"\b(?:now (?:supports|uses|accepts|defaults|lives|runs|covers)|in one place|is (?:opt-in|reserved))\b"),
    (1, r"\b(?:always|never|only|every|any)\b"),
    (1, r"\b(?:because|since|so(?: that)?|instead of|rather than)\b"),
    (1, r"^(?:the |a |an )?\S+(?: \S+){0,3} (?:is|are|has|have|uses?|runs?|supports?) "),
)
_WEIGHTED = [(weight, re.compile(pattern, re.IGNORECASE)) for weight, pattern in _CUES]
# For lower-case text, and with one word boundary for all: this one reads everything that assistants say.
_STRONG = re.compile(r"\b(?:{})".format("|".join(cue.removeprefix(r"\b") for weight, cue in _CUES if weight > 1)))
_NOT_A_FINDING = re.compile(
    r"(?i)\b(?:i|me|my|you|your|we|let|would|could|might|may|maybe|probably|likely|seems?|appears?|perhaps|should|if"
    r"|will|was|were|had|currently|pass(?:es|ed)?|option \w|pr|commit \w*\d|lines? \d+|todo|memory)\b|\||\?$|:\W*$"
    r"|^\W*(?:it|this|that|these|those|they|both|there|here|so|but|and|then|also|which|make|\w+ed)\b|\w:\d+\b|https?://"
    r"|\b(?:issue is|point \d|worth|verified|confirmed|replaced|comments?|green|findings?|proposed|risk)\b|#\d"
)
_CODE_SPAN = re.compile(r"`[^`]*`")
_CODE = re.compile(r":=|[{}]|^\W*\w+(?:\.\w+)+\(")
_EMPHASIS = re.compile(r"\*\*|\[([^\]]{1,200})\]\([^)]{1,300}\)")


def findings_in(lines: list[Line]) -> list[tuple[str, Line]]:
    """The best of an assistant's sentences, each with its text."""
    scored = []
    for line in lines:
        if line.role == "assistant" and not line.earlier and 35 <= line.end - line.start <= 280:
            text = line.text
            if has_strong_cue(text) and (score := _score(text := _EMPHASIS.sub(r"\1", text))) >= MIN_SCORE:
                scored.append((score, line.turn.n, text, line))
    # Of equals, the later: conclusions come after guesses.
    return [(text, line) for *_, text, line in sorted(scored, key=lambda entry: entry[:2])[-PER_STRETCH:]]


def has_strong_cue(text: str) -> bool:
    return bool(_STRONG.search(" ".join(text.lower().split())))


def _score(text: str) -> int:
    names_something = "`" in text or literals(text)
    if not names_something or len(terms(text)) < 5 or _NOT_A_FINDING.search(text) or not text.endswith((".", "`", ")")):
        return 0
    if _CODE.search(_CODE_SPAN.sub("name", text)):
        return 0
    return sum(weight for weight, cue in _WEIGHTED if cue.search(text))
