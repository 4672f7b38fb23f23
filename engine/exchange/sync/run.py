"""One sync: commit, fetch, merge, push. The home's lock is never held while waiting on the network."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from core import clock, state_files
from core.errors import Busy, MemError
from core.home import Home
from core.lock import locked
from core.notes.index import INDEX
from core.notes.knowledge import Change, Knowledge
from core.notes.listing import note_paths
from core.promotion import read_ledger
from core.text import count, shorten
from engine.exchange.sync import store
from engine.exchange.sync.git import Rejected
from engine.exchange.sync.merge import MergedNotes
from engine.exchange.sync.repository import REMOTE, Repository
from engine.exchange.sync.store import MARKER, Files, NotesVersion, Refused
from engine.exchange.sync.typed_secrets import refuse_secrets
from engine.health import sync_state, update_sync_state
from engine.progress import Progress
from engine.store.deletions import held_deletions
from engine.store.forgetting.erase import finish_forgetting
from engine.store.hand_edits import require_notes
from engine.store.opening import open_workspace
from engine.store.workspace import Workspace

KIND = "sync"
ATTEMPTS = 5  # Another machine may push between our fetch and our push.


@dataclass
class Synced:
    remote: str = ""
    pushed: bool = False
    run: int | None = None
    notes: set[str] = field(default_factory=set)  # Those that changed here.
    changes: list[Change] = field(default_factory=list)


def auto_sync(home: Home, progress: Progress) -> bool:
    """For `cycle`, once it has released the lock. False if a sync was due and failed."""
    try:
        if not Sync(home, progress).run().remote:
            progress.warn(f"sync.auto is on, but no remote is set. Run: {home.command} sync --remote URL")
    except MemError as error:
        progress.warn(f"The notes were not synced. {error}")
        return False
    return True


class Sync:
    def __init__(self, home: Home, progress: Progress, attended: bool = False, allow_secrets: bool = False) -> None:
        self._home, self._progress, self._attended, self._allow_secrets = home, progress, attended, allow_secrets
        self._report = Synced()

    def run(self, url: str | None = None) -> Synced:
        with locked(self._home, name="sync.lock"), self._recording():
            self._repository = Repository(self._home, self._attended)
            self._commit(url)
            self._report.remote = self._repository.git.url(REMOTE)
            if self._report.remote:
                self._exchange()
        return self._report

    @contextlib.contextmanager
    def _recording(self) -> Iterator[None]:
        try:
            yield
        except MemError as error:
            if not isinstance(error, Busy) and error.exit_code == 1:
                since = sync_state(self._home).get("trouble", {}).get("since", clock.now())
                update_sync_state(self._home, trouble={"since": since, "message": shorten(str(error), 400)})
            raise
        update_sync_state(self._home, trouble=None, **({"lastSuccess": clock.now()} if self._report.remote else {}))

    def _commit(self, url: str | None) -> None:
        home = self._home
        with open_workspace(home, self._progress) as workspace:
            if url is None:  # Naming a remote is how lost notes are restored.
                require_notes(home, read_ledger(home))
            self._repository.prepare(url)
            if not ((home.knowledge / INDEX).exists() or note_paths(home.knowledge)):
                self._repository.forget_history()
                home.file(state_files.LEDGER).unlink(missing_ok=True)
            self._resume(workspace)
            self._repository.commit(store.local_files(self._read(workspace)))

    def _exchange(self) -> None:
        branch, tip = self._repository.fetch()
        for attempts_left in reversed(range(ATTEMPTS)):
            with open_workspace(self._home, self._progress) as workspace:
                commit = self._merge(workspace, tip)
            if commit == tip:
                return
            try:
                self._repository.git.push(REMOTE, commit, branch)
            except Rejected:
                before = tip
                branch, tip = self._repository.fetch()
                if tip == before or not attempts_left:
                    raise
            else:
                self._report.pushed = True
                return

    def _merge(self, workspace: Workspace, tip: str | None) -> str:
        base = self._repository.base(tip) if tip else None
        if not tip or base == tip:
            return self._repository.commit_on(tip, store.local_files(self._read(workspace)))
        try:
            theirs = self._remote_files(tip, related=bool(base))
            merged = self._merged(workspace, self._repository.files(base), theirs)
        except Refused as error:
            raise MemError(
                f"{self._report.remote} is refused: {error}. Nothing was taken from it, and nothing was pushed. "
                "Correct that in a clone of the remote, or name another with --remote."
            ) from error
        files = merged.rendered()
        run = workspace.runs.new(KIND, []) if any(map(store.is_note, files)) else None
        update_sync_state(self._home, merging={"tip": tip, "run": run and run.id})
        workspace.promote(merged, run)
        self._report.notes.update(filter(store.is_note, files))
        if run:
            self._report.run = run.id
            self._report.changes += run.changes
        return self._conclude(workspace, tip)

    def _merged(self, workspace: Workspace, base: Files, theirs: Files) -> MergedNotes:
        """Merges again if the user saved a note meanwhile."""
        if not theirs:  # Someone emptied the remote by hand. Like a missing knowledge/, that is no mass deletion.
            base = {}
        store.follow_spelling(self._home.knowledge, base, theirs)
        while True:
            local, now = self._read(workspace), clock.now()
            try:
                ancestor = NotesVersion(local, base, now)
            except Refused:
                ancestor = NotesVersion(local, {}, now)  # With no base, everything on both sides is kept.
            remote = NotesVersion(local, theirs, now)
            remote.record_deletions(now)
            merged = MergedNotes(local, ancestor, NotesVersion(local, store.local_files(local), now), remote)
            if store.is_as_read(local):
                return merged

    def _remote_files(self, tip: str, related: bool) -> Files:
        git = self._repository.git
        entries = git.entries(tip)
        marker = store.read_files(git, (entry for entry in entries if entry.path == MARKER)).get(MARKER)
        store.require_format(marker, self._report.remote)
        store.vet(entries)
        if others := store.strangers(entries):
            named = f"{count(len(others), 'file')} outside the store, such as {shorten(others[0], 80)}"
            if not (marker or related):
                raise Refused(f"it holds {named}, so it is not a repository of notes")
            self._progress.warn(f"Refused from {self._report.remote}, and left there: {named}.")
        return store.read_files(git, entries)

    def _conclude(self, workspace: Workspace, tip: str) -> str:
        finish_forgetting(workspace)
        commit = self._repository.commit_on(tip, store.local_files(self._read(workspace, merged=tip)))
        update_sync_state(self._home, merging=None)
        return commit

    def _resume(self, workspace: Workspace) -> None:
        """After a kill. If the notes were written, the branch must say so, or the merge would be made twice."""
        if merging := sync_state(self._home).get("merging"):
            run = workspace.runs.get(merging["run"]) if merging["run"] else None
            if run and run.kind == KIND and self._repository.head() and self._repository.git.resolve(merging["tip"]):
                self._conclude(workspace, merging["tip"])
            else:
                update_sync_state(self._home, merging=None)

    def _read(self, workspace: Workspace, merged: str | None = None) -> Knowledge:
        """`merged` is a remote commit whose text the notes now hold, though the local branch does not."""
        knowledge = workspace.reconcile_notes()
        for path, cause in knowledge.unreadable.items():  # Leaving it out would read as its deletion.
            raise MemError(f"{knowledge.root / path} cannot be read: {cause}. Fix it, then sync again.")
        for run in held_deletions(workspace.runs):
            raise MemError(f"Run {run.id} waits, since {run.held}. Decide it with `review`, then sync again.")
        if not self._allow_secrets:
            refuse_secrets(knowledge, *(self._repository.files(c) for c in (self._repository.head(), merged) if c))
        return knowledge
