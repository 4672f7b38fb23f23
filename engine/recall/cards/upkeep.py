"""Keeps the tables true to the notes: all of them after each change, and a folder's when a hook finds them stale."""

import contextlib
import io
import json
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from core import __version__
from core.files import Json, write_atomic
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.note import scope_of_path
from core.notes.shelf import Shelf
from core.notes.written import Places
from core.projects import USER, Projects, scope_of
from core.set_aside import SetAside
from core.tombstones import FOLDER as TOMBSTONES
from engine.recall.cards.building import build_table
from engine.recall.cards.deck import DECIDED, FOLDER, RECENT, WHOLE, path_of
from engine.recall.cards.linked import build_linked
from engine.recall.cards.table import Damaged, Table, open_table
from engine.recall.hooks.prebuilt import signature

T = TypeVar("T")
Sources = dict[str, str]  # Each note's path under knowledge/, and its signature.
HURRIED_BYTES = 500_000  # Of notes: as many as a waiting session reads for a scope.
SAMPLED_BYTES = 150_000  # And when it has to choose among them.


class SomeNotes(Knowledge):
    """Reads only the notes that are named, so it cannot tell that one of them repeats a note that is not."""

    def __init__(self, root: Path, scope_by_path: dict[str, str]) -> None:
        self._only = scope_by_path
        super().__init__(root, [])  # No folder is listed again.

    def _parse(self, shelf: Shelf, paths: list[str], now: str, to_write: bool) -> None:
        shelf.strays = {path: scope for path, scope in self._only.items() if not path.startswith(f"{scope}/")}
        super()._parse(shelf, sorted(self._only), now, to_write)


def listing(home: Home, scopes: list[str] | None = None) -> dict[str, Sources]:
    shelf = Shelf(home.knowledge, Places(home.knowledge))
    found: dict[str, Sources] = defaultdict(dict, {scope: {} for scope in scopes or [USER]})
    for path in shelf.find(scopes):
        found[shelf.strays.get(path) or scope_of_path(path)][path] = signature(f"{home.knowledge}/{path}")
    return found


def refresh(home: Home) -> dict[str, Sources]:
    """Builds each table that is stale, and removes those of notes that are gone. Returns the listing."""
    scopes, stamp = listing(home), stamp_of(home)
    stale = [scope for scope in scopes if not _is_current(about_at(_path(home, scope)), scopes[scope], stamp)]
    knowledge = Knowledge(home.knowledge, stale)
    for scope in stale:
        _make(home, knowledge, scope, scopes[scope], {"stamp": stamp}).close()
    projects = Projects(home)
    linked = {scope_of(projects.current(name)) for pair in projects.joins.linked for name in pair} & scopes.keys()
    for table in (table for scope in linked for table in decided_in(home, scope, scopes[scope], False)):
        table.close()
    kept = {_path(home, scope) for scope in scopes} | {_path(home, scope, DECIDED) for scope in linked}
    for path in (home.root / FOLDER).glob("*"):
        if path.suffix[1:] in (WHOLE, RECENT, DECIDED) and str(path) not in kept:
            discard(str(path))
    return scopes


def tables_for(home: Home, scope: str, sources: Sources, hurried: bool) -> list[Table]:
    """A session that waits reads only what has changed of a large scope, and leaves the rest to the next run."""
    stamp, whole = stamp_of(home), about_at(_path(home, scope))
    if _is_current(whole, sources, stamp):
        return [open_table(_path(home, scope))]
    if not hurried or _size(sources) <= HURRIED_BYTES:
        return [_make(home, Knowledge(home.knowledge, [scope]), scope, sources, {"stamp": stamp})]
    known = whole["sources"] if whole and whole["stamp"][0] == stamp[0] else {}
    changed = {path: seen for path, seen in sources.items() if known.get(path) != seen}
    recent = about_at(_path(home, scope, RECENT))
    if recent and recent["stamp"] == stamp and recent["changed"] == changed:
        table = open_table(_path(home, scope, RECENT))
    else:
        read = _most_telling(home, changed)
        about = {"stamp": stamp, "changed": changed, "unread": len(changed) - len(read)}
        knowledge = SomeNotes(home.knowledge, dict.fromkeys(read, scope))
        read = _without_copies(knowledge, read, known, sources.keys() - changed.keys())
        table = _make(home, knowledge, scope, read, about, RECENT)
    return [table, *([open_table(_path(home, scope))] if known else [])]


