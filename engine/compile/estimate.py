"""What is in a history, and what a backfill of it would cost, worked out without storing or sending anything."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from adapters.model import LARGE_INPUT, Model
from adapters.sources import open_source, permitted
from core.atoms import Atoms
from core.errors import Unreadable
from core.evidence import Evidence, SessionInfo
from core.home import Home
from core.projects import Projects
from core.text import count
from core.tombstones import Tombstones
from core.types import Session
from engine.compile.models.gateway import BYTES_PER_TOKEN
from engine.compile.refresh.reading import extraction_task
from engine.compile.refresh.unread import chunks_of
from engine.progress import Progress
from engine.store.projects.joining import projects_if_read
from input.chunker import Line, lines_of
from input.distill import live_turns
from input.source import NotHistory

MERGE_SHARE = 0.7  # Routing and merging add about this much to the calls and tokens of extraction.


class Sighting(NamedTuple):
    """A session as one file has it."""

    key: str
    file: Path
    at: str  # When it last spoke. Empty for a document.
    turns: int  # Those that no model has read,
    lines: list[Line]  # and their text.
    project: str | None = None


@dataclass
class History:
    sessions: list[Sighting] = field(default_factory=list)
    files: int = 0
    unreadable: int = 0


@dataclass(frozen=True)
class Estimate:
    files: int
    unreadable: int
    sessions: int
    projects: int
    turns: int
    calls: int
    tokens: int


def look_at(home: Home, paths: list[Path], progress: Progress) -> History:
    history, projects, read = History(), Projects(home), Atoms(home).reads()["model"]
    folders: list[SessionInfo] = []
    seen: set[str] = set()
    with Evidence(home) as evidence:
        for path, session in _sessions(home, paths, projects, history, progress):
            fresh = (turn for turn in live_turns(session) if turn.id not in seen)
            placed = ((turn, evidence.locate(evidence.stored_as(turn.id) or "")) for turn in fresh)
            turns = [turn for turn, place in placed if not place or place[1] not in read.get(place[0], ())]
            seen.update(turn.id for turn in turns)
            lines = [line for turn in turns for line in lines_of(session.key, turn)]
            at = "" if session.path else session.turns[-1].at or ""
            history.sessions.append(Sighting(session.key, path, at, len(turns), lines))
            folders.append(_whereabouts(session))
    names = projects_if_read(projects, folders)
    history.sessions = [each._replace(project=name) for each, name in zip(history.sessions, names, strict=True)]
    return history


def _whereabouts(session: Session) -> SessionInfo:
    where = SessionInfo(session.key, cwd=session.cwd, branch=session.branch, remote=session.remote)
    return replace(
        where, commit=session.commit, files=session.files, first=session.turns[0].at, last=session.turns[-1].at
    )


def _sessions(
    home: Home, paths: list[Path], projects: Projects, counted: History, progress: Progress
) -> Iterator[tuple[Path, Session]]:
    """What comes before any damage in a file is read too."""
    tombstones = Tombstones(home.knowledge)
    for done, path in enumerate(paths, 1):
        try:
            yield from ((path, each) for each in permitted(open_source(home, path), projects, tombstones) if each.turns)
            counted.files += 1
        except NotHistory:
            pass
        except Unreadable as error:
            counted.unreadable += 1
            progress.warn(f"Skipped {path}: {error}.")
        progress.step("Looking at your history", done, len(paths))


def estimate(history: History, model: Model | None) -> Estimate:
    """Counts only turns that no model has read. With no model given, the figures are those of a strong one."""
    unread = [each for each in history.sessions if each.turns]
    chunks = chunks_of(((s.project, s.lines) for s in unread), model.input_budget if model else LARGE_INPUT, None)
    size = sum(extraction_task(chunk, bool(model and model.small)).size for chunk in chunks)
    scopes = len({each.project for each in unread})
    calls = len(chunks) + max(math.ceil(len(chunks) * MERGE_SHARE), scopes + bool(scopes))
    tokens = int(size * (1 + MERGE_SHARE) / BYTES_PER_TOKEN)
    sessions, turns = len({each.key for each in unread}), sum(each.turns for each in unread)
    return Estimate(history.files, history.unreadable, sessions, scopes, turns, calls, tokens)


def calls_to_allow(found: Estimate) -> int:
    return found.calls * 3 // 2 + 2


def cost(found: Estimate) -> str:
    tokens = round(found.tokens, 2 - len(str(found.tokens)))  # More than two digits would feign precision.
    return f"about {count(found.calls, 'call')} and {count(tokens, 'token')}"
