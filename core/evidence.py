"""The stored conversations: one append-only file per session, and a catalogue that can be rebuilt from them."""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from core import state_files
from core.files import Json, append_lines, dumps, parse_line, read_json, read_lines, write_atomic, write_json
from core.home import Home
from core.repository import normal_remote
from core.text import digest, slug
from core.types import Session, Turn
from core.vocabulary import ROLES

MAX_FILES = 200  # Of the files that a session edited, the latest are kept.
BATCH = 2000  # Records handled at a time, so that a huge session is not in memory several times over.

_SCHEMA = """
CREATE TABLE IF NOT EXISTS sessions (file TEXT PRIMARY KEY, key TEXT UNIQUE, size INT, mtime INT, info TEXT);
CREATE TABLE IF NOT EXISTS turns (key TEXT, n INT, id TEXT, offset INT, PRIMARY KEY (key, n)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS turn_ids ON turns (id);
CREATE TABLE IF NOT EXISTS retracted (id TEXT PRIMARY KEY, key TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cursors (path TEXT PRIMARY KEY, cursor TEXT) WITHOUT ROWID;
"""
_DESCRIPTION = ("project", "cwd", "branch", "remote", "commit", "title", "path", "summary")


@dataclass(slots=True)
class SessionInfo:
    key: str
    project: str | None = None
    cwd: str | None = None
    branch: str | None = None
    remote: str | None = None
    commit: str | None = None
    title: str | None = None
    path: str | None = None
    summary: str | None = None
    files: list[str] = field(default_factory=list)
    turns: int = 0
    chars: int = 0
    first: str | None = None
    last: str | None = None

    @property
    def agent(self) -> str:
        return self.key.partition(":")[0]


