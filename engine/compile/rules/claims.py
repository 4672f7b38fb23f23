"""Picks out the sentences that sound like lasting statements. English only."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from core.language import cues
from core.language.negation import denies
from core.language.subjects import OLD_VALUE
from core.language.words import literals, terms
from core.types import Receipt, Turn
from engine.compile.rules.context import is_plain_statement, is_request, stands_alone
from engine.compile.rules.forms import Shape, shape_of
from input.chunker import Line
from input.redact import MARK

MAX_CLAIM = 220
MAX_TYPED = 1200  # A longer message is mostly a brief for one task, or someone else's text.

_PLAIN_START = re.compile(
    r"(?:the|we|our|i|my|you|all|always|never|do|don['’]?t|use|run|keep|stop|avoid|from|for|in|when|prefer) "
)
_LAID_OUT = re.compile(r"^(?:#{1,4} |\s*(?:[-*] |\d+\. )?\*\*\w)", re.MULTILINE)


@dataclass(frozen=True)
class Claim:
    text: str
    kind: str
    receipts: tuple[Receipt, ...]
    general: bool = False


def claims_in(lines: list[Line]) -> Iterator[Claim]:
    spoken = (line for line in lines if line.role in ("user", "document") and not line.earlier)
    for _, message in groupby(spoken, key=lambda line: (line.session, line.turn.id)):
        yield from _claims_of(list(message))


def may_hold_claims(turn: Turn) -> bool:
    return turn.role in ("user", "document")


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


def _claims_of(message: list[Line]) -> Iterator[Claim]:
    sentences = [cues.LEAD_IN.sub("", line.text) for line in message]
    shapes = [_shape(sentence) for sentence in sentences]
    if not any(shapes):
        return
    has_task = any(is_request(sentence) for sentence, shape in zip(sentences, shapes, strict=True) if not shape)
    is_list = sum(map(bool, shapes)) * 3 >= len(shapes) * 2  # Of conventions, which may be long.
    typed = None if is_list else _typed_lines(message)
    for line, sentence, shape in zip(message, sentences, shapes, strict=True):
        if not shape:
            continue
        if line.role == "document":
            kept = _is_specific(sentence)
        elif typed is None:
            kept = not (shape.bare and has_task)
        else:
            kept = shape.explicit and line.start in typed
        if kept:
            yield Claim(_worded(sentence), shape.kind, (line.receipt(),), sounds_general(sentence))


def _shape(sentence: str) -> Shape | None:
    if len(sentence) > MAX_CLAIM:
        return None
    sentence = sentence.replace("’", "'")
    shape = shape_of(sentence)
    if not shape or len(terms(sentence)) < 2 or MARK in sentence or is_permission(sentence):
        return None
    return shape if stands_alone(sentence) and (shape.kind != "fact" or is_plain_statement(sentence)) else None


def _typed_lines(message: list[Line]) -> set[int] | None:
    """Where the sentences of a brief's first and last lines start. None for a message that is all plain talk."""
    text = message[0].turn.text
    if sum(line.end - line.start for line in message) <= MAX_TYPED and not _LAID_OUT.search(text):
        return None
    first_end, last_start = text.find("\n"), text.rstrip().rfind("\n")
    return {line.start for line in message if line.start < first_end or line.start in range(last_start + 1, len(text))}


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
