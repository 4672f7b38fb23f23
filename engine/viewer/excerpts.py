"""A receipt in its conversation. Line breaks are kept, and markdown that a cut goes through is made whole again."""

import re

from core.evidence import Evidence
from core.files import Json
from core.types import Receipt, Turn
from engine.recall.search.reading import receipt_record

AROUND = 180  # Characters on each side of a quote, and of each neighbouring turn.
FENCE = "```"


def in_conversation(evidence: Evidence, receipt: Receipt) -> Json:
    """`passage` is what comes before the quote, the quote as it was written, and what follows."""
    record = receipt_record(evidence, receipt, 0)
    if not (record["verified"] and (place := evidence.locate(receipt.turn))):
        return record
    session, n = place
    turns = {turn.n - n: turn for turn in evidence.turns(session, max(n - 1, 0), n + 2)}
    neighbours = {"previous": _ending(turns.get(-1)), "next": _opening(turns.get(1))}
    return record | {"passage": _passage(turns[0], receipt.start, receipt.end), **neighbours}


def _passage(turn: Turn, start: int, end: int) -> list[str]:
    """It stops at what a program wrote into the turn, which would read as the speaker's."""
    first = max((stop for _, stop in turn.disowned if stop <= start), default=0)
    last = min((begin for begin, _ in turn.disowned if begin >= end), default=len(turn.text))
    text = turn.text[first:last]
    return [_up_to(text, start - first).lstrip(), turn.text[start:end], _on_from(text, end - first)]


def _ending(turn: Turn | None) -> Json | None:
    return {"role": turn.role, "text": _up_to(turn.text, len(turn.text))} if turn and not turn.disowned else None


def _opening(turn: Turn | None) -> Json | None:
    return {"role": turn.role, "text": _on_from(turn.text, 0)} if turn and not turn.disowned else None


def _up_to(text: str, end: int) -> str:
    if (start := end - AROUND) <= 0:
        return text[:end]
    start += gap.end() if (gap := re.search(r"\s+", text[start : start + 40])) else 0
    marks = _open_at(text, start)
    return f"{FENCE}\n…{text[start:end]}" if marks == FENCE else f"… {marks}{text[start:end]}"


def _on_from(text: str, start: int) -> str:
    if (end := start + AROUND) >= len(text):
        return text[start:]
    end -= len(gap[0]) if (gap := re.search(r"\s+\S*\Z", text[end - 40 : end])) else 0
    marks = _open_at(text, end)
    return f"{text[start:end]}…\n{FENCE}" if marks == FENCE else f"{text[start:end]}{marks[::-1]} …"


def _open_at(text: str, position: int) -> str:
    """The markdown that has been opened and not closed."""
    if text.count(FENCE, 0, position) % 2:
        return FENCE
    line = text[text.rfind("\n", 0, position) + 1 : position]
    prose = re.sub(r"`[^`]*(?:`|$)", "", line)
    return "**" * (prose.count("**") % 2) + "`" * (line.count("`") % 2)
