"""The deep clean: read all stored evidence again, and replace the facts that came from it."""

from collections.abc import Iterable, Iterator

from core import state_files
from core.atoms import Reads
from core.notes.knowledge import Knowledge
from core.promotion import read_ledger
from core.standing import order
from core.types import Atom, Fact, anchors_of
from engine.compile.pipeline import Pipeline
from engine.store.apply.removals import model_has_read, removals_of
from engine.store.hand_edits import notes_are_missing
from engine.store.workspace import Workspace


def recompile(pipeline: Pipeline, adopt: bool) -> None:
    """All or nothing: a run that stops part-way changes no note, and its answers are kept for the next."""
    workspace, report = pipeline.workspace, pipeline.report
    if notes_are_missing(workspace.home, read_ledger(workspace.home)):
        workspace.home.file(state_files.LEDGER).unlink()
    knowledge = workspace.reconcile_notes()
    by = "model" if pipeline.choose("extract").model else "rules"
    sessions = [info for info in pipeline.sessions() if not workspace.projects.excludes_session(info)]
    # The rules never replace a model's work: they read only what no model has.
    reads: Reads = {"rules": {}, "parked": {}, "model": workspace.atoms.reads()["model"] if by == "rules" else {}}
    pipeline.extract(sessions, reads, store=False)
    if report.failures:
        return
    atoms = {atom.id: atom for atom in (*report.extracted.atoms, *_lost_with_the_notes(workspace, knowledge, by))}
    replaced = list(_found_again(workspace, knowledge, by, reads))
    ordered = sorted(_wanted(workspace, atoms.values(), replaced), key=lambda atom: (order(atom.receipts[0]), atom.id))
    operations = pipeline.propose(ordered, adopt, removals_of(knowledge, replaced))
    if report.failures:
        return
    # In the order of a refresh and a merge: a crash leaves pending atoms, never a fate without its atom.
    known = workspace.atoms.all()
    workspace.atoms.add(atom for atom in ordered if atom.id not in known)
    workspace.atoms.mark_read(((info.key, 0, info.turns) for info in sessions), by)
    pipeline.finish("recompile", operations, adopt)


def _lost_with_the_notes(workspace: Workspace, knowledge: Knowledge, by: str) -> list[Atom]:
    """With no model at hand, notes that a model wrote are rebuilt from the atoms that it found."""
    if by == "model" or any(fact.by == "model" for _, fact in knowledge.facts()):
        return []
    merged = {fate.atom for fate in workspace.atoms.fates().values() if fate.fact}
    return [atom for atom in workspace.atoms.all().values() if atom.by == "model" and atom.id in merged]


def _wanted(workspace: Workspace, atoms: Iterable[Atom], replaced: list[Fact]) -> list[Atom]:
    """Not what the user declined or undid, unless a fact from the same sentence is going and needs its successor."""
    refused = {fate.atom for fate in workspace.atoms.fates().values() if fate.fate in ("declined", "undone")}
    going = {anchor for fact in replaced for anchor in fact.anchors}
    return [atom for atom in atoms if atom.id not in refused or going.intersection(anchors_of(atom.receipts))]


def _found_again(workspace: Workspace, knowledge: Knowledge, by: str, skipped: Reads) -> Iterator[Fact]:
    """The facts whose turns are all stored here, and are read again."""
    for _, fact in knowledge.facts():
        stored = all(receipt.turn and workspace.evidence.locate(receipt.turn) for receipt in fact.receipts)
        if fact.by in ("rules", by) and stored and not any(model_has_read((r,), skipped) for r in fact.receipts):
            yield fact
