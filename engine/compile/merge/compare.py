"""Finds contradictions between facts that were learned apart and met in a sync. It ends the merge stage."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Protocol

from core.errors import Unavailable
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.projects import USER
from core.projects.off_limits import OffLimits
from core.runs import Operation
from core.standing import order
from core.types import Atom, Fact
from engine.compile.merge.by_model import ModelMerge
from engine.compile.merge.by_rules import propose_by_rules
from engine.compile.merge.proposal import fact_id_for
from engine.compile.models.choice import Choice
from engine.compile.models.gateway import Gateway
from engine.compile.models.tries import exhausted
from engine.store.staging import RunReport, promote_run, stage
from engine.store.workspace import Workspace

KIND = "compare"


class Report(Protocol):
    merged: RunReport
    queued: str


def compare_marked(workspace: Workspace, gateway: Gateway, choose: Callable[[str], Choice], report: Report) -> None:
    """The rules compare at once. The mark stays until a model has looked too, and waiting for one is no outage."""
    knowledge, excluded = workspace.reconcile_notes(), OffLimits(workspace.home, workspace.projects)
    marked = ((note, fact) for note, fact in knowledge.facts() if fact.live and marks.mark(fact, marks.COMPARE))
    if waiting := [(note, fact) for note, fact in marked if not excluded.holds_notes(note.scope, note.project)]:
        queued = report.queued
        model, report.queued = choose("merge").model, queued
        comparison = _Comparison(
            knowledge, [pair for pair in waiting if model or marks.mark(pair[1], marks.COMPARE) == marks.NEW]
        )
        if model:
            done = comparison.by_model(ModelMerge(gateway, None, model, report.merged.failures))
            done |= exhausted(workspace.home, sorted(comparison.asked - done))
        else:
            done = comparison.by_rules()
        _record(workspace, comparison.contradictions(), done, "" if model else marks.FOR_A_MODEL, report.merged)
    if workspace.home.config["merge.autoPromote"]:
        for run in workspace.runs.staged():
            if run.kind == KIND and not run.held:
                promote_run(workspace, run, found := RunReport(), guarded=True)
                _add(report.merged, found)


def _record(workspace: Workspace, operations: list[Operation], done: set[str], mark: str, report: RunReport) -> None:
    """Staged before the marks go, so that a crash loses nothing and `undo` does not bring the marks back."""
    if operations and not any(run.operations == operations for run in workspace.runs.staged()):
        found = RunReport()
        stage(workspace, workspace.runs.new(KIND, operations), found)
        if not workspace.home.config["merge.autoPromote"]:
            _add(report, found)
    if done:
        knowledge = workspace.reconcile_notes()
        for fact in filter(None, map(knowledge.fact, sorted(done))):
            knowledge.put(marks.marked(fact, marks.COMPARE, mark))
        workspace.promote(knowledge)


def _add(report: RunReport, found: RunReport) -> None:
    report.run = report.run or found.run
    report.superseded += found.superseded
    report.disputed += found.disputed


class _Comparison:
    """Offers each marked fact to the merge as if it were a new claim, and keeps only the contradictions."""

    def __init__(self, scratch: Knowledge, waiting: list[tuple[Note, Fact]]) -> None:
        self._scratch = scratch
        self._notes = {fact.id: note for note, fact in waiting}
        self._facts = {fact.id: fact for _, fact in scratch.facts()}
        atoms = (Atom(f.id, f.text, f.kind, f.receipts, n.project, n.scope == USER, f.by) for n, f in waiting)
        self._atoms = sorted(atoms, key=lambda atom: (order(atom.receipts[0]), atom.id))
        self._ids = {fact_id_for(atom): atom.id for atom in self._atoms}
        self._proposed: list[Operation] = []
        self.asked: set[str] = set()
        for fact_id in self._notes:
            scratch.remove(fact_id)

    def by_rules(self) -> set[str]:
        self._proposed += propose_by_rules(self._scratch, self._atoms)
        return set(self._notes)

    def by_model(self, merger: ModelMerge) -> set[str]:
        for wave in merger.waves(self._atoms):
            try:
                merger.propose(self._scratch, wave, self._proposed)
            except Unavailable as error:
                merger.failures.append(str(error))
                break
            for atom in (atom for batch in wave.values() for atom in batch):
                self._scratch.put(self._facts[atom.id], self._notes[atom.id])
                self.asked.add(atom.id)
        return {operation.atom for operation in self._proposed if operation.atom}

    def contradictions(self) -> list[Operation]:
        found = {}
        for fact, other, proposal in self._pairs():
            # A teammate's word is weighed against the user's only by the user.
            how = "unsure" if "team" in (fact.by, other.by) else proposal.how or "differs"
            found[fact.id, other.id] = Operation("contradict", fact=fact, target=other.id, how=how, by=proposal.by)
        return list(found.values())

    def _pairs(self) -> Iterator[tuple[Fact, Fact, Operation]]:
        """What contradicts a fact contradicts its paraphrases, and to repeat a past fact contradicts its heir."""
        links = [
            (self._facts[op.atom], self._facts[target], op)
            for op in self._proposed
            if op.atom and (target := self._ids.get(op.target, op.target)) in self._facts and target != op.atom
        ]
        alike: dict[str, list[Fact]] = defaultdict(list)
        for fact, other, operation in links:
            if operation.op == "confirm" and other.live:
                alike[other.id].append(fact)
                alike[fact.id].append(other)
        for fact, other, operation in links:
            if operation.op == "contradict" or (operation.op == "confirm" and not other.live):
                for first in (fact, *alike[fact.id]):
                    yield from ((first, second, operation) for second in (other, *alike[other.id]))
