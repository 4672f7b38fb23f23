"""knowledge/.git. Its branch records what the notes have taken in, so the merge base is git's own."""

import contextlib
import os
import re
import time

from core.errors import MemError, UsageError
from core.files import read_text, write_atomic
from core.home import Home
from core.notes import receipt_files
from core.notes.index import INDEX
from engine.exchange.sync.git import Git, Person
from engine.exchange.sync.store import MARKER, Files, is_note, needs_no_commit, read_files

REMOTE = "origin"
BRANCH = "main"

_US = Person("memory-agent", "sync@memory-agent.invalid")
_TRACKING = f"refs/remotes/{REMOTE}/"
_SEEN = "refs/mem/seen"  # The remote's tip when it was last merged.
_IGNORED = f"/{INDEX}\n/README.md\n*.mem-tmp\n"
_RECEIPTS = f"/{receipt_files.FOLDER}/\n"  # They travel inside the notes.
_NOT_A_PATH = re.compile(r"[^/\\]{2,}:")


class Repository:
    def __init__(self, home: Home, attended: bool) -> None:
        self.git = Git(home.knowledge, attended, home.config["sync.timeoutSeconds"])
        self._folder = home.knowledge / ".git"

    def prepare(self, url: str | None) -> None:
        """Needs the sync lock."""
        if self._folder.is_file() or self._folder.is_symlink():
            raise MemError(
                f"{self._folder} points to another repository, which sync never touches. "
                "Remove it, or keep the memory home elsewhere, and run again."
            )
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        self._clear_locks()
        if not (self._folder / "info/exclude").exists() or self.git.ask("rev-parse", "--git-dir") is None:
            self.git.run("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
            self.git.ask("config", "--unset", "core.worktree")  # Or the home could not be moved.
            write_atomic(self._folder / "info/exclude", _IGNORED)
        if _RECEIPTS not in (ignored := read_text(self._folder / "info/exclude")):
            write_atomic(self._folder / "info/exclude", _RECEIPTS + ignored)
        if url is not None:
            self.git.run("config", "--replace-all", f"remote.{REMOTE}.url", _location(url))
            self.git.run("config", "--replace-all", f"remote.{REMOTE}.fetch", f"+refs/heads/*:{_TRACKING}*")

    def fetch(self) -> tuple[str, str | None]:
        """The remote's branch, and its tip unless the remote is empty."""
        self.git.fetch(REMOTE, f"+refs/heads/*:{_TRACKING}*")
        listing = self.git.run("for-each-ref", "--format=%(refname:lstrip=3) %(objectname)", _TRACKING)
        tips = dict(line.split(" ") for line in listing.decode("utf-8", "replace").split("\n") if line)
        tips.pop("HEAD", None)
        branch = next((name for name in (BRANCH, "master", *sorted(tips)) if name in tips), BRANCH)
        return branch, tips.get(branch)

    def head(self) -> str | None:
        return self.git.resolve("HEAD")

    def base(self, tip: str) -> str | None:
        return self.git.ask("merge-base", "HEAD", tip)

    def files(self, commit: str | None) -> Files:
        return read_files(self.git, self.git.entries(commit))

    def commit(self, files: Files) -> None:
        """On top of the local branch."""
        head = self.head()
        self._move(head, self._commit([head] if head else [], files))

    def commit_on(self, tip: str | None, files: Files) -> str:
        """The commit to push. Our unpushed commits fold into it, so what was forgotten meanwhile never leaves."""
        head = self.head()
        pushed = [commit for commit in (tip, self.git.resolve(_SEEN)) if commit]
        authors = self.git.run("rev-list", "--format=%ce", head, "--not", *pushed).decode() if head else ""
        by_hand = any(line != _US.email for line in authors.splitlines()[1::2])
        commit = self._commit([parent for parent in (tip, head if by_hand else None) if parent], files)
        self._move(head, commit)
        if tip:
            self.git.run("update-ref", _SEEN, tip)
        return commit

    def forget_history(self) -> None:
        """The notes are gone, so they no longer hold what the branch says that they took in."""
        if any(map(is_note, self.files(self.head()))):
            self.git.run("update-ref", "-d", "HEAD")

    def _commit(self, parents: list[str], files: Files) -> str:
        entries = self.git.entries(parents[0] if parents else None)
        old = read_files(self.git, entries)
        changes: dict[str, bytes | None] = {
            p: text.encode() for p, text in files.items() if not needs_no_commit(p, text, old.get(p))
        }
        changes.update({e.path: None for e in entries if e.path == INDEX or (e.path in old and e.path not in files)})
        if not (marker := self._folder.parent / MARKER).exists():
            write_atomic(marker, files[MARKER])
        return (
            self.git.commit(parents, changes, "Update the notes", _US) if changes or len(parents) != 1 else parents[0]
        )

    def _move(self, old: str | None, new: str) -> None:
        if new != old:
            self.git.run("update-ref", "HEAD", new, old or "")
            self.git.ask("read-tree", new)  # Only so that `git status` makes sense: we never read the index.

    def _clear_locks(self) -> None:
        """What a killed git left. Git holds these for an instant, but for the index's, which waits on an editor."""
        locks = [*self._folder.glob("*.lock"), *self._folder.glob("refs/**/*.lock")]
        for lock in locks:
            with contextlib.suppress(FileNotFoundError):
                age = time.time() - lock.stat().st_mtime
                if lock.name != "index.lock":
                    time.sleep(min(max(2 - age, 0), 2))
                if lock.name != "index.lock" or age > 3600:
                    lock.unlink()


def _location(url: str) -> str:
    url = url.strip()
    if not url or url.startswith("-") or not url.isprintable():
        raise UsageError("--remote needs the URL or path of a git repository, such as git@example.com:me/memory.git")
    return url if _NOT_A_PATH.match(url) else os.path.abspath(os.path.expanduser(url))
