"""Opens the index. The check that it is fresh opens no note and no conversation."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from core.home import Home
from engine.recall.search.index import Index, Step, file_stamp

T = TypeVar("T")


def with_index(home: Home, work: Callable[[Index], T], step: Step | None = None) -> T:
    """Run `work` on a fresh index. A damaged one is built again, and one in memory serves where none can be saved."""
    for _ in range(2 if home.exists else 0):
        try:
            os.makedirs(home.cache, exist_ok=True)
            return _run(home, os.path.join(home.cache, "search.db"), work, step)
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            with contextlib.suppress(OSError):
                drop_index(home)
    return _run(home, ":memory:", work, step)


def drop_index(home: Home) -> None:
    for path in home.cache.glob("search.db*"):
        path.unlink(missing_ok=True)


def note_stamps(home: Home) -> dict[str, str]:
    """People edit notes in place, so each one is looked at."""
    stamps: dict[str, str] = {}
    folders = ["user", "general", "projects"]
    for folder in folders:  # It grows as subfolders are found.
        with contextlib.suppress(OSError), _listing(f"{home.knowledge}/{folder}") as entries:
            for entry in entries:
                if (name := entry.name)[0] == ".":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}/{name}")
                elif name.endswith(".md") and folder != "projects":
                    stamps[f"{folder}/{name}"] = file_stamp(entry)
    return stamps


def _run(home: Home, target: str, work: Callable[[Index], T], step: Step | None) -> T:
    index = Index(target)
    with contextlib.closing(index.db):
        index.prepare()
        notes = note_stamps(home)
        stamps = {"facts": f"{len(notes)} {zlib.crc32(_as_bytes(notes))}", "turns": _evidence_stamp(home)}
        if not all(index.is_fresh(name, stamp) for name, stamp in stamps.items()):
            from engine.recall.search.update import update

            update(home, index, stamps, notes, step)
        index.db.execute("BEGIN")  # One view of the index, whatever another search adds to it meanwhile.
        return work(index)


@contextlib.contextmanager
def _listing(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """With the folder open, the system resolves its path once and not for each file."""
    with contextlib.ExitStack() as stack:
        if os.scandir in os.supports_fd:
            opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, opened)
            yield stack.enter_context(os.scandir(opened))
        else:
            yield stack.enter_context(os.scandir(folder))


def _as_bytes(stamps: dict[str, str]) -> bytes:
    return "\0".join([*stamps, *stamps.values()]).encode("utf-8", "backslashreplace")


def _evidence_stamp(home: Home) -> str:
    """Each stored turn passes through the catalogue, and each new or replaced file changes its folder."""
    watched = [f"{home.cache}/evidence.db", f"{home.cache}/evidence.db-wal", f"{home.state}/projects.json"]
    with contextlib.suppress(OSError):
        watched += sorted(f"{home.evidence}/{name}" for name in os.listdir(home.evidence))
    return ascii([*map(file_stamp, watched), home.config["projects"]])
