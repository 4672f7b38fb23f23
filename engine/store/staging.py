"""Stages a run for review, or promotes it into the notes."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.atoms import Fate
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.note import scope_of_path
from core.runs import Run
from engine.store.apply.operations import apply
from engine.store.deletions import apply_deletions, is_unusual
from engine.store.workspace import Workspace


@dataclass
class RunReport:
    run: Run | None = None
    fates: list[Fate] = field(default_factory=list)
    withdrawn: int = 0
    superseded: int = 0
    disputed: int = 0
    pending: int = 0
    failures: list[str] = field(default_factory=list)


def stage(workspace: Workspace, run: Run, report: RunReport) -> None:
    with _keeping_a_number(workspace, run):
        knowledge = knowledge_with_staged(workspace)
    _apply(workspace, knowledge, run, report)
    workspace.runs.stage(run, knowledge.rendered())


def promote_run(workspace: Workspace, run: Run, report: RunReport, guarded: bool = False) -> None:
    """Applies the run to the notes as they are now, however they have changed since it was proposed."""
    with _keeping_a_number(workspace, run):
        knowledge = workspace.reconcile_notes()
    _mark_latecomers(workspace, knowledge, run)
    live = Counter(note.scope for note, fact in knowledge.facts() if fact.live)
    _apply(workspace, knowledge, run, report)
    if guarded and (held := _unusual(knowledge, run, live)):
        run.held = held
        workspace.runs.stage(run, knowledge.rendered())
    else:
        workspace.promote(knowledge, run, report.fates)


def knowledge_with_staged(workspace: Workspace) -> Knowledge:
    """The notes as they would be if every staged run were adopted."""
    knowledge = workspace.reconcile_notes()
    for run in workspace.runs.staged():
        apply(knowledge, run.operations, workspace.home.config["merge.newNoteThreshold"])
    return knowledge


@contextlib.contextmanager
def _keeping_a_number(workspace: Workspace, run: Run) -> Iterator[None]:
    """A deletion that is found on the way is a run too, and may take the number that this one was given."""
    is_new = run.id not in workspace.runs.ids()
    yield
    if is_new and run.id in workspace.runs.ids():
        run.id = workspace.runs.new(run.kind, []).id


def _mark_latecomers(workspace: Workspace, knowledge: Knowledge, run: Run) -> None:
    """What was learned while a run waited has never met that run's facts, so the next merge compares them."""
    scopes = {op.scope for op in run.operations if op.atom and op.fact and not knowledge.fact(op.fact.id)}
    later = filter(None, (workspace.runs.get(number) for number in workspace.runs.ids() if number > run.id))
    added = [change.after for other in later for change in other.changes if change.after and not change.before]
    for fact in filter(None, (knowledge.fact(fact.id) for fact in added)):
        if fact.live and knowledge.note_of(fact.id).scope in scopes:
            knowledge.put(marks.marked(fact, marks.COMPARE, marks.NEW))
    if knowledge.touched:
        workspace.promote(knowledge)


def _apply(workspace: Workspace, knowledge: Knowledge, run: Run, report: RunReport) -> None:
    before = {fact.id: fact.status for _, fact in knowledge.facts()}
    report.run = run
    apply_deletions(knowledge, run)
    report.fates = apply(knowledge, run.operations, workspace.home.config["merge.newNoteThreshold"], run.id)
    became = Counter(fact.status for _, fact in knowledge.facts() if before.get(fact.id) != fact.status)
    report.superseded, report.disputed = became["superseded"], became["disputed"]
    targets = {operation.target for operation in run.operations if operation.op in ("remove", "retract")}
    report.withdrawn = sum(not knowledge.fact(target) for target in targets & before.keys())


def _unusual(knowledge: Knowledge, run: Run, live: Counter[str]) -> str:
    """A new reading of old turns removes their facts, which counts as far as it does not bring as many back."""
    removed = {operation.target for operation in run.operations if operation.op == "remove"}
    retired, dropped = Counter[str](), Counter[str]()
    for change in knowledge.changes():
        scope, before, after = scope_of_path(change.path_before or change.path_after or ""), change.before, change.after
        if before and after:
            retired[scope] += before.status == "current" and after.status != "current"
        elif before:
            dropped[scope] += before.live and before.id in removed
        elif after:
            dropped[scope] -= after.status == "current"
    for scope, number in (retired + +dropped).items():
        if is_unusual(number, live[scope]):
            return f"it would retire or dispute {number} of the {live[scope]} facts in {scope}"
    return ""
