"""Mends what release 0.1.0 got wrong, in one run: split projects, machine text as the user's, and the rules' noise."""

from collections.abc import Iterator
from dataclasses import replace

from core.atoms import Fate
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import dispute, successor
from core.runs import Operation, Run, run_to_json
from core.standing import user_statements
from core.text import count
from core.types import Fact
from engine.correct.changes import run_record, tally
from engine.cycle.upgrade.places import mark_packages, return_to_projects, settle_newcomers
from engine.cycle.upgrade.second_look import SecondLook
from engine.store.apply.operations import apply
from engine.store.apply.removals import removals_of
from engine.store.projects.joining import join_strays
from engine.store.staging import RunReport, stage
from engine.store.workspace import Workspace

KIND = "upgrade"
WHY = "it rests on a program's text, or the rules no longer keep it"


def heal(workspace: Workspace) -> None:
    look = SecondLook(workspace.evidence)
    if templates := look.templates():
        workspace.evidence.disown(templates)
    for staged in workspace.runs.staged():
        _sift_staged(workspace, staged, look)
    knowledge = workspace.reconcile_notes()
    scopes = {fact.id: note.scope for note, fact in knowledge.facts()}
    joins = join_strays(workspace, knowledge)
    removals = _withdraw(workspace, knowledge, look)
    mark_packages(workspace, knowledge)
    return_to_projects(workspace, knowledge)
    settle_newcomers(knowledge, [fact for note, fact in knowledge.facts() if scopes.get(fact.id) != note.scope])
    run = workspace.runs.new(KIND, joins + removals) if joins or knowledge.changes() else None
    workspace.promote(knowledge, run, list(_rejections(workspace, knowledge, look, run)))
    if run:
        workspace.progress.say(_summary(run, len(joins)))


def _withdraw(workspace: Workspace, knowledge: Knowledge, look: SecondLook) -> list[Operation]:
    left = {fact.id: look.left_of(fact) for _, fact in knowledge.facts()}
    # What the user has had a hand in is neither taken away nor changed.
    doubtful = removals_of(knowledge, [fact for _, fact in knowledge.facts() if left[fact.id] != fact])
    removals = [removal for removal in doubtful if not left[removal.target]]
    apply(knowledge, removals, workspace.home.config["merge.newNoteThreshold"])
    for removal in doubtful:
        if (rest := left[removal.target]) and (fact := knowledge.fact(rest.id)):
            knowledge.put(replace(fact, text=rest.text, kind=rest.kind, receipts=rest.receipts))
            if user_statements(fact) and not user_statements(rest):
                _reopen_what_it_replaced(knowledge, rest)
    return removals


def _reopen_what_it_replaced(knowledge: Knowledge, pasted: Fact) -> None:
    """Pasted text can only dispute the user's word."""
    for _, past in list(knowledge.facts()):
        heir = successor(knowledge, past.id) if past.superseded_by == pasted.id else None
        if heir and heir.id == pasted.id and user_statements(past) and not marks.is_settled(past):
            dispute(knowledge, replace(past, superseded_by="", superseded_on=""), heir)


def _sift_staged(workspace: Workspace, run: Run, look: SecondLook) -> None:
    """Adopted later, it would bring in what is being taken out."""
    left = ((op, op.fact and look.left_of(op.fact)) for op in run.operations)
    operations = [replace(op, fact=fact) for op, fact in left if fact or not op.fact]
    if operations == run.operations:
        return
    run.operations = operations
    if any(operation.op != "describe" for operation in operations):
        workspace.runs.stage(run, {})  # First, since the preview starts from the staged runs.
        stage(workspace, run, RunReport())
    else:
        workspace.runs.close(run_to_json(run) | {"status": "rejected"})


def _rejections(workspace: Workspace, knowledge: Knowledge, look: SecondLook, run: Run | None) -> Iterator[Fate]:
    """So that no merge takes up a claim that still waits, and no recompile rebuilds a note from one."""
    fates = workspace.atoms.fates()
    for atom in workspace.atoms.all().values():
        fate = fates.get(atom.id)
        is_open = not fate or fate.fate in ("parked", "discarded") or (fate.fact and not knowledge.fact(fate.fact))
        if is_open and not (rest := look.left_of(atom)):
            yield Fate(atom.id, "rejected", why=WHY, by="code", run=str(run.id) if run else "")
        elif is_open and rest and rest != atom:
            workspace.atoms.add([rest])  # Of two atoms with one id, the later counts.


def _summary(run: Run, joins: int) -> str:
    facts = tally(run_record(run, run.changes)["counts"])
    parts = [f"{count(joins, 'split project')} joined"] * bool(joins) + [f"facts: {facts}"] * bool(facts)
    return f"Run {run.id} mended this memory after the upgrade ({'; '.join(parts)}). `undo {run.id}` takes that back."
