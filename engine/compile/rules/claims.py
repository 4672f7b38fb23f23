"""Picks out the sentences that sound like lasting statements. English only."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.language import cues
from core.language.negation import denies
from core.language.subjects import OLD_VALUE
from core.language.words import literals, terms
from core.types import Receipt, Turn
from engine.compile.rules.findings import findings_in, has_strong_cue
from input.chunker import Line
from input.redact import MARK

MAX_CLAIM = 280
MAX_STATEMENT = 170  # A long sentence with no cue is more often musing than fact.

_PLAIN_START = re.compile(
    r"(?:the|we|our|i|my|you|all|always|never|do|don['’]?t|use|run|keep|stop|avoid|from|for|when|why|can['’]?t) "
)


@dataclass(frozen=True)
class Claim:
    text: str
    kind: str
    receipts: tuple[Receipt, ...]
    general: bool = False


def claims_in(lines: list[Line]) -> Iterator[Claim]:
    for line in lines:
        if line.role in ("user", "document") and not line.earlier:
            sentence = cues.LEAD_IN.sub("", line.text)
            if (kind := _kind(sentence)) and (line.role == "user" or _is_specific(sentence)):
                yield Claim(_worded(sentence), kind, (line.receipt(),), sounds_general(sentence))
    yield from (Claim(text, "fact", (line.receipt(),)) for text, line in findings_in(lines))


def may_hold_claims(turn: Turn) -> bool:
    """False for most of what assistants say, which then need not be cut into sentences."""
    return turn.role != "assistant" or has_strong_cue(turn.text)


def sounds_general(sentence: str) -> bool:
    """Whether the user spoke of all their work."""
    return bool(cues.GENERAL.search(cues.LEAD_IN.sub("", sentence))) and not is_local(sentence)


def is_local(sentence: str) -> bool:
    return bool(cues.THIS_PROJECT.search(sentence))


def is_diary(claim: str) -> bool:
    """A request, a question or a report of work: what small models most often take for a fact."""
    return bool(cues.DIARY.search(claim))


def is_permission(text: str) -> bool:
    """Leave to do something once must never read as leave to do it always."""
    return bool(cues.PERMISSION.search(text)) and not (denies(text) or cues.CONDITION.search(text))


def _kind(sentence: str) -> str | None:
    words = terms(sentence)
    if len(words) < 2 or len(sentence) > MAX_CLAIM or sentence.endswith(":") or sentence[0] in "/!@<{[$":
        return None
    if MARK in sentence or cues.FOR_NOW.search(sentence) or is_permission(sentence):
        return None
    if len(words) < 4 and cues.POINTER.search(cues.THIS_PROJECT.sub("", sentence)):
        return None  # "Don't do that" means nothing on its own.
    if sentence.endswith("?"):
        return "preference" if cues.COMPLAINT.search(sentence) and len(words) >= 3 else None
    for kind, cue in (("rule", cues.RULE), ("preference", cues.PREFERENCE), ("decision", cues.DECISION)):
        if cue.search(sentence):
            return kind
    stated = (
        len(sentence) <= MAX_STATEMENT and cues.STATEMENT.match(sentence) and not cues.NOT_A_SUBJECT.match(sentence)
    )
    return "fact" if stated and not cues.PASSING_STATE.search(sentence) else None


def _is_specific(sentence: str) -> bool:
    """A document is all statements, so only those with a number, a name or a path are kept."""
    return bool(literals(sentence) or re.search(r" [A-Z]\w", sentence))


def _worded(sentence: str) -> str:
    """The sentence as it was said, but for an old number that it names: that belongs in the conflict."""
    old = OLD_VALUE.search(sentence)
    if (
        old
        and old["old"][0].isdigit()
        and any(char.isdigit() for char in sentence[: old.start()] + sentence[old.end() :])
    ):
        sentence = sentence[: old.start()] + sentence[old.end() :]
    # A name such as `pnpm` keeps its case.
    return sentence[0].upper() + sentence[1:] if _PLAIN_START.match(sentence) else sentence
