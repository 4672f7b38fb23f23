"""Writes the notes again, so that those which nothing changes also get this release's layout."""

from core.promotion import read_ledger
from engine.store.hand_edits import notes_are_missing
from engine.store.workspace import Workspace


def lay_out_again(workspace: Workspace) -> None:
    if not notes_are_missing(workspace.home, read_ledger(workspace.home)):
        knowledge = workspace.reconcile_notes()
        knowledge.touched.update(path for path, note in knowledge.notes.items() if note.facts)
        workspace.promote(knowledge)
