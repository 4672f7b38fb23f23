"""A look at the history on this machine, and at what was made of it, for `setup`. It stores and sends nothing."""

import contextlib
import heapq
import os
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import Unreadable
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER, Projects, project_name, scope_of
from core.standing import STANDING, standing
from core.tombstones import Tombstones
from core.types import Fact, Session
from core.vocabulary import INSTRUCTIONS
from engine.compile import capture
from engine.compile.refresh.sources import open_source, permitted
from engine.compile.rules.claims import claims_in
from engine.progress import Progress
from engine.recall.inject.ranking import score
from input.chunker import lines_of
from input.distill import live_turns

LOOKED_AT = 10  # Sessions, for the preview.


@dataclass
class Survey:
    project: str | None
    own: list[Path] = field(default_factory=list)  # Files that hold this project's sessions and no others.
    rest: list[Path] = field(default_factory=list)
    own_sessions: int = 0
    sessions: int = 0
    last: Session | None = None  # The latest that has something to show; one of this project's, if there is one.
    preview: list[str] = field(default_factory=list)  # What cue phrases find in it. No model may read it yet.

    def files(self, history: str) -> list[Path]:
        return {"none": [], "project": self.own, "all": self.own + self.rest}[history]


def survey(home: Home, cwd: str, progress: Progress) -> Survey:
    projects, tombstones = Projects(home), Tombstones(home.knowledge)
    found = Survey(projects.resolve(cwd))
    latest: list[tuple[bool, str, Session]] = []
    paths = _history(home)
    for done, path in enumerate(paths, 1):
        sessions = []
        with contextlib.suppress(Unreadable):  # The backfill names it.
            sessions = [each for each in permitted(open_source(home, path), projects, tombstones) if each.turns]
        here = [projects.resolve(session.cwd) == found.project for session in sessions]
        if sessions:
            (found.own if all(here) else found.rest).append(path)
            found.own_sessions += len(here) * all(here)
            found.sessions += len(here)
        latest += [
            (own, each.turns[-1].at or "", each) for own, each in zip(here, sessions, strict=True) if not each.path
        ]
        latest = heapq.nlargest(LOOKED_AT, latest, key=lambda entry: entry[:2])
        progress.step("Looking at your history", done, len(paths))
    shown = ((session, claims) for *_, session in latest if (claims := _claims(session)))
    found.last, found.preview = next(shown, (None, []))
    return found


def _history(home: Home) -> list[Path]:
    """Without the session that is running this, which is not over."""
    paths = {Path(entry.path).resolve() for entry in capture.history_files(home)}
    return sorted(path for path in paths if path.stem != os.environ.get("CLAUDE_CODE_SESSION_ID"))


def _claims(session: Session) -> list[str]:
    lines = [line for turn in live_turns(session) for line in lines_of(session.key, turn)]
    return list(dict.fromkeys(claim.text for claim in claims_in(lines)))


def standing_rules(home: Home, project: str | None) -> list[tuple[str, Fact]]:
    """Each with where it holds: this project's first, then those for all projects, then the others."""
    rules = [
        (note, fact)
        for note, fact in Knowledge(home.knowledge).facts()
        if fact.live and fact.kind in INSTRUCTIONS and standing(fact) == STANDING
    ]
    rules.sort(
        key=lambda pair: (pair[0].scope != scope_of(project), pair[0].scope != USER, -score(pair[1], None, False))
    )
    return [("all projects" if n.scope == USER else project_name(n.project or n.scope), fact) for n, fact in rules]
