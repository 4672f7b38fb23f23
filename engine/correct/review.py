"""What waits for the user: staged runs and disputed pairs. Either can be accepted or rejected, whole or in part."""

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import replace

from core.atoms import Fate
from core.held_back import HeldBack, Hold
from core.home import Home
from core.notes.knowledge import Change, Knowledge
from core.promotion import DELETE
from core.runs import Operation, Run, Runs, run_to_json
from core.standing import last_said
from core.types import Fact
from engine.compile.codecheck.check import check_instructions
from engine.correct.undo import hold_in_place, undo
from engine.store.apply.operations import apply
from engine.store.deletions import apply_deletions
from engine.store.staging import RunReport, promote_run, stage
from engine.store.workspace import Workspace


def staged_changes(home: Home) -> Iterator[tuple[Run, list[Change]]]:
    """What each staged run would do to the notes as they are now, after those before it. It takes no lock."""
    staged = Runs(home).staged()
    knowledge = Knowledge(home.knowledge, None if staged else (), to_write=True)
    for run in staged:
        apply_deletions(knowledge, run)
        apply(knowledge, run.operations, home.config["merge.newNoteThreshold"])
        yield run, knowledge.changes()
        knowledge.mark_saved({})


def disputed_pairs(knowledge: Knowledge) -> list[tuple[Fact, Fact]]:
    """The earlier of each pair comes first."""
    pairs = {
        tuple(sorted((fact, other), key=lambda each: (last_said(each) or "", each.id))): None
        for _, fact in knowledge.facts()
        for other in filter(None, map(knowledge.fact, fact.disputes))
    }
    return [(older, newer) for older, newer in pairs]


def clashes(home: Home, knowledge: Knowledge) -> list[tuple[Fact, Hold]]:
    """The facts that an instruction file overrules, as the files are now."""
    with contextlib.suppress(OSError):
        check_instructions(home)
    holds = ((key, hold) for key, hold in HeldBack(home).holds.items() if hold.clash)
    found = ((knowledge.fact(key.rpartition(":")[2]), hold) for key, hold in holds)
    return [(fact, hold) for fact, hold in found if fact and HeldBack(home, hold.scope).of(fact)]


def operations_for(run: Run, fact_id: str) -> list[Operation]:
    """Those that bring the fact in or change it, and all else that their claims do."""
    own = [op for op in run.operations if op.fact and op.fact.id == fact_id]
    found = own or [op for op in run.operations if fact_id in (op.target, op.text)]
    found += [op for op in run.operations if own and not op.atom and op.target == fact_id]
    atoms = {op.atom for op in found if op.atom}
    return [op for op in run.operations if op in found or op.atom in atoms]


def decide(workspace: Workspace, run: Run, accept: bool, part: list[Operation] | None = None) -> Run:
    """Returns the run that records the decision. The rest of a run that is decided in part stays staged."""
    rest = [op for op in run.operations if op not in part] if part else []
    if is_whole := all(op.op in ("describe", "discard") for op in rest):
        decided = run
    else:
        described = [op for op in rest if op.op == "describe" and accept]
        decided = workspace.runs.new(run.kind, [*(part or ()), *described])
    if accept or run.kind == DELETE:
        promote_run(workspace, decided, RunReport())
    if not accept and run.kind == DELETE:  # The facts are out of the notes already, and only an undo puts them back.
        decided = undo(workspace, decided).run
    elif not accept:
        _reject(workspace, decided)
    if not is_whole:
        shutil.rmtree(workspace.runs.folder(run.id) / "notes", ignore_errors=True)
        stage(workspace, replace(run, operations=rest), RunReport())
    return decided


def _reject(workspace: Workspace, run: Run) -> None:
    """An atom that is in the notes already, as after a recompile, keeps its fate."""
    knowledge = workspace.reconcile_notes()
    hold_in_place(workspace, knowledge, [op.target for op in run.operations if op.op in ("remove", "retract")])
    fates = workspace.atoms.fates()
    atoms = dict.fromkeys(
        op.atom for op in run.operations if op.atom and not (op.atom in fates and fates[op.atom].fact)
    )
    workspace.promote(knowledge, None, [Fate(atom, "declined", by="user", run=str(run.id)) for atom in atoms])
    run.status = "rejected"
    workspace.runs.close(run_to_json(run))