class Evidence:
    """Anyone may read. Writing needs the home's lock. The catalogue holds ids and offsets, but no speech."""

    def __init__(self, home: Home) -> None:
        self._folder, self._disowned_file = home.evidence, home.file(state_files.DISOWNED)
        self._db = _connect(home)
        self._catch_up()

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> "Evidence":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def sessions(self) -> list[SessionInfo]:
        """Oldest first."""
        found = [SessionInfo(**json.loads(info)) for (info,) in self._db.execute("SELECT info FROM sessions")]
        return sorted(found, key=lambda info: (info.first or "", info.key))

    def documents(self) -> list[SessionInfo]:
        rows = self._db.execute("""SELECT info FROM sessions WHERE info NOT LIKE '%"path": null%'""")
        return [SessionInfo(**json.loads(info)) for (info,) in rows]

    def session(self, key: str) -> SessionInfo | None:
        row = self._db.execute("SELECT info FROM sessions WHERE key = ?", (key,)).fetchone()
        return SessionInfo(**json.loads(row[0])) if row else None

    def turns(self, key: str, start: int = 0, stop: int | None = None) -> Iterator[Turn]:
        """A session's turns from one position up to another, without those that were retracted."""
        query = "SELECT offset FROM turns WHERE key = ? AND n >= ? ORDER BY n LIMIT 1"
        row = self._db.execute(query, (key, start)).fetchone()
        if row is None:
            return
        gone = {turn for (turn,) in self._db.execute("SELECT id FROM retracted WHERE key = ?", (key,))}
        with open(self.path(key), "rb") as file:
            file.seek(row[0])
            for turn in filter(None, map(_turn, map(parse_line, file))):
                if stop is not None and turn.n >= stop:
                    return
                if turn.id not in gone:
                    spans = self._disowned.get(turn.id)
                    yield replace(turn, disowned=tuple((start, end) for start, end in spans)) if spans else turn

    def locate(self, turn_id: str) -> tuple[str, int] | None:
        """The session and position of a turn."""
        row: tuple[str, int] | None = self._db.execute("SELECT key, n FROM turns WHERE id = ?", (turn_id,)).fetchone()
        return row

    def stored_as(self, turn_id: str) -> str | None:
        """The id of a message if it was stored whole, or else that of its first stored part."""
        query = "SELECT id FROM turns WHERE id = ?1 OR (id > ?1 || '~' AND id < ?1 || '~:') ORDER BY n LIMIT 1"
        row = self._db.execute(query, (turn_id,)).fetchone()
        return str(row[0]) if row else None

    def turn(self, turn_id: str) -> Turn | None:
        place = self.locate(turn_id)
        return next(self.turns(place[0], place[1], place[1] + 1), None) if place else None

    def retracted(self) -> set[str]:
        return {turn for (turn,) in self._db.execute("SELECT id FROM retracted")}

    def path(self, key: str) -> Path:
        agent, _, name = key.partition(":")
        plain = re.fullmatch(r"[a-z0-9][a-z0-9-]{7,63}", name) and slug(agent) == agent
        return self._folder / slug(agent) / f"{name if plain else f'{slug(name)}.{digest(key)}'}.jsonl"

    def add(self, session: Session, project: str | None) -> int:
        """Store what is new in a session, and return how many turns that is. A fork's copies are not new."""
        info = self.session(session.key) or SessionInfo(session.key)
        fresh = list({turn.id: turn for turn in session.turns if not self.locate(turn.id)}.values())
        if not (fresh or info.turns or session.path):
            return 0
        records: list[Json] = [header] if (header := _header(info, session, project)) else []
        records += [
            {"turn": turn.id, "n": n, "role": turn.role, "at": turn.at, "text": turn.text}
            for n, turn in enumerate(fresh, info.turns)
        ]
        if gone := self._rewound(session, [turn.id for turn in fresh]):
            records.append({"retract": gone})
        if records:
            self._append(info, records)
        return len(fresh)

    def retract(self, key: str, turn_ids: list[str]) -> None:
        """Take back turns of a stored session."""
        if turn_ids and (info := self.session(key)):
            self._append(info, [{"retract": turn_ids}])

    def disown(self, spans: dict[str, list[tuple[int, int]]]) -> None:
        """Note, by turn, what a program wrote. The turns stay whole, since receipts and tombstones point into them."""
        self._disowned.update(spans)
        write_json(self._disowned_file, self._disowned)

    def rewrite(self, key: str, change: Callable[[Json], Json | None]) -> None:
        """Pass each record of a session through a function, which may drop it. Only forgetting does this."""
        path = self.path(key)
        kept = [record for record in map(change, read_lines(path)) if record is not None]
        if kept:
            write_atomic(path, "".join(dumps(record) + "\n" for record in kept))
        else:
            path.unlink(missing_ok=True)
        self._catch_up()

    def cursor(self, path: Path) -> Json:
        row = self._db.execute("SELECT cursor FROM cursors WHERE path = ?", (digest(path, length=20),)).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def save_cursor(self, path: Path, cursor: Json) -> None:
        with self._db:
            self._db.execute("REPLACE INTO cursors VALUES (?, ?)", (digest(path, length=20), json.dumps(cursor)))

    @cached_property
    def _disowned(self) -> Json:
        return read_json(self._disowned_file)

    def _append(self, info: SessionInfo, records: list[Json]) -> None:
        path = self.path(info.key)
        for start in range(0, len(records), BATCH):
            batch = records[start : start + BATCH]
            offsets = append_lines(path, batch)
            with self._db:
                self._catalogue(path, info, zip(offsets, batch, strict=False))

    def _rewound(self, session: Session, fresh: list[str]) -> list[str]:
        if not session.rewinds:
            return []
        stored = self._db.execute("SELECT id FROM turns WHERE key = ? ORDER BY n", (session.key,))
        order = [turn for (turn,) in stored] + fresh
        position = {turn: index for index, turn in enumerate(order)}
        gone: set[str] = set()
        as_read = [turn.id for turn in session.turns]
        for first, replacement in session.rewinds:
            # A fork that rewinds into its parent's history takes back only its own turns.
            if replacement in position and (first in position or self.locate(first)):
                gone.update(order[position.get(first, 0) : position[replacement]])
            elif first in position and replacement in as_read:  # A fork that was read first holds the replacement.
                gone.update(set(order[position[first] :]).difference(as_read[as_read.index(replacement) :]))
        return sorted(gone - self.retracted())

    def _catch_up(self) -> None:
        """Catalogue again each file that is not as the catalogue last saw it."""
        rows = self._db.execute("SELECT file, size, mtime FROM sessions")
        known = {file: (size, mtime) for file, size, mtime in rows}
        present = dict(self._files())
        for file in sorted(name for name in known.keys() | present.keys() if known.get(name) != present.get(name)):
            with self._db:
                for table in ("turns", "retracted"):
                    self._db.execute(
                        f"DELETE FROM {table} WHERE key = (SELECT key FROM sessions WHERE file = ?)", (file,)
                    )
                self._db.execute("DELETE FROM sessions WHERE file = ?", (file,))
                if present.get(file, (0, 0))[0] < known.get(file, (0, 0))[0]:
                    self._db.execute("DELETE FROM cursors")  # Turns were lost, so transcripts are worth reading again.
                if file in present:
                    self._catalogue_file(self._folder / file)

    def _files(self) -> Iterator[tuple[str, tuple[int, int]]]:
        for agent in os.scandir(self._folder) if self._folder.is_dir() else ():
            for entry in os.scandir(agent) if agent.is_dir() else ():
                if entry.name.endswith(".jsonl"):
                    status = entry.stat()
                    yield f"{agent.name}/{entry.name}", (status.st_size, status.st_mtime_ns)

    def _catalogue_file(self, path: Path) -> None:
        key = next((record["session"] for record in read_lines(path) if "session" in record), None)
        if isinstance(key, str) and self.path(key) == path:
            self._catalogue(path, SessionInfo(key), _placed_records(path))

    def _catalogue(self, path: Path, info: SessionInfo, records: Iterator[tuple[int, Json]]) -> None:
        status = path.stat()
        rows = []
        for offset, record in records:
            if turn := _turn(record):
                rows.append((info.key, turn.n, turn.id, offset))
                _count(info, turn)
            elif "session" in record:
                for name in _DESCRIPTION:
                    setattr(info, name, record.get(name, getattr(info, name)))
                info.files = list(dict.fromkeys(info.files + record.get("files", [])))[-MAX_FILES:]
            elif "retract" in record:
                self._db.executemany("REPLACE INTO retracted VALUES (?, ?)", [(t, info.key) for t in record["retract"]])
        self._db.executemany("REPLACE INTO turns VALUES (?, ?, ?, ?)", rows)
        file = f"{path.parent.name}/{path.name}"
        row = (file, info.key, status.st_size, status.st_mtime_ns, json.dumps(asdict(info)))
        self._db.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)", row)


