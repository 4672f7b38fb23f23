"""Rebuilds lost atoms and fates from the runs, whose operations hold each atom that was merged."""

from collections.abc import Iterator

from core.atoms import Fate
from core.files import dumps, read_lines, write_atomic
from core.projects import USER
from core.runs import Operation, Run
from core.text import count
from core.types import Atom
from engine.store.workspace import Workspace


def restore_atoms(workspace: Workspace) -> Iterator[str]:
    """Those that were merged or staged, and are missing. A fate whose atom no run holds is dropped."""
    atoms = workspace.atoms
    staged = {op.atom for run in workspace.runs.staged() for op in run.operations if op.atom and op.fact}
    missing = (staged | {fate.atom for fate in atoms.fates().values() if fate.fact}) - atoms.all().keys()
    if not missing:
        return
    found = {
        op.atom: Atom(op.atom, op.fact.text, op.fact.kind, op.fact.receipts, op.project, op.scope == USER, op.fact.by)
        for _, op in _operations(workspace)
        if op.atom in missing and op.fact
    }
    atoms.add(found.values())
    if gone := missing - found.keys():
        kept = (record for record in read_lines(atoms.fates_file) if record["atom"] not in gone)
        write_atomic(atoms.fates_file, "".join(dumps(record) + "\n" for record in kept))
    yield f"Rebuilt {len(found):,} of {count(len(missing), 'lost claim')} from the runs."


def restore_fates(workspace: Workspace) -> None:
    """An atom that lost its fate looks pending, and what was rejected or undone must not be merged after all."""
    atoms, knowledge = workspace.atoms, workspace.reconcile_notes()
    settled, last = atoms.fates(), {op.atom: (run, op) for run, op in _operations(workspace)}
    fates = []
    for atom in (atom for atom in atoms.all().values() if atom.id not in settled):
        run, op = last.get(atom.id, (None, None))
        if not (run and op):
            # A model's claim may have failed the receipt check. Those of the rules never do, so they are pending.
            fates += [Fate(atom.id, "rejected", why="its fate was lost", by="code")] * (atom.by == "model")
        elif run.status != "staged":
            held = next((name for name in (op.fact and op.fact.id, op.target) if name and knowledge.fact(name)), "")
            fates.append(Fate(atom.id, _fate_in(run, op, held), held, by=op.by, run=str(run.id)))
    atoms.settle(fates)


def _fate_in(run: Run, operation: Operation, fact_id: str) -> str:
    if run.status != "promoted":
        return "undone" if run.status == "undone" else "declined"
    if operation.op == "discard":
        return operation.fate or "discarded"
    return "confirmed" if fact_id and fact_id == operation.target else "added"


def _operations(workspace: Workspace) -> Iterator[tuple[Run, Operation]]:
    for run in filter(None, map(workspace.runs.get, workspace.runs.ids())):
        yield from ((run, operation) for operation in run.operations if operation.atom)
