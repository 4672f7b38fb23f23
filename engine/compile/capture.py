"""Queues the history files that have changed. It opens none of them."""

import contextlib
import json
import math
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from adapters.agent.places import Place
from adapters.history import DATABASES, agent_places, places, project_folders, project_places
from core import state_files
from core.files import read_cache, write_atomic
from core.home import Home
from core.lock import locked
from input.folders import leaves

Marks = dict[str, dict[str, int]]  # By folder and name: a file's mtime in nanoseconds, plus its size.


class Captured(NamedTuple):
    files: int
    queued: int
    baseline: bool


def ensure_baseline(home: Home) -> None:
    """From now on a change counts as new, and what is there already as old history."""
    if not home.file(state_files.CAPTURED).exists():
        capture(home)


def capture(home: Home) -> Captured:
    """The first run only records a baseline: reading old history is the user's choice, made with `backfill`."""
    with locked(home, name="capture.lock"):
        record = home.file(state_files.CAPTURED)
        last = read_cache(record)
        known, since = last.get("marks"), last.get("since") or time.time_ns()
        folders = project_folders(home, last.get("projects", []))
        in_projects = _marks(project_places(home, folders))
        # Naming a folder of documents asks for all of it, so the baseline leaves it to the next run.
        watched = _marks(agent_places(home) if known is None else places(home))
        present = {**in_projects, **watched}
        changed = [] if known is None else list(_changed(known, present, in_projects.keys() - watched.keys(), since))
        if changed:
            _queue(home, changed)
        if present != known:  # Last: a crash queues a file twice but never misses one.
            used = [folder for folder in folders if any(below.startswith(folder) for below in in_projects)]
            write_atomic(record, json.dumps({"since": since, "projects": used, "marks": present}))
    return Captured(sum(map(len, present.values())), len(changed), known is None)


def _changed(known: Marks, present: Marks, in_projects: set[str], since: int) -> Iterator[str]:
    for folder, marks in present.items():
        before = known.get(folder, {})
        # A project can come to light at any time, and its old files then belong to the baseline.
        oldest = since if folder in in_projects and not before else -math.inf
        for name, mark in marks.items() if marks != before else ():
            # Packing a session that is older than the baseline does not make it new.
            is_old = name.endswith(".zst") and before.get(name.removesuffix(".zst"), mark) < since
            if before.get(name) != mark and mark >= oldest and not is_old:
                yield os.path.join(folder, name)


def _queue(home: Home, paths: list[str]) -> None:
    from core.inbox import Inbox  # Most runs queue nothing.

    inbox = Inbox(home)
    for path in paths:
        inbox.put(Path(path).resolve())


def _marks(where: list[Place]) -> Marks:
    marks: Marks = {}
    for folder, matches in leaves(where):
        with contextlib.suppress(OSError):  # Not there, or purged since it was listed.
            if found := _marks_in(folder, matches):
                marks.setdefault(folder, {}).update(found)
    return marks


def _marks_in(folder: str, matches: Callable[[str], object]) -> dict[str, int]:
    """Nearly all of a capture is this loop. With the folder open, the system resolves its path only once."""
    names = list(filter(matches, os.listdir(folder)))
    opened = os.open(folder, os.O_RDONLY) if os.stat in os.supports_dir_fd else None
    marks = {}
    for name in names:
        try:
            status = os.stat(os.path.join(folder, name) if opened is None else name, dir_fd=opened)
        except OSError:
            continue
        if S_ISREG(status.st_mode):
            marks[name] = status.st_mtime_ns + status.st_size
            if name.endswith(DATABASES):
                marks[name] += _log_mark(os.path.join(folder, f"{name}-wal"))
    if opened is not None:
        os.close(opened)
    return marks


def _log_mark(path: str) -> int:
    """SQLite keeps recent writes in a second file. A mere reader can leave an empty one."""
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return status.st_size and status.st_mtime_ns + status.st_size
