"""Opens the index. The check that it is fresh opens no note and no conversation."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable
from typing import TypeVar

from core import state_files
from core.home import Home
from core.notes.listing import note_entries
from engine.recall.search.index import Index, Step, file_stamp

T = TypeVar("T")


def with_index(home: Home, work: Callable[[Index], T], step: Step | None = None) -> T:
    """Run `work` on a fresh index. A damaged one is built again, and one in memory serves where none can be saved."""
    for _ in range(2 if home.exists else 0):
        try:
            os.makedirs(home.cache, exist_ok=True)
            return _run(home, str(home.file(state_files.SEARCH_INDEX)), work, step)
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            with contextlib.suppress(OSError):
                drop_index(home)
    return _run(home, ":memory:", work, step)


def drop_index(home: Home) -> None:
    for path in home.state.glob(f"{state_files.SEARCH_INDEX.path}*"):
        path.unlink(missing_ok=True)


def note_stamps(home: Home) -> dict[str, str]:
    """People edit notes in place, so each one is looked at. `status` and `check` name a folder that cannot be."""
    stamps = {path: file_stamp(entry) for path, entry in note_entries(home.knowledge, problems=[])}
    return stamps | {".tombstones": file_stamp(f"{home.knowledge}/.tombstones")}


def _run(home: Home, target: str, work: Callable[[Index], T], step: Step | None) -> T:
    index = Index(target)
    with contextlib.closing(index.db):
        index.prepare()
        notes = note_stamps(home)
        stamps = {"facts": f"{len(notes)} {zlib.crc32(_as_bytes(notes))}", "turns": _evidence_stamp(home)}
        if not all(index.is_fresh(name, stamp) for name, stamp in stamps.items()):
            from engine.recall.search.update import update  # Here, since a fresh index needs none of it.

            update(home, index, stamps, notes, step)
        index.db.execute("BEGIN")  # One view of the index, whatever another search adds to it meanwhile.
        return work(index)


def _as_bytes(stamps: dict[str, str]) -> bytes:
    return "\0".join([*stamps, *stamps.values()]).encode("utf-8", "backslashreplace")


def _evidence_stamp(home: Home) -> str:
    """Each stored turn passes through the catalogue, and each new or replaced file changes its folder."""
    catalogue = home.file(state_files.CATALOGUE)
    watched = [
        str(catalogue),
        f"{catalogue}-wal",
        *(str(home.file(f)) for f in (state_files.PROJECTS, state_files.JOINS)),
    ]
    with contextlib.suppress(OSError):
        watched += sorted(f"{home.evidence}/{name}" for name in os.listdir(home.evidence))
    return ascii([*map(file_stamp, watched), home.config["projects"]])
