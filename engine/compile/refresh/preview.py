"""What files hold, each session once, with nothing stored."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from adapters.sources import learned_templates, open_source, permitted
from core.agents import is_saved_twice
from core.errors import Unreadable
from core.home import Home
from core.projects import Projects
from core.tombstones import Tombstones
from core.types import Session
from engine.progress import Progress
from input.source import NotHistory
from input.speech.attribution import attributed, without_template
from input.speech.templates import Templates


class Preview:
    """After `sessions` has run, the fields say what became of the files."""

    def __init__(self, home: Home, projects: Projects, progress: Progress) -> None:
        self._home, self._projects, self._progress = home, projects, progress
        self._tombstones = Tombstones(home.knowledge)
        self._templates = learned_templates(home) or Templates()
        self._held: dict[str, Session] = {}  # These come last, since a later file can add to them or change them.
        self.shown: dict[str, Sequence[int]] = {}
        self.aside: Counter[str] = Counter()
        self.unreadable = self.quiet = 0

    def sessions(self, files: list[Path]) -> Iterator[Session]:
        for session in (session for path in files for session in self._in_file(path)):
            may_change = any(turn.id in self._templates.sightings for turn in session.turns)
            if may_change or (len(files) > 1 and is_saved_twice(session.agent)):
                self._held[session.key] = _joined(self._held.get(session.key), session)
            else:
                yield session
        yield from self._held.values()

    def _attributed(self, session: Session) -> Session:
        session, earlier = attributed(session, self._templates)
        for sighting in earlier:
            if held := self._held.get(sighting.session):
                held.turns = [
                    part
                    for turn in held.turns
                    for part in (without_template(turn, self._templates, True) if turn.id == sighting.turn else [turn])
                ]
        return session

    def _in_file(self, path: Path) -> Iterator[Session]:
        before, source = len(self.shown), open_source(self._home, path)
        try:
            sessions = map(self._attributed, permitted(source, self._projects, self._tombstones))
            yield from filter(None, (_unseen(session, self.shown) for session in sessions))
            self.quiet += len(self.shown) == before
            if source.damage:
                self._progress.say(source.damage)
        except NotHistory as kind:
            self.aside[str(kind)] += 1
        except Unreadable as error:
            self.unreadable += 1
            self._progress.say(f"Skipped {path}: {error}.")


def _unseen(session: Session, shown: dict[str, Sequence[int]]) -> Session | None:
    """Of a session that an earlier file held too, only what that one lacked. Packed hashes keep memory flat."""
    earlier = shown.get(session.key)
    marks = [hash((turn.role, " ".join(turn.text.split()))) for turn in session.turns]
    known = set(earlier or ())
    turns = [turn for turn, mark in zip(session.turns, marks, strict=True) if mark not in known]
    if not (turns or (session.path and earlier is None)):
        return None
    shown[session.key] = array("q", known.union(marks))
    return replace(session, turns=turns)


def _joined(first: Session | None, second: Session) -> Session:
    return replace(first, turns=first.turns + second.turns, cwd=first.cwd or second.cwd) if first else second