def decided_in(home: Home, scope: str, sources: Sources, hurried: bool) -> list[Table]:
    """For a linked project. A session that waits does without the changed notes of a large one."""
    stamp, path = stamp_of(home), _path(home, scope, DECIDED)
    about = about_at(path)
    if _is_current(about, sources, stamp) or (hurried and _size(sources) > HURRIED_BYTES):
        return [open_table(path)] if about.get("stamp") == stamp else []
    data = build_linked(Knowledge(home.knowledge, [scope]), scope, sources, SetAside(home), stamp)
    store(home, path, data, lambda: _is_unchanged(home, sources, stamp))
    return [Table(io.BytesIO(data), path)]


def mending(attempt: Callable[[], T]) -> T:
    """Damage shows only when its part of a table is read. The table is then thrown away, and so built again."""
    for _ in range(4):
        try:
            return attempt()
        except Damaged as damage:
            discard(str(damage))
    return attempt()


def about_at(path: str) -> Json:
    """Empty for a table that is missing or damaged."""
    try:
        with contextlib.closing(open_table(path)) as table:
            return about_of(table)
    except (OSError, Damaged):
        return {}


def about_of(table: Table) -> Json:
    return dict(json.loads(table.text("about")))


def discard(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def store(home: Home, path: str, data: bytes, is_current: Callable[[], bool]) -> None:
    with contextlib.suppress(OSError):  # A read-only home is only slower.
        if home.exists:
            write_atomic(Path(path), data)
    if not is_current():  # `forget` may have swept the cache while this was being made.
        discard(path)


def _make(home: Home, knowledge: Knowledge, scope: str, sources: Sources, about: Json, part: str = WHOLE) -> Table:
    data, path = build_table(knowledge, scope, sources, SetAside(home), about), _path(home, scope, part)
    store(home, path, data, lambda: _is_unchanged(home, sources, about["stamp"]))
    return Table(io.BytesIO(data), path)


def _is_unchanged(home: Home, sources: Sources, stamp: list[str]) -> bool:
    return stamp == stamp_of(home) and all(signature(f"{home.knowledge}/{path}") == sources[path] for path in sources)


def _is_current(about: Json, sources: Sources, stamp: list[str]) -> bool:
    return bool(about) and (about["sources"], about["stamp"], about["bugs"]) == (sources, stamp, 0)


def stamp_of(home: Home) -> list[str]:
    """What shapes a table besides its notes. A tombstone can bury a fact in a note that has not changed."""
    return [f"{__version__} {home.knowledge}", signature(str(home.knowledge / TOMBSTONES))]


def _most_telling(home: Home, notes: Sources) -> Sources:
    """Of too many notes, those that are densest in pins and rules."""

    def density(path: str) -> float:
        with contextlib.suppress(OSError), open(f"{home.knowledge}/{path}", "rb") as file:
            data = file.read()
            return (100 * data.count(b" pinned") + data.count(b"kind=rule")) / (len(data) + 1)
        return 0

    if _size(notes) <= HURRIED_BYTES:
        return notes
    chosen, size = {}, 0
    for path in sorted(notes, key=density, reverse=True):
        if size >= SAMPLED_BYTES:
            break
        chosen[path], size = notes[path], size + _size({path: notes[path]})
    return chosen


def _without_copies(knowledge: Knowledge, read: Sources, known: Sources, unchanged: set[str]) -> Sources:
    """A new file may be an old copy of a note that was not read again. That note has the say."""
    places = Places(knowledge.root)
    new = [note for note in knowledge.notes.values() if unchanged and note.path not in known]
    copies = {note.path for note in new if unchanged.intersection(map(places.of.get, note.facts))}
    return {path: seen for path, seen in read.items() if path not in copies}


def _size(notes: Sources) -> int:
    return sum(int(seen.partition(":")[0] or 0) for seen in notes.values())


def _path(home: Home, scope: str, part: str = WHOLE) -> str:
    return path_of(str(home.root), scope, part)
