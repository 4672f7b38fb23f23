"""The search index in state/cache: its tables, and a check for freshness that opens no note and no conversation."""

import contextlib
import os
import sqlite3
from collections.abc import Callable
from stat import S_ISDIR

VERSION = 3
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


def file_stamp(path: str | os.DirEntry[str]) -> str:
    try:
        status = os.stat(path) if isinstance(path, str) else path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}" if status.st_size or S_ISDIR(status.st_mode) else ""
