"""Merges the versions of one fact."""

from dataclasses import dataclass, replace

from core.notes import marks
from core.notes.body import EDIT_SESSION
from core.notes.note import UNFILED, Bullet
from core.projects import USER
from core.standing import last_said
from core.types import Fact, Receipt
from engine.exchange.sync.store import NotesVersion
from engine.exchange.sync.three_way import clash, mapping, members, pick


@dataclass(frozen=True, slots=True)
class Placed:
    fact: Fact
    path: str
    section: str = ""
    bullet: Bullet | None = None

    @property
    def place(self) -> tuple[str, str, str]:
        return self.path, self.fact.topic, self.fact.section


def placed_in(side: NotesVersion) -> dict[str, Placed]:
    found = {}
    for note in side.notes.values():
        bullets = {line.id: line for line in note.body if isinstance(line, Bullet)}
        sections = {fact.id: name for name, facts in note.sections().items() for fact in facts}
        for fact in note.facts.values():
            found[fact.id] = Placed(fact, note.path, sections.get(fact.id, ""), bullets.get(fact.id))
    return found


def was_edited(fact: Fact, base: Fact | None) -> bool:
    return fact.by == "edit" and not (base and base.text == fact.text)


def merge_fact(base: Placed | None, ours: Placed | None, theirs: Placed | None) -> Placed | None:
    if not (ours and theirs):
        left = ours or theirs
        return left if left and (not base or _has_news(left.fact, base.fact)) else None
    if not clash(base, ours, theirs):
        return pick(base, ours, theirs)
    where = _where(base, ours, theirs)
    fact = _combined(base.fact if base else None, ours.fact, theirs.fact)
    typed = (side.bullet if side and side.fact.text == fact.text else None for side in (base, ours, theirs))
    before, mine, other = typed
    fact = replace(fact, topic=where.fact.topic, section=where.fact.section)
    return Placed(fact, where.path, where.section, pick(before, mine, other) or mine or other)


def _has_news(fact: Fact, base: Fact) -> bool:
    """One side dropped it without a tombstone, as a rewind or a recompile does. What the other has learned stays."""
    return bool(_receipts(fact).keys() - _receipts(base).keys()) or (fact.pinned and not base.pinned)


def _where(base: Placed | None, ours: Placed, theirs: Placed) -> Placed:
    places = (base and base.place, ours.place, theirs.place)
    if clash(*places):  # The user's choice first. By itself a fact only moves up: out of _unfiled.md, or into user/.
        return max(
            theirs,
            ours,
            key=lambda x: (marks.is_placed(x.fact), x.path.startswith(f"{USER}/"), f"/{UNFILED}.md" not in x.path),
        )
    return theirs if pick(*places) == theirs.place else ours


def _combined(base: Fact | None, ours: Fact, theirs: Fact) -> Fact:
    old = base or Fact(ours.id, "", "", (), by="")
    worded = _wording(old, ours, theirs)
    receipts = list(mapping(_receipts(old), _receipts(ours), _receipts(theirs)).values())
    if all(receipt.context for receipt in receipts):
        receipts = list(worded.receipts)
    # As after any edit, the user's latest wording is the one receipt of its kind, and comes last.
    edits = [receipt for receipt in receipts if receipt.session == EDIT_SESSION]
    edits = sorted(edits, key=lambda receipt: (receipt.quote == worded.text, receipt.at or ""))[-1:]
    fates = [(fact.superseded_on, fact.superseded_by) for fact in (old, ours, theirs)]
    date, winner = max(fates[1:]) if clash(*fates) else pick(*fates)
    return replace(
        worded,
        kind=worded.kind if clash(old.kind, ours.kind, theirs.kind) else pick(old.kind, ours.kind, theirs.kind),
        receipts=(*(receipt for receipt in receipts if receipt.session != EDIT_SESSION), *edits),
        superseded_by=winner,
        superseded_on=date,
        disputes=tuple(sorted(members(old.disputes, ours.disputes, theirs.disputes))),
        pinned=pick(old.pinned, ours.pinned, theirs.pinned),
        extra=tuple(mapping(dict(old.extra), dict(ours.extra), dict(theirs.extra)).items()),
    )


def _wording(base: Fact, ours: Fact, theirs: Fact) -> Fact:
    """The user's words beat a model's, which beat the rules'. Between equals, the later."""
    wordings = [(fact.text, fact.by) for fact in (base, ours, theirs)]
    if not clash(*wordings):
        return theirs if pick(*wordings) == wordings[2] else ours
    return max(theirs, ours, key=lambda f: (f.by == "edit", f.text != base.text, f.by != "rules", last_said(f) or ""))


def _receipts(fact: Fact) -> dict[object, Receipt]:
    return {(receipt.anchor if receipt.turn else receipt): receipt for receipt in fact.receipts}
