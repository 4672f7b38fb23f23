"""What one session, or one of its subagents, has been told. It is a folder of ids, and holds no text.

A fact is claimed by making an empty file, which only one of several hooks that run at once can do.
"""

import os
import time

from engine.recall.hooks.prebuilt import file_name

FOLDER = os.path.join("state", "sessions")
KEPT_SECONDS = 3 * 86400  # After its last news, since a session that has ended can be resumed.
TASK_SECONDS = 600  # For which a task waits for its subagent to start.
_START, _EMPTIED, _TOLD, _TASK = "start", "emptied", "told.", "task."


class Session:
    def __init__(self, root: str, session: str, subagent: str = "") -> None:
        self._all = os.path.join(root, FOLDER)
        self._folder = os.path.join(self._all, file_name(session, subagent))

    def begin(self, shown: list[str], goes_on: bool = False) -> None:
        """With `goes_on`, the agent still has what it was told before."""
        if not goes_on:
            _empty(self._folder)
        self._write(_START, shown)

    def compacted(self) -> None:
        """For a client that has no start after a compaction."""
        if os.path.isdir(self._folder):
            _empty(self._folder)
            self._write(_EMPTIED, [])

    def lost_its_rules(self) -> bool:
        """True once after `compacted`."""
        return _remove(os.path.join(self._folder, _EMPTIED))

    def shown(self) -> list[str]:
        return self._read(_START)

    def spent(self) -> int:
        """Bytes, since the start."""
        return sum(int(name.rpartition(".")[2]) for name in _names(self._folder) if name.startswith(_TOLD))

    def claim(self, fact_id: str, size: int) -> bool:
        name = f"{_TOLD}{file_name(fact_id)}."
        if any(other.startswith(name) for other in _names(self._folder)):
            return False
        self._make()
        try:
            os.close(os.open(os.path.join(self._folder, f"{name}{size}"), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def keep_task(self, role: str, ids: list[str]) -> None:
        self._write(f"{_TASK}{time.time_ns():020}.{file_name(role)}", ids)

    def take_task(self, role: str) -> list[str]:
        """The ids that were kept for the oldest task of a role, or else of any."""
        since, own = f"{_TASK}{time.time_ns() - TASK_SECONDS * 10**9:020}", file_name(role)
        waiting = [name for name in _names(self._folder) if name.startswith(_TASK) and name > since]
        for name in sorted(waiting, key=lambda name: (not name.endswith(own), name)):
            ids = self._read(name)
            if _remove(os.path.join(self._folder, name)):
                return ids
        return []

    def _make(self) -> None:
        for folder in (self._all, self._folder):
            if not os.path.isdir(folder):
                os.makedirs(folder, 0o700, exist_ok=True)

    def _write(self, name: str, ids: list[str]) -> None:
        self._make()
        with open(os.path.join(self._folder, name), "ab") as file:
            file.write("".join(f"{each}\n" for each in ids).encode("utf-8", "replace"))

    def _read(self, name: str) -> list[str]:
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                return file.read().decode("utf-8", "replace").split()
        except OSError:
            return []


def sweep(root: str) -> None:
    top = os.path.join(root, FOLDER)
    for folder in (os.path.join(top, name) for name in _names(top)):
        try:
            if os.stat(folder).st_mtime < time.time() - KEPT_SECONDS:
                _empty(folder)
                os.rmdir(folder)
        except OSError:
            continue


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _empty(folder: str) -> None:
    for name in _names(folder):
        _remove(os.path.join(folder, name))


def _remove(path: str) -> bool:
    try:
        os.unlink(path)
    except OSError:
        return False
    return True
