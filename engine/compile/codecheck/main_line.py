"""A repository's main line of work, read through git's plumbing. Nothing is written or fetched."""

import os
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.git import TIMED_OUT, run_git

_BRANCHES = ("main", "master", "trunk", "develop")
_REMOTES = ("origin", "upstream")
_SETTINGS = ("-c", "core.bigFileThreshold=2m", "-c", "core.quotePath=false")
_GREP = ("grep", "-I", "-h", "-F", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")


class Unreadable(Exception):
    """Git could not say, as when a partial clone lacks an object."""


class OutOfTime(Unreadable):
    pass


class Step(NamedTuple):
    at: int
    commits: str  # A commit and the one before it, as `diff-tree --stdin` takes them.


class Tip(NamedTuple):
    at: int
    commit: str


class MainLine:
    def __init__(self, folder: str, deadline: float) -> None:
        self.folder, self.deadline = folder, deadline

    def git(self, *args: str, lines: Iterable[str] = ()) -> str:
        """Finding nothing is an answer. Finding nothing because a file could not be read is not."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        stdin = "".join(f"{line}\n" for line in lines).encode()
        try:
            code, out, errors = run_git(self.folder, [*_SETTINGS, *args], left, stdin, only_reads=True)
        except OSError as error:
            raise Unreadable from error
        if code not in (0, 1) or b"error:" in errors:
            raise OutOfTime if code == TIMED_OUT else Unreadable
        return out.decode("utf-8", "replace")

    def tip(self) -> Tip | None:
        """Of the default branch, here or on a remote, whichever is further on. None if no branch is plainly that."""
        form = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)"
        rows = [line.split(" ") for line in self.git("for-each-ref", form, "refs/heads", "refs/remotes").split("\n")]
        tips = {row[0]: Tip(int(row[2]), row[1]) for row in rows if len(row) == 4 and row[2]}
        homes = ["refs/heads/", *(f"refs/remotes/{remote}/" for remote in _REMOTES)]
        named = [row[3].removeprefix(home) for home in homes[1:] for row in rows if row[0] == f"{home}HEAD"]
        local = [ref.removeprefix(homes[0]) for ref in tips if ref.startswith(homes[0])]
        for branch in (*named, *_BRANCHES, *(local if len(local) == 1 else ())):
            if found := {tips[home + branch] for home in homes if home + branch in tips}:
                return self._furthest(found)
        head = [] if tips else self.git("rev-list", "--timestamp", "-1", "--ignore-missing", "HEAD", "--").split()
        return Tip(int(head[0]), head[1]) if head else None

    def steps(self, tip: str, since: int) -> list[Step]:
        """Latest first. A merge is one step, so what came and went on a branch was never here."""
        listed = self.git("rev-list", "--first-parent", "--parents", "--timestamp", f"--max-age={since}", tip, "--")
        rows = (line.split() for line in listed.splitlines())
        return [Step(int(row[0]), f"{row[1]} {row[2]}") for row in rows if len(row) > 2]

    def paths(self, tip: str) -> tuple[list[str], list[str]]:
        """Every file, and apart from those the links and submodules, whose contents are not ours to see."""
        entries = [entry.partition("\t") for entry in self.git("ls-tree", "-r", "-z", tip).split("\0") if entry]
        return [path for _, _, path in entries], [path for mode, _, path in entries if not mode.startswith("100")]

    def grep(self, tip: str, words: Sequence[str], files: Sequence[str], *options: str) -> list[str]:
        return self.git(*_GREP, *options, "-f", "-", tip, "--", *files, lines=words).split("\n") if words else []

    def is_kept_out_of_git(self, path: str) -> bool:
        """As a file is that was untracked, and is still in use."""
        return os.path.lexists(os.path.join(self.folder, path)) and bool(self.git("check-ignore", "--", path))

    def _furthest(self, tips: set[Tip]) -> Tip:
        ahead = self.git("merge-base", "--independent", *(tip.commit for tip in tips)) if len(tips) > 1 else ""
        return max(tips, key=lambda tip: (tip.commit in ahead, tip))


def refs_stamp(git_folder: str) -> list[int]:
    """It changes when any branch moves, since git renames a file into place. No git is run."""
    folders = [folder for kind in ("heads", "remotes") for folder, _, _ in os.walk(f"{git_folder}/refs/{kind}")]
    paths = [*folders, *(os.path.join(git_folder, name) for name in ("packed-refs", "reftable", "shallow"))]
    return [os.stat(path).st_mtime_ns for path in paths if os.path.exists(path)]
