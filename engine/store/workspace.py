"""A locked home with its stores open. Every change to the notes is promoted through it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.atoms import Atoms, Fate
from core.evidence import Evidence
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.remarks import about_foreign_copies, about_held, about_unreadable
from core.projects import Projects
from core.promotion import promote, read_ledger
from core.runs import Run, Runs
from core.text import count
from engine.progress import Progress
from engine.store.deletions import record_deletions
from engine.store.editor_saves import read_between_saves
from engine.store.hand_edits import bring_home, empty_conflict_copies, lift_tombstones, record_moves, require_notes
from engine.store.lost_receipts import restore_receipts
from engine.store.old_versions import Past, catch_up
from engine.store.project_moves import follow_projects
from engine.store.put_back import put_back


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
        past = Past(self.home, ledger)
        lift_tombstones(knowledge)
        restore_receipts(knowledge, past)
        stale = catch_up(knowledge, past)
        back = put_back(self.home, knowledge, ledger)
        empty_conflict_copies(knowledge)
        moved = bring_home(knowledge)
        record_moves(knowledge, ledger)
        follow_projects(knowledge, self.projects)
        run = record_deletions(self.home, knowledge, past)
        promote(self.home, knowledge, self.evidence.documents(), run, known=ledger)
        self._report(knowledge, stale, moved, back)
        return knowledge

    def promote(self, knowledge: Knowledge, run: Run | None = None, fates: Sequence[Fate] = ()) -> None:
        promote(self.home, knowledge, self.evidence.documents(), run, fates)

    def record(self, knowledge: Knowledge, kind: str) -> Run | None:
        """Promote changes that were made in memory, as a run if any fact changed."""
        run = self.runs.new(kind, []) if knowledge.changes() else None
        self.promote(knowledge, run)
        return run

    def _report(self, knowledge: Knowledge, stale: list[str], moved: dict[str, str], back: list[str]) -> None:
        root = knowledge.root
        for message in (
            *about_unreadable(knowledge),
            *about_foreign_copies(knowledge),
            *(f"{root / path} was saved from an older copy. Its newer facts are back." for path in stale),
            *(f"{root / path} is back, and so are its facts." for path in back),
            *(f"{root / path} was outside its scope's folder, and is now {new}." for path, new in moved.items()),
            *(
                f"{root / path} held {count(len(ids), 'fact')} that you had deleted or forgotten, now left out. "
                "`log` lists each deletion, and `undo` takes one back."
                for path, ids in knowledge.buried.items()
            ),
            *about_held(self.home),
        ):
            self.progress.warn(message)
