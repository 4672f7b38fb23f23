"""Applies operations to the notes as they are now. A proposal that fails a check becomes a plain addition."""

from dataclasses import replace

from core.atoms import Fate
from core.language.claims import same_claim
from core.language.clashes import clash
from core.language.words import invented, likeness, terms
from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.lineage import close_ending, contest, redate, reopen, withdraw
from core.notes.markdown import unescape
from core.notes.packages import may_join, package_of
from core.projects import USER
from core.runs import Operation
from core.standing import user_statements
from core.text import text_hash
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine.store.apply.filing import Filing
from engine.store.apply.refining import may_refine, outdates, says_all_of, takes_in, tells_of_a_change, with_quotes
from engine.store.apply.remainders import keep_rest
from engine.store.apply.removals import Rewordings, sort_removals
from engine.store.apply.tidying import apply_tidy

AGAINST = ("contradict", "end")  # With `text`, that much of the fact that loses still holds.
SAME_CLAIM = 0.4  # How alike two readings of one sentence must be to count as one fact.


def apply(knowledge: Knowledge, operations: list[Operation], threshold: int, run: int = 0) -> list[Fate]:
    return _Application(knowledge, threshold, run).run(operations)


class _Application:
    def __init__(self, knowledge: Knowledge, threshold: int, run: int) -> None:
        self._knowledge, self._run = knowledge, run
        self._filing = Filing(knowledge, threshold)
        self._fates: dict[str, Fate] = {}
        self._became: dict[str, str] = {}  # The id that an atom would have had, and the fact that holds it.
        self._twins: dict[tuple[str, str, str], str] = {}
        self._successions: list[Operation] = []
        self._reworded = Rewordings(knowledge)
        self._spared: list[Fact] = []  # Due for removal, but changed since the run was proposed.

    def run(self, operations: list[Operation]) -> list[Fate]:
        self._take_away(operations)
        apply_tidy(self._knowledge, operations)
        for note, fact in self._knowledge.facts():
            self._became.update(dict.fromkeys(marks.listed(fact, marks.JOINED), fact.id))
            self._twins[_wording(fact, note.scope)] = fact.id
        for operation in _in_order([op for op in operations if op.atom and op.fact]):
            if operation.atom not in self._fates:
                self._place(operation)
        # Conflicts come once every confirmation is in, since those move the times that decide them.
        for operation in operations:
            if operation.op in AGAINST:
                self._contradict(operation)
            elif operation.op == "discard" and operation.atom not in self._fates:
                self._settle(operation, operation.fate or "discarded", why=operation.text)
        for operation in self._successions:
            self._contradict(operation)
        for operation in operations:
            if operation.op == "end" and operation.fact:
                close_ending(self._knowledge, operation.fact.id)
        redate(self._knowledge, set(self._became.values()))
        self._filing.finish([operation for operation in operations if operation.op == "describe"])
        return list(self._fates.values())

    def _take_away(self, operations: list[Operation]) -> None:
        going, self._spared = sort_removals(self._knowledge, operations)
        for fact in going:
            self._filing.keep_layout(self._knowledge.note_of(fact.id))
        gone = {fact.id for fact in going}
        for operation in operations:
            target = self._knowledge.fact(operation.target)
            if target and operation.op == "retract" and not self._survives(target, operation.turns):
                gone.add(target.id)
        withdraw(self._knowledge, gone)

    def _survives(self, fact: Fact, retracted: tuple[str, ...]) -> bool:
        """Drop the receipts of retracted turns. What the fact replaced may then be the later one after all."""
        receipts = tuple(receipt for receipt in fact.receipts if receipt.turn not in retracted)
        if all(receipt.context for receipt in receipts):
            return False
        self._knowledge.put(replace(fact, receipts=receipts))
        for _, other in self._knowledge.facts(self._knowledge.note_of(fact.id).scope):
            if other.superseded_by == fact.id:
                reopen(self._knowledge, other.id)
        return True

    def _place(self, operation: Operation) -> None:
        new = operation.fact
        assert new
        if self._knowledge.tombstones.blocks(new.text, operation.scope, new.receipts):
            return self._settle(operation, "blocked", why="the user deleted it")
        if self._reworded.cover(new):
            return self._settle(operation, "blocked", why="the user reworded it")
        if operation.op == "end":
            return self._add_ending(operation, new)
        wording = _wording(new, operation.scope)
        twin = self._fact(new.id) or self._fact(self._twins.get(wording, "")) or self._reread(new)
        target = self._fact(operation.target) if operation.op in ("confirm", "refine") else None
        target = target if target and may_join(self._knowledge, target, new, operation.scope) else None
        if target and operation.op == "refine" and may_refine(target, new, operation.text):
            if not (dropped := invented(target.text, operation.text)):
                return self._join(operation, replace(target, text=operation.text), "refined")
            if not twin and outdates(new, target, dropped):
                return self._succeed(operation, target)
        if target and operation.op == "refine" and not twin and takes_in(new, target):
            return self._join(operation, replace(target, text=new.text), "refined")
        vouched = operation.op == "confirm" or (target and says_all_of(target, new))
        confirms = target and vouched and same_claim(target.text, new.text, vouched=True)
        if same := twin or (target if confirms else None):
            # The user's word never lends its weight to someone else's wording.
            outranks = user_statements(new) and not user_statements(same)
            return self._join(operation, replace(same, text=new.text) if outranks else same, "confirmed")
        near = target.id if target and operation.op == "refine" else ""
        self._filing.place(marks.marked(new, marks.NEAR, near), operation)
        self._twins[wording] = new.id
        if target and near and clash(new.text, target.text):  # Refused for giving another value.
            self._successions.append(replace(operation, how="differs", text=""))
        refused = f"the wording that would join it to {near} failed a check" if near else ""
        return self._settle(operation, "added", new.id, refused)

    def _add_ending(self, operation: Operation, new: Fact) -> None:
        """It goes beside the fact that it ends, where that is in the same scope."""
        old = self._fact(operation.target)
        if not old:
            return self._settle(operation, "discarded", why="the fact that it ends is gone")
        if not self._fact(new.id):
            ending, note = marks.marked(new, marks.ENDING), self._knowledge.note_of(old.id)
            if note.scope == operation.scope:
                self._knowledge.put(replace(ending, topic=old.topic), note, unescape(note.section_of(old.id)))
            else:
                self._filing.place(ending, operation)
        return self._settle(operation, "added", new.id)

    def _succeed(self, operation: Operation, old: Fact) -> None:
        """A refinement that changes a value is a later version of the fact, and the earlier one stays on record."""
        assert operation.fact
        background = tuple(replace(receipt, context=True) for receipt in old.receipts)
        new = replace(operation.fact, text=operation.text, receipts=operation.fact.receipts + background)
        self._filing.place(new, operation)
        self._settle(operation, "added", new.id)
        how = "changed" if tells_of_a_change(operation.fact) else "differs"
        self._successions.append(replace(operation, target=old.id, how=how, text=""))

    def _reread(self, new: Fact) -> Fact | None:
        """The spared fact that this is another reading of."""
        for old in self._spared:
            same_place = any(anchor.overlaps(other) for anchor in new.anchors for other in old.anchors)
            alike = same_place and likeness(terms(old.text), terms(new.text)) >= SAME_CLAIM
            if alike and same_claim(old.text, new.text, vouched=True):
                return self._fact(old.id)
        return None

    def _join(self, operation: Operation, fact: Fact, fate: str) -> None:
        new = operation.fact
        assert new
        stronger = user_statements(new) and (
            not user_statements(fact) or (new.kind == "rule" and fact.kind in INSTRUCTIONS)
        )
        by = "model" if (fact.by, new.by) == ("rules", "model") else fact.by
        fact = replace(
            fact, receipts=joined(fact.receipts, new.receipts), kind=new.kind if stronger else fact.kind, by=by
        )
        if guard := marks.mark(new, marks.GUARD):  # A rule that had to be said again is the one to enforce.
            fact = marks.marked(fact, marks.GUARD, marks.mark(fact, marks.GUARD) or guard)
        if (
            operation.scope == USER
            and self._knowledge.note_of(fact.id).scope != USER
            and fact.live
            and not marks.is_placed(fact)
        ):
            self._filing.place(fact, operation)
        else:
            self._knowledge.put(fact)
        self._became[new.id] = fact.id
        reopen(self._knowledge, fact.id)
        self._settle(operation, fate, fact.id)

    def _contradict(self, operation: Operation) -> None:
        new, old = self._fact(operation.fact.id if operation.fact else ""), self._fact(operation.target)
        # Facts that share no word, even in their quotes, are not about the same thing. The rules match subjects.
        if not (new and old and (operation.by == "rules" or terms(with_quotes(new)) & terms(with_quotes(old)))):
            return
        sections = {fact.id: self._knowledge.note_of(fact.id).section_of(fact.id) for fact in (new, old) if fact.live}
        contest(self._knowledge, new.id, old.id, operation.how or ("changed" if operation.op == "end" else ""))
        for fact_id, section in sections.items():
            keep_rest(self._knowledge, fact_id, operation, unescape(section))

    def _fact(self, fact_id: str) -> Fact | None:
        return self._knowledge.fact(self._became.get(fact_id, fact_id))

    def _settle(self, operation: Operation, fate: str, fact_id: str = "", why: str = "") -> None:
        self._fates[operation.atom] = Fate(operation.atom, fate, fact_id, why, operation.by, str(self._run))


def _wording(fact: Fact, scope: str) -> tuple[str, str, str]:
    return scope, package_of(fact, scope), text_hash(fact.text)


def _in_order(operations: list[Operation]) -> list[Operation]:
    """One operation per atom, each after the atom that it confirms or refines."""
    chosen: dict[str, Operation] = {}
    for operation in operations:
        if (
            operation.atom not in chosen
            or (operation.op in ("confirm", "refine") and chosen[operation.atom].op in AGAINST)
            or (operation.op in ("add", "contradict") and chosen[operation.atom].op == "end")
        ):
            chosen[operation.atom] = operation
    by_fact = {operation.fact.id: operation for operation in chosen.values() if operation.fact}
    ordered: dict[str, Operation] = {}
    for operation in chosen.values():
        chain: dict[str, Operation] = {}
        link: Operation | None = operation
        while link and link.atom not in ordered and link.atom not in chain:
            chain[link.atom] = link
            link = by_fact.get(link.target) if link.op in ("confirm", "refine") else None
        ordered.update(reversed(chain.items()))
    return list(ordered.values())
