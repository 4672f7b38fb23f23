"""Keeps an old copy of a note from bringing back what was deleted or forgotten since."""

from dataclasses import replace

from core.language.words import terms
from core.notes.note import Note
from core.tombstones import ERASED, Tombstones
from core.types import Fact, Receipt, Turn


def bury(note: Note, stones: Tombstones, written: dict[str, str]) -> list[str]:
    """Takes such facts out of the note in memory, and returns their ids. `written` are ours, and still stand."""
    gone = []
    for fact in list(note.facts.values()):
        left = fact if fact.id in written else _without_forgotten(fact, stones)
        note.facts[fact.id] = left
        if fact.id not in written and _is_buried(note, fact, left, stones):
            note.remove(fact.id)
            gone.append(fact)
    for fact in gone:
        drop_description(note, fact.text)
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


def _without_forgotten(fact: Fact, stones: Tombstones) -> Fact:
    return replace(fact, receipts=tuple(_blanked(receipt, stones) for receipt in fact.receipts))


def _blanked(receipt: Receipt, stones: Tombstones) -> Receipt:
    if stones.forgot_session(receipt.session):
        return replace(receipt, quote=ERASED * len(receipt.quote))
    if not (receipt.turn and stones.covers([receipt.anchor])):
        return receipt
    turn = stones.scrub(Turn(receipt.role, " " * receipt.start + receipt.quote, id=receipt.turn))
    return replace(receipt, quote=turn.text[receipt.start :])
