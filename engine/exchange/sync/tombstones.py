"""Merges tombstones, and applies each to the side that had not seen it."""

from dataclasses import replace

from core.fingerprints import find, fingerprint
from core.notes import marks
from core.notes.parse import EDIT_SESSION
from core.text import digest
from core.tombstones import ANYWHERE, Tombstone
from core.types import Anchor, Fact, Receipt
from engine.exchange.sync.facts import was_edited
from engine.exchange.sync.store import Files, NotesVersion
from engine.exchange.sync.three_way import clash, pick
from engine.store.forgetting.arrivals import is_brought_back


def merge_stones(base: NotesVersion, ours: NotesVersion, theirs: NotesVersion) -> Files:
    """A deletion can be taken back by removing its tombstone. Forgetting cannot."""
    files = {}
    for path in sorted({*ours.stones, *theirs.stones}):
        texts = [side.files.get(path) for side in (base, ours, theirs)]
        mine, other = ours.stones.get(path), theirs.stones.get(path)
        if mine and other and (clash(*texts) or mine.why != other.why):
            files[path] = _joined(mine, other).render()
        elif text := pick(*texts):
            files[path] = text
        elif (left := mine or other) and (left.why == "forgotten" or clash(*texts)):
            files[path] = texts[1] or texts[2] or ""
    return files


def apply_stones(base: NotesVersion, side: NotesVersion, other: NotesVersion, stones: dict[str, Tombstone]) -> Files:
    """A fact that `other` holds is safe: its owner kept it, or brought it back, knowing of the tombstone.

    Returns tombstones for the places where this side had heard a forgotten fact again, so that they are erased too.
    """
    unseen = _TombstoneIndex([stone for path, stone in stones.items() if side.stones.get(path) != stone])
    wider: Files = {}
    # A sentence whose fact the user reworded there is not learned afresh here.
    edits = (fact for _, fact in other.facts() if all(was_edited(fact, s.fact(fact.id)) for s in (base, side)))
    reworded = [anchor for fact in edits for anchor in fact.anchors]
    for note, fact in side.facts():
        if other.fact(fact.id):
            continue
        known = base.fact(fact.id)
        if stone := unseen.forgot(fact, note.scope, known):
            side.remove(fact.id)
            if not known or set(fact.anchors) - set(known.anchors):
                own = Tombstone(
                    fact.id, stone.why, stone.at, fingerprint(fact.text, fact.id), note.scope, tuple(fact.anchors)
                )
                wider[own.path] = _joined(own, stones.get(own.path, own)).render()
        elif stone := unseen.deleted(fact, note.scope, known):
            if not _said_since(fact, known, stone):
                side.remove(fact.id)
            elif fact.id == stone.id:  # Under a new id, it can be deleted again.
                fork(side, fact)
        elif not known and fact.by in ("model", "rules") and _within(fact.anchors, reworded):
            side.remove(fact.id)
    return wider


def fork(side: NotesVersion, fact: Fact) -> str:
    """Give a fact an id of its own, and return it."""
    new_id = digest(fact.id, fact.text, fact.receipts[-1].at)
    while side.fact(new_id):
        new_id = digest(new_id)
    side.put(marks.marked(fact, marks.FORK, marks.mark(fact, marks.FORK) or fact.id))
    side.rename(fact.id, new_id)
    return new_id


class _TombstoneIndex:
    def __init__(self, stones: list[Tombstone]) -> None:
        self._by_key: dict[object, list[Tombstone]] = {}
        for stone in stones:
            turns = {("turn", anchor.whole.turn) for anchor in stone.anchors}
            for key in (("id", stone.id), ("scope", stone.scope), ("session", stone.session), *turns):
                self._by_key.setdefault(key, []).append(stone)

    def forgot(self, fact: Fact, scope: str, known: Fact | None) -> Tombstone | None:
        """Forgetting beats an edit. A fact that has other sources only loses receipts, when the text is erased."""
        found = self._find("forgotten", "id", fact.id) + self._find("forgotten", "id", marks.mark(fact, marks.FORK))
        # One that was learned apart and then reworded still quotes the forgotten words.
        wordings = [fact.text, *(r.quote for r in fact.receipts if not (known or r.context))]
        same_words = [stone for text in wordings for stone in self._worded("forgotten", scope, text)]
        found += [stone for stone in same_words if not _repeated_since(fact, known, stone)]
        named = (stone for stone in self._find("forgotten", "scope", ANYWHERE) if find(stone.hash, fact.text))
        found += [stone for stone in named if not is_brought_back(fact, stone)]
        sources = [self._covering("forgotten", r) for r in fact.receipts if r.turn and not r.context]
        found += sources[0] if sources and all(sources) else []
        return found[0] if found else None

    def deleted(self, fact: Fact, scope: str, known: Fact | None) -> Tombstone | None:
        """By id. One that the other machine never saw is also matched as a new claim would be there."""
        found = self._find("deleted", "id", fact.id)
        if not found and not known:
            found = self._worded("deleted", scope, fact.text)
            found += [stone for r in fact.receipts if not r.context for stone in self._covering("deleted", r)]
        return found[0] if found else None

    def _worded(self, why: str, scope: str, text: str) -> list[Tombstone]:
        return [stone for stone in self._find(why, "scope", scope) if stone.is_of(text)]

    def _covering(self, why: str, receipt: Receipt) -> list[Tombstone]:
        spans = [
            s for s in self._find(why, "turn", receipt.anchor.whole.turn) if _overlap([receipt.anchor], list(s.anchors))
        ]
        return spans + self._find(why, "session", receipt.session)

    def _find(self, why: str, *key: str) -> list[Tombstone]:
        return [stone for stone in self._by_key.get(key, ()) if stone.why == why]


def _said_since(fact: Fact, known: Fact | None, stone: Tombstone) -> bool:
    """Whether the user said it again after deleting it, or typed words that the deletion never saw."""
    for receipt in fact.receipts:
        if receipt.role == "user" and not receipt.context and not (known and receipt in known.receipts):
            reworded = receipt.session == EDIT_SESSION and not stone.is_of(fact.text)
            if reworded or ((receipt.at or "") > stone.at and not _overlap([receipt.anchor], list(stone.anchors))):
                return True
    return False


def _repeated_since(fact: Fact, known: Fact | None, stone: Tombstone) -> bool:
    """Rewording a forgotten fact does not bring it back, but saying it again does."""
    receipts = tuple(r for r in fact.receipts if r.session != EDIT_SESSION or stone.is_of(fact.text))
    return _said_since(replace(fact, receipts=receipts), known, stone)


def _overlap(first: list[Anchor], second: list[Anchor]) -> bool:
    return any(one.overlaps(other) for one in first for other in second)


def _within(first: list[Anchor], second: list[Anchor]) -> bool:
    return bool(first) and all(_overlap([anchor], second) for anchor in first)


def _joined(first: Tombstone, second: Tombstone) -> Tombstone:
    stronger = max(second, first, key=lambda stone: (stone.why == "forgotten", stone.at))
    anchors = sorted({*first.anchors, *second.anchors}, key=lambda anchor: (anchor.turn, anchor.start, anchor.end))
    return replace(stronger, anchors=tuple(anchors))
