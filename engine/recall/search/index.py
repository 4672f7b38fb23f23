"""The search index in state/cache: its tables, and a check for freshness that opens no note and no conversation."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from stat import S_ISDIR
from typing import TypeVar

from core.home import Home

VERSION = 2
POSITION_BITS = (
    24  # A row's id is its source's id and then its position, so the turns around one are the ids around it.
)

_SCHEMA = """
CREATE TABLE IF NOT EXISTS stamps (name TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY, tab TEXT, name TEXT, scope TEXT, project TEXT, agent TEXT,
    rows INT DEFAULT 0, size INT DEFAULT 0, stamp TEXT, about TEXT, UNIQUE (tab, name));
CREATE INDEX IF NOT EXISTS scopes ON sources (tab, scope, agent, rows, size);
CREATE TABLE IF NOT EXISTS facts (
    id INTEGER PRIMARY KEY, name TEXT, at TEXT, kind TEXT, size INT, agents TEXT, times INT, successor TEXT,
    terms TEXT, side TEXT, record TEXT);
CREATE INDEX IF NOT EXISTS fact_names ON facts (name);
CREATE TABLE IF NOT EXISTS turns (
    id INTEGER PRIMARY KEY, name TEXT, at TEXT, kind TEXT, size INT, asks INT, terms TEXT, text TEXT);
CREATE TABLE IF NOT EXISTS cites (fact INT, turn TEXT, PRIMARY KEY (fact, turn)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cited ON cites (turn);
"""
_FULL_TEXT = """
CREATE VIRTUAL TABLE IF NOT EXISTS facts_text USING fts5(terms, side, content=facts, content_rowid=id, {0});
CREATE VIRTUAL TABLE IF NOT EXISTS turns_text USING fts5(terms, content=turns, content_rowid=id, {0});
""".format("tokenize=\"ascii tokenchars '+#'\"")

T = TypeVar("T")
Step = Callable[[str, int, int], None]


class Index:
    def __init__(self, target: str) -> None:
        self.db = sqlite3.connect(target, timeout=600, isolation_level=None)

    def prepare(self) -> None:
        version = self.db.execute("PRAGMA user_version").fetchone()[0]
        if version not in (0, VERSION):
            raise sqlite3.DatabaseError("another version wrote it")
        if not version:
            full_text = _FULL_TEXT if has_fts5() else ""
            self.db.executescript(f"BEGIN IMMEDIATE;{_SCHEMA}{full_text}PRAGMA user_version = {VERSION}; COMMIT;")
        self.full_text = bool(self.db.execute("SELECT 1 FROM sqlite_master WHERE name = 'turns_text'").fetchone())

    def is_fresh(self, name: str, stamp: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM stamps WHERE name = ? AND stamp = ?", (name, stamp)).fetchone())


def has_fts5() -> bool:
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.OperationalError:
            return False
    return True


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


def file_stamp(path: str | os.DirEntry[str]) -> str:
    try:
        status = os.stat(path) if isinstance(path, str) else path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}" if status.st_size or S_ISDIR(status.st_mode) else ""
