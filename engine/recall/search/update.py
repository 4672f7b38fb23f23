"""Brings the index up to date: changed notes are read again, and conversations from where they were left."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from core.errors import MemError
from core.evidence import BATCH, Evidence, SessionInfo
from core.files import dumps
from core.home import Home
from core.language.search_terms import indexed
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.listing import is_in_a_scope
from core.notes.note import UNFILED, Note, scope_of_path
from core.notes.packages import package_of
from core.projects import GENERAL, Projects, scope_of
from core.session_packages import SessionPackages
from core.standing import last_said, order, standing, statements, times_said
from core.types import Fact, Turn
from engine.recall.search.index import POSITION_BITS, Index, Step, file_stamp

QUOTES = 4  # Of a fact's receipts, how many lend it their words.
_SEARCHED = {"facts": "terms, side", "turns": "terms"}


def update(home: Home, index: Index, stamps: dict[str, str], notes: dict[str, str], step: Step | None) -> None:
    index.db.execute("BEGIN IMMEDIATE")
    writer = _Writer(index, step or (lambda *_: None))
    if not index.is_fresh("facts", stamps["facts"]):
        writer.notes(home, notes)
    if not index.is_fresh("turns", stamps["turns"]):
        with Evidence(home) as evidence:
            writer.sessions(evidence, Projects(home))
    index.db.executemany("REPLACE INTO stamps VALUES (?, ?)", stamps.items())
    index.db.execute("COMMIT")


class _Writer:
    def __init__(self, index: Index, step: Step) -> None:
        self._db, self._full_text, self._step = index.db, index.full_text, step

    def notes(self, home: Home, stamps: dict[str, str]) -> None:
        """A note is read with its scope, since a copy or a tombstone changes which facts are its own."""
        known = self._sources("facts")
        changed = {path for path in known.keys() | stamps.keys() if known.get(path, (0, None))[1] != stamps.get(path)}
        scopes = {scope_of_path(path) for path in changed}
        indexed_in = dict(self._db.execute("SELECT name, scope FROM sources WHERE tab = 'facts'"))
        is_ordinary = scopes <= set(indexed_in.values()) and all(map(is_in_a_scope, changed))
        notes = _readable(home, sorted(scopes) if is_ordinary else None, sorted(map(scope_of_path, stamps)))
        paths = sorted(changed | notes.keys() | {p for p in known if not is_ordinary or indexed_in[p] in scopes})
        for done, path in enumerate(paths, 1):
            note, source = notes.get(path), known.get(path, (0, ""))[0]
            if path in changed or self._fact_ids(source) != list(note.facts if note else ()):
                self._drop("facts", source)
                if path in stamps:
                    self._add_note(note or Note(path, "", belongs_to=GENERAL), stamps[path])
            self._step("Indexing notes", done, len(paths))

    def _fact_ids(self, source: int) -> list[str]:
        rows = self._db.execute("SELECT * FROM facts WHERE id BETWEEN ? AND ? ORDER BY id", _span(source))
        return [row[1] for row in rows]

    def sessions(self, evidence: Evidence, projects: Projects) -> None:
        known = self._sources("turns")
        sessions = [info for info in evidence.sessions() if not projects.excludes_session(info)]
        for key in known.keys() - {info.key for info in sessions}:
            self._drop("turns", known[key][0])
        retracted, packages = defaultdict(list), SessionPackages(evidence, projects)
        for key, position in filter(None, map(evidence.locate, evidence.retracted())):
            retracted[key].append(position)
        for done, info in enumerate(sessions, 1):
            source, before = known.get(info.key, (0, ""))
            stamp = file_stamp(str(evidence.path(info.key)))
            if stamp != before:
                source = self._add_session(evidence, info, source, before, stamp, retracted[info.key])
                about = {
                    "title": info.title,
                    "files": info.files,
                    "path": info.path,
                    "package": packages.of(info.key) or None,
                }
                self._db.execute("UPDATE sources SET stamp = ?, about = ? WHERE id = ?", (stamp, dumps(about), source))
            project = projects.of(info)
            query = "UPDATE sources SET scope = ?1, project = ?2 WHERE id = ?3 AND scope IS NOT ?1"
            self._db.execute(query, (scope_of(project), project, source))
            self._step("Indexing conversations", done, len(sessions))

    def _add_note(self, note: Note, stamp: str) -> None:
        query = "INSERT INTO sources (tab, name, scope, project, stamp) VALUES ('facts', ?, ?, ?, ?)"
        source = self._db.execute(query, (note.path, note.scope, note.project, stamp)).lastrowid or 0
        headings = {fact.id: heading for heading, facts in note.sections().items() for fact in facts}
        title = "" if note.topic == UNFILED else note.title
        facts = dict(enumerate(note.facts.values(), source << POSITION_BITS))
        rows = [_fact_row(row, fact, note.scope, f"{title} {headings.get(fact.id, '')}") for row, fact in facts.items()]
        self._insert("facts", source, rows)
        cites = [(row, anchor.turn) for row, fact in facts.items() for anchor in fact.anchors]
        self._db.executemany("INSERT OR IGNORE INTO cites VALUES (?, ?)", cites)

    def _add_session(
        self, evidence: Evidence, info: SessionInfo, source: int, before: str, stamp: str, retracted: list[int]
    ) -> int:
        rows = (((source << POSITION_BITS) + position,) for position in retracted)
        outdated = any(self._db.execute("SELECT 1 FROM turns WHERE id = ?", row).fetchone() for row in rows)
        if outdated or not _grew(before, stamp):
            self._drop("turns", source)
            query = "INSERT INTO sources (tab, name, agent) VALUES ('turns', ?, ?)"
            source = self._db.execute(query, (info.key, info.agent)).lastrowid or 0
        base = source << POSITION_BITS
        (last,) = self._db.execute("SELECT max(id) FROM turns WHERE id BETWEEN ? AND ?", _span(source)).fetchone()
        start = last - base + 1 if last else 0
        turns = evidence.turns(info.key, start)
        while batch := [_turn_row(base + turn.n, turn) for turn in islice(turns, BATCH)]:
            self._insert("turns", source, batch)
        return source

    def _sources(self, table: str) -> dict[str, tuple[int, str]]:
        rows = self._db.execute("SELECT name, id, stamp FROM sources WHERE tab = ?", (table,))
        return {name: (source, stamp) for name, source, stamp in rows}

    def _insert(self, table: str, source: int, rows: Sequence[Sequence[object]]) -> None:
        if not rows:
            return
        self._db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        added = (rows[0][0], rows[-1][0])
        totals = self._db.execute(f"SELECT count(*), sum(size) FROM {table} WHERE id BETWEEN ? AND ?", added).fetchone()
        self._db.execute("UPDATE sources SET rows = rows + ?, size = size + ? WHERE id = ?", (*totals, source))
        if self._full_text:
            columns = _SEARCHED[table]
            self._db.execute(
                f"INSERT INTO {table}_text (rowid, {columns}) SELECT id, {columns} FROM {table} "
                "WHERE id BETWEEN ? AND ?",
                added,
            )

    def _drop(self, table: str, source: int) -> None:
        if not source:
            return
        if self._full_text:
            self._db.execute(
                f"INSERT INTO {table}_text ({table}_text, rowid, {_SEARCHED[table]}) "
                f"SELECT 'delete', id, {_SEARCHED[table]} FROM {table} WHERE id BETWEEN ? AND ?",
                _span(source),
            )
        self._db.execute(f"DELETE FROM {table} WHERE id BETWEEN ? AND ?", _span(source))
        self._db.execute("DELETE FROM cites WHERE fact BETWEEN ? AND ?", _span(source))
        self._db.execute("DELETE FROM sources WHERE id = ?", (source,))


def _readable(home: Home, scopes: list[str] | None, listed: list[str]) -> dict[str, Note]:
    """`status` and `check` name a folder that cannot be listed. The others are still searched."""
    try:
        return Knowledge(home.knowledge, scopes).notes
    except MemError:
        parts = dict.fromkeys(scopes or listed)
        return {} if len(parts) < 2 else {p: n for s in parts for p, n in _readable(home, [s], []).items()}


def _span(source: int) -> tuple[int, int]:
    return source << POSITION_BITS, (source + 1 << POSITION_BITS) - 1


def _grew(before: str, stamp: str) -> bool:
    """Whether this is the same file with more in it."""
    old, new = before.split(), stamp.split()
    return bool(old and new) and old[0] == new[0] and int(old[1]) < int(new[1])


def _turn_row(row: int, turn: Turn) -> tuple[object, ...]:
    found = indexed(turn.text)
    return row, turn.id, turn.at, turn.role, found.count(" "), "?" in turn.text[-40:], found, turn.text


def _fact_row(row: int, fact: Fact, scope: str, place: str) -> tuple[object, ...]:
    said = sorted(statements(fact), key=order)
    record = {
        "text": fact.text,
        "session": said[-1].session,
        "status": fact.status,
        "standing": standing(fact),
        "by": fact.by,
        "author": marks.author_of(fact),
        "package": package_of(fact, scope) or None,
        "pinned": fact.pinned,
        "superseded_on": fact.superseded_on or None,
    }
    agents = " ".join(sorted({receipt.session.partition(":")[0] for receipt in fact.receipts}))
    found = indexed(f"{fact.text} {marks.mark(fact, marks.WORDS)}")
    side = indexed(" ".join([place, *{r.quote: 0 for r in said[-QUOTES:]}]))
    head = row, fact.id, last_said(fact), fact.kind, found.count(" "), f" {agents} ", times_said(fact)
    return *head, fact.superseded_by, found, side, dumps(record)
