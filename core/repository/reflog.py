"""What one working tree has had checked out, and when it was committed to."""

import os
import re

from core.repository.remotes import read_small

_TAIL = 64 * 1024
_ENTRY = r"(?m) (\d{9,}) [+-]\d{4}\t(?:checkout: moving from \S+ to (\S+)|(commit)(?: \(\w+\))?:)"


class Reflog:
    def __init__(self, top: str) -> None:
        git = os.path.join(top, ".git")
        if os.path.isfile(git):
            git = os.path.join(top, read_small(git).removeprefix("gitdir:").strip())
        self.files = [os.path.join(git, "HEAD"), os.path.join(git, "logs", "HEAD")]
        self.branch = read_small(self.files[0]).strip().partition("ref: refs/heads/")[2]  # Empty if detached.
        entries = re.findall(_ENTRY, _end_of(self.files[1]))
        self._checkouts = [(int(at), name) for at, name, _ in entries if name]
        self._commits = [int(at) for at, _, commit in entries if commit]

    def moved_to(self, start: float, end: float) -> str:
        """The last branch that was checked out between two times."""
        name = next((name for at, name in reversed(self._checkouts) if start <= at <= end), "")
        return "" if re.fullmatch(r"[0-9a-f]{7,64}|HEAD.*", name) else name

    def commits_after(self, moment: float) -> int:
        return sum(at > moment for at in self._commits)


def _end_of(path: str) -> str:
    try:
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _TAIL, 0))
            return file.read().decode("utf-8", "replace")
    except OSError:
        return ""
