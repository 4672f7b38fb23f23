"""The history files that changed lately, what their ends say of them, and what to watch for the next change."""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from adapters.agent.places import Place
from adapters.history import DATABASES
from core import clock
from engine.recall.hooks.prebuilt import signature
from input.folders import entries_of, leaves

_GLANCE = 32 * 1024
_HAS_HEADER = re.compile(rb'"parentUuid"|"type": ?"(?:session_meta|session\.start|session)"')
_IS_HELPER = re.compile(rb'"isSidechain": ?true|"source": ?\{"(?:subagent|internal)"')
_TEXT = rb'": ?("(?:[^"\\]|\\.)*")'


class Glance(NamedTuple):
    """Empty where a file does not show it without being read."""

    cwd: str = ""
    branch: str = ""
    began: str | None = None
    is_helper: bool = False


class Transcripts:
    def __init__(self, places: list[Place], folders: list[str]) -> None:
        """`folders` are those of the project."""
        self.watched: dict[str, str] = {}
        self.changed: dict[str, float] = {}  # Each file and when it was written, the latest first.
        self._began = time.time_ns()
        names = {_dashed(os.path.basename(folder)) for folder in folders} - {""}
        for top, pattern in places:
            if not pattern.endswith((".zst", "memory/*.md")):
                self._look_in(str(top), pattern, names)
        self.changed = dict(sorted(self.changed.items(), key=lambda pair: -pair[1]))

    def watch(self, file: str) -> None:
        """It may grow, and the next session may be written beside it."""
        for path in (file, f"{file}-wal" if file.endswith(DATABASES) else os.path.dirname(file)):
            self._note(path)

    def _look_in(self, top: str, pattern: str, names: set[str]) -> None:
        is_one_file = not re.search(r"[*/]", pattern)
        self._note(os.path.join(top, pattern) if is_one_file else top)
        found: dict[str, float] = {}
        for folder, matches in leaves([(Path(top), pattern)]):
            found.update(_changed(folder, matches))
            if any(name in _dashed(folder[len(top) :]) for name in names):  # Many tools name it after the project.
                self._note(folder)
        below = os.path.dirname(max(found, key=found.__getitem__, default=""))
        while len(below) > len(top):  # Others file by date.
            self._note(below)
            below = os.path.dirname(below)
        self.changed.update(found)

    def _note(self, path: str) -> None:
        seen = signature(path)
        is_news = bool(seen) and self._began < int(seen.split(":")[1]) <= time.time_ns()
        self.watched.setdefault(path, "changing" if is_news else seen)


def glance(path: str) -> Glance:
    head = _read(path, 0) if path.endswith(".jsonl") else b""
    if not _HAS_HEADER.search(head):
        return Glance()
    cwd, branch, at = (next(iter(_values(key, head)), "") for key in (b"cwd", b"(?:gitB|b)ranch", b"timestamp"))
    return Glance(cwd, branch, clock.parse_time(at), bool(_IS_HELPER.search(head.partition(b"\n")[0])))


def last_seen(path: str) -> tuple[str, str]:
    """The time and the branch that a log names last."""
    tail = _read(path, -_GLANCE)
    times, branches = _values(b"timestamp", tail), _values(b"gitBranch", tail)
    return (times and clock.parse_time(times[-1])) or "", branches[-1] if branches else ""


def _values(key: bytes, data: bytes) -> list[str]:
    try:
        return [json.loads(text).replace("\0", "") for text in re.findall(b'"' + key + _TEXT, data)]
    except ValueError:
        return []


def _read(path: str, offset: int) -> bytes:
    with contextlib.suppress(OSError), open(path, "rb", buffering=0) as file:
        file.seek(max(os.path.getsize(path) + offset, 0) if offset else 0)
        return file.read(_GLANCE)
    return b""


def _changed(folder: str, matches: Callable[[str], object]) -> Iterator[tuple[str, float]]:
    for entry in entries_of(folder):
        try:
            if matches(entry.name) and entry.is_file():
                yield entry.path, entry.stat().st_mtime
                if entry.name.endswith(DATABASES) and (log := os.stat(f"{entry.path}-wal")).st_size:
                    yield entry.path, max(entry.stat().st_mtime, log.st_mtime)
        except OSError:
            continue


def _dashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
