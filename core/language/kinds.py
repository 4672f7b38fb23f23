"""What kind of fact a sentence states. English only."""

import re

# Words that make an order last, wherever in the sentence they stand.
LASTING = r"\b(?:from now on|going forward|in (?:the )?future|must)\b"
_CUES = (
    ("rule", rf"{LASTING}|\b(?:always|never|don['’]?t|do not)\b|^(?:use|keep|avoid|run|write|whenever)\b"),
    ("preference", r"\b(?:prefers?|i (?:like|hate|want)|rather)\b"),
    ("decision", r"\b(?:decided|chose|agreed)\b"),
)


def kind_of(text: str) -> str:
    """For what someone states on purpose, in a note or to `remember`. In chat, "run the tests" is only a task."""
    return next((kind for kind, cue in _CUES if re.search(cue, text, re.IGNORECASE)), "fact")
