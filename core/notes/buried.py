"""Keeps an old copy of a note from bringing back what was deleted or forgotten since."""

import re
from dataclasses import replace

from core import fingerprints
from core.language.words import terms
from core.notes.markdown import unescape
from core.notes.note import Note
from core.tombstones import ANYWHERE, ERASED, Tombstones, erased
from core.types import Fact, Receipt, Turn


def bury(note: Note, stones: Tombstones, written: dict[str, str]) -> list[str]:
    """Takes such facts out of the note in memory, and returns their ids. Those that are `written` still stand."""
    named = _named_texts(note, stones)
    gone = []
    for fact in list(note.facts.values()):
        note.facts[fact.id] = left = replace(fact, receipts=tuple(_blanked(r, stones, named) for r in fact.receipts))
        if fact.id not in written and _is_buried(note, fact, left, stones):
            note.remove(fact.id)
            gone.append(fact)
    for fact in gone:
        drop_description(note, fact.text)
    if named:
        _erase_from_prose(note, named)
    return [fact.id for fact in gone]


def drop_description(note: Note, lost: str) -> None:
    """A model wrote the summary and keywords from the facts, in words of its own."""
    words = terms(lost) - terms(" ".join(fact.text for fact in note.facts.values() if fact.text != lost))
    note.keywords = [keyword for keyword in note.keywords if not terms(keyword) & words]
    if terms(note.summary) & words:
        note.set_summary("")


def _is_buried(note: Note, fact: Fact, left: Fact, stones: Tombstones) -> bool:
    stone = stones.by_id.get(fact.id)
    if fact.id in note.unsourced:  # Typed again, or no longer struck through, which takes a deletion back.
        return bool(stone and stone.why == "forgotten")
    quotes = [receipt.quote for receipt in left.receipts if not receipt.context]
    if stone or (left != fact and not "".join(quotes).strip(f"{ERASED} .")):
        return True
    # By its words alone: a fact that shares a sentence with a deleted one stands.
    return stones.blocks(fact.text, note.scope, tuple(replace(r, turn="", session="") for r in fact.receipts))


def _named_texts(note: Note, stones: Tombstones) -> list[str]:
    """Of the texts that the user named to `forget --match`, those that the note holds."""
    hashes = [stone.hash for stone in stones.of_texts if stone.scope == ANYWHERE]
    whole = note.render() if hashes else ""
    return [text for hashed in hashes if (text := fingerprints.find(hashed, f"{whole} {unescape(whole)}"))]


def _without(text: str, named: list[str]) -> str:
    patterns = (r"\s+".join(map(re.escape, each.split())) for each in named)
    return erased(text, [found.span() for each in patterns for found in re.finditer(each, text, re.IGNORECASE)])


def _erase_from_prose(note: Note, named: list[str]) -> None:
    if _without(note.summary, named) != note.summary:
        note.set_summary("")
    note.title = _without(note.title, named)
    note.keywords = [keyword for keyword in note.keywords if _without(keyword, named) == keyword]
    note.user_keys = [_without(line, named) for line in note.user_keys]
    note.body = [_without(line, named) if isinstance(line, str) else line for line in note.body]


def _blanked(receipt: Receipt, stones: Tombstones, named: list[str]) -> Receipt:
    if stones.forgot_session(receipt.session):
        return replace(receipt, quote=ERASED * len(receipt.quote))
    quote = receipt.quote
    if receipt.turn and stones.covers([receipt.anchor]):
        quote = stones.scrub(Turn(receipt.role, " " * receipt.start + quote, id=receipt.turn)).text[receipt.start :]
    return replace(receipt, quote=_without(quote, named) if receipt.turn else quote)
