"""A locked home with its stores open. Every change to the notes is promoted through it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.atoms import Atoms, Fate
from core.evidence import Evidence
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import Projects
from core.promotion import promote, read_ledger
from core.runs import Run, Runs
from engine.progress import Progress
from engine.store.editor_saves import catch_up_stale_saves, read_between_saves
from engine.store.hand_edits import record_deletions, record_moves, require_notes
from engine.store.project_moves import follow_projects


@dataclass
class Workspace:
    home: Home
    progress: Progress
    evidence: Evidence
    atoms: Atoms
    projects: Projects
    runs: Runs

    def reconcile_notes(self) -> Knowledge:
        """Records any hand edits and deletions, which writes, and returns the notes as they then are."""
        ledger = read_ledger(self.home)
        require_notes(self.home, ledger)
        knowledge = read_between_saves(self.home, ledger)
        for path, cause in knowledge.unreadable.items():
            self.progress.warn(f"{self.home.knowledge / path} is left alone: {cause}.")
        for path in catch_up_stale_saves(self.home, knowledge, ledger):
            self.progress.warn(f"{self.home.knowledge / path} was saved from an older copy. Its newer facts are back.")
        record_deletions(knowledge, ledger)
        record_moves(knowledge, ledger)
        follow_projects(knowledge, self.projects)
        promote(self.home, knowledge, self.evidence.documents(), known=ledger)
        return knowledge

    def promote(self, knowledge: Knowledge, run: Run | None = None, fates: Sequence[Fate] = ()) -> None:
        promote(self.home, knowledge, self.evidence.documents(), run, fates)

    def record(self, knowledge: Knowledge, kind: str) -> Run | None:
        """Promote changes that were made in memory, as a run if any fact changed."""
        run = self.runs.new(kind, []) if knowledge.changes() else None
        self.promote(knowledge, run)
        return run