def _connect(home: Home) -> sqlite3.Connection:
    """A damaged catalogue is replaced. Where none can be written, one in memory serves."""
    path = home.file(state_files.CATALOGUE)
    for target in (path, path, ":memory:") if home.exists and os.access(home.state, os.W_OK) else (":memory:",):
        if target == path:
            home.cache.mkdir(exist_ok=True)
        db = sqlite3.connect(target, timeout=30)
        try:
            db.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;{_SCHEMA}"
            )
            db.execute("SELECT count(*) FROM sessions").fetchone()
            break
        except sqlite3.DatabaseError as error:
            db.close()
            if not isinstance(error, sqlite3.OperationalError):
                for leftover in home.cache.glob(f"{path.name}*"):
                    leftover.unlink()
    return db


def _header(info: SessionInfo, session: Session, project: str | None) -> Json | None:
    given = {name: project if name == "project" else getattr(session, name) for name in _DESCRIPTION}
    given["remote"] = session.remote and normal_remote(session.remote)  # Without any credentials.
    if info.cwd:  # A session keeps the place where it began.
        given.update(project=None, cwd=None, branch=None, remote=None, commit=None)
    changed: Json = {name: value for name, value in given.items() if value and value != getattr(info, name)}
    if files := [file for file in session.files[-MAX_FILES:] if file not in info.files]:
        changed["files"] = files
    return {"session": info.key, **changed} if changed or not (info.turns or info.path) else None


def _placed_records(path: Path) -> Iterator[tuple[int, Json]]:
    offset = 0
    with open(path, "rb") as file:
        for line in file:
            if record := parse_line(line):
                yield offset, record
            offset += len(line)


def _turn(record: Json | None) -> Turn | None:
    match record:
        case {"turn": str(turn_id), "n": int(n), "role": role, "at": str() | None as at, "text": str(text)}:
            return Turn(role, text, at, turn_id, n) if role in ROLES else None
    return None


def _count(info: SessionInfo, turn: Turn) -> None:
    info.turns = max(info.turns, turn.n + 1)
    info.chars += len(turn.text)
    if turn.at:
        info.first = min(info.first or turn.at, turn.at)
        info.last = max(info.last or turn.at, turn.at)
