"""Distils files into evidence."""

import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from adapters.history import DATABASES
from adapters.sources import aside_line, open_source, permitted
from core import __version__
from core.errors import Unreadable
from core.evidence import Evidence
from core.inbox import Inbox
from core.projects.placing import place_session
from core.tombstones import Tombstones
from core.types import Session, Turn
from engine.compile.refresh.images import is_still_described
from engine.compile.refresh.mapping import Mapper
from engine.compile.refresh.rereading import under_stored_ids
from engine.compile.refresh.speakers import Speakers
from engine.store.bugs import cause_of
from engine.store.projects.joining import join_after_reading
from engine.store.workspace import Workspace
from input.copies import COPY, copy_ids
from input.distill import reading_order
from input.side_files import holds_conversations
from input.source import NotHistory, Source, UnknownLayout

_WORTH_RETRYING = (".jsonl", ".json", ".db", ".vscdb", ".zip", ".zst")
_NAMED_FAILURES = 20
_LARGE_BYTES = 8 * 1024 * 1024


@dataclass
class Ingested:
    files: int = 0
    turns: int = 0
    sessions: set[str] = field(default_factory=set)
    unreadable: dict[Path, str] = field(default_factory=dict)
    aside: Counter[str] = field(default_factory=Counter)  # Files that are no history, by what they are.
    damage: list[str] = field(default_factory=list)  # A warning for each log that had broken lines.
    stray: set[Path] = field(default_factory=set)  # Of the unreadable, the `.json` files that no handler claims.


def ingest_inbox(workspace: Workspace, mapper: Mapper | None = None) -> Ingested:
    inbox = Inbox(workspace.home)
    pointers = inbox.pointers()
    paths = sorted((pointer.path for pointer in pointers if pointer.path.exists()), key=reading_order)
    report = _Ingestion(workspace, mapper).run(paths)
    for pointer in pointers:
        error = report.unreadable.get(pointer.path)
        if error is None:
            inbox.finish(pointer)  # Last: a crash repeats work but never loses it.
        elif error != pointer.error:
            inbox.fail(pointer.path, error)
            workspace.progress.warn(f"Skipped {pointer.path}: {error}. It will be tried again.")
    return report


def ingest_files(workspace: Workspace, paths: list[Path], mapper: Mapper | None = None) -> Ingested:
    report = _Ingestion(workspace, mapper).run(paths)
    for number, (path, error) in enumerate(report.unreadable.items()):
        if number < _NAMED_FAILURES:
            workspace.progress.warn(f"Skipped {path}: {error}.")
        # JSON that no handler claims is more often some project's data than history.
        if path.suffix.lower() in _WORTH_RETRYING and (path not in report.stray or holds_conversations(path)):
            Inbox(workspace.home).fail(path, error)
    for warning in report.damage[:_NAMED_FAILURES]:
        workspace.progress.warn(warning)
    if report.aside:
        workspace.progress.say(aside_line(report.aside))
    return report


class _Ingestion:
    def __init__(self, workspace: Workspace, mapper: Mapper | None) -> None:
        self._workspace, self._mapper = workspace, mapper
        self._tombstones = Tombstones(workspace.home.knowledge)
        self._speakers = Speakers(workspace.home, workspace.evidence)
        self._report = Ingested()

    def run(self, paths: list[Path]) -> Ingested:
        workspace = self._workspace
        for done, path in enumerate(paths):
            workspace.progress.step("Reading files", done, len(paths))
            self._file(path)
            workspace.projects.save()
        workspace.progress.step("Reading files", len(paths), len(paths))
        self._speakers.save()
        if self._report.turns:
            join_after_reading(workspace, self._report.sessions)
        return self._report

    def _file(self, path: Path) -> None:
        evidence, report = self._workspace.evidence, self._report
        source = replace(open_source(self._workspace.home, path), cursor=evidence.cursor(path))
        stored, before = 0, copy.deepcopy(source.cursor)
        if (failure := before.get("failed")) and failure["state"] == _state(path):
            report.unreadable[path] = failure["error"]
            return
        source.cursor.pop("failed", None)
        try:
            for session in self._sessions(source):
                self._store(session)
                stored += 1
        except NotHistory as kind:
            report.aside[str(kind)] += 1
        except Unreadable as error:
            report.unreadable[path] = str(error)
            if isinstance(error, UnknownLayout) and path.suffix == ".json":
                report.stray.add(path)
            report.files += bool(stored)  # What came before the damage is kept.
            if stored and path.suffix not in DATABASES and "excluded" not in source.cursor and (state := _state(path)):
                evidence.save_cursor(path, {**before, "failed": {"state": state, "error": str(error)}})
        except Exception as error:  # A bug. `cause_of` raises any other error again.
            report.unreadable[path] = cause_of(self._workspace.home, self._workspace.progress, error)
        else:
            report.files += 1
            report.damage += filter(None, [source.damage])
            if not source.cursor.pop("excluded", False):  # Lifting an exclusion must find the file unread.
                evidence.save_cursor(path, source.cursor)

    def _sessions(self, source: Source) -> Iterator[Session]:
        projects = self._workspace.projects
        try:
            yield from permitted(source, projects, self._tombstones)
        except UnknownLayout:
            if not (self._mapper and source.tool and source.opener) or projects.excludes(str(source.path)):
                raise
            source.mappings = [self._mapper.learn(source, source.tool)]
            yield from permitted(source, projects, self._tombstones)

    def _store(self, session: Session) -> None:
        evidence, projects = self._workspace.evidence, self._workspace.projects
        project = place_session(projects, session)
        known = evidence.session(session.key)
        if known and is_still_described(evidence, session):
            return
        session.turns = under_stored_ids(evidence, session)
        if known and session.path and session.agent != "git":  # A log shows only the current branch.
            session.turns = _revised(evidence, session)
        elif known:
            session.turns = _without_twins(evidence, session)
        session = self._speakers.attributed(session)
        if known and session.turns and session.turns[0].id.startswith(COPY):
            session.turns = _without_twins(evidence, session)  # Again, for prompts that are stored in parts.
        self._report.turns += evidence.add(session, project)
        self._report.sessions.add(session.key)


def _state(path: Path) -> str | None:
    """A large file that failed part of the way is not read again by every cycle, but when it or the program changes."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{__version__}:{status.st_size}:{status.st_mtime_ns}" if status.st_size > _LARGE_BYTES else None


def _revised(evidence: Evidence, document: Session) -> list[Turn]:
    """A document is all there each time, so a passage that is missing was taken back. One that returns is new."""
    gone, turns = evidence.retracted(), []
    for turn in document.turns:
        while turn.id in gone:
            turn = replace(turn, id=f"{turn.id}r")
        turns.append(turn)
    present = {turn.id for turn in turns}
    evidence.retract(document.key, [turn.id for turn in evidence.turns(document.key) if turn.id not in present])
    return turns


def _without_twins(evidence: Evidence, session: Session) -> list[Turn]:
    """Without the turns that another form of the same session has already brought."""
    if not session.turns:
        return []
    if session.turns[0].id.startswith(COPY):
        originals = [turn for turn in evidence.turns(session.key) if not turn.id.startswith(COPY)]
        twins = set(copy_ids(session.key, originals))
        names = zip(session.turns, copy_ids(session.key, session.turns), strict=True)
        return [turn for turn, name in names if (name if "~" in turn.id else turn.id) not in twins]
    pairs = zip(session.turns, copy_ids(session.key, session.turns), strict=True)
    return [turn for turn, twin in pairs if not evidence.stored_as(twin)]
