"""A look at the history on this machine, and at what was made of it, for a first run. It stores and sends nothing."""

import heapq
import os
from dataclasses import dataclass, replace
from pathlib import Path

from adapters.history import history_files
from core.home import Home
from core.locate import CODE
from core.notes.knowledge import Knowledge
from core.projects import USER, Projects, is_folder, project_name, scope_of
from core.standing import STANDING, standing
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine.compile.estimate import History, Sighting, look_at
from engine.compile.rules.claims import claims_in
from engine.progress import Progress
from engine.recall.inject.ranking import score
from input.distill import find_files

LOOKED_AT = 10  # Sessions, for the preview.


@dataclass(frozen=True)
class Survey:
    files: list[Path]
    history: History
    project: str | None  # That of the folder we were started in.
    first: str | None  # The one to compile first.

    def chosen(self, which: str) -> History:
        """`which` is as for `setup --history`. A file is stored whole, so "project" leaves out one that has others."""
        if which != "project":
            return self.history if which == "all" else History()
        others = {each.file for each in self.history.sessions if each.project != self.project}
        own = [each for each in self.history.sessions if each.file not in others]
        return replace(self.history, sessions=own, files=len({each.file for each in own}), unreadable=0)

    def count(self, which: str) -> int:
        return len({each.key for each in self.chosen(which).sessions})

    def preview(self) -> tuple[Sighting | None, list[str]]:
        """The latest session in which cue phrases find something, and what. No model may read it yet."""
        spoken = (each for each in self.history.sessions if each.at and each.lines)
        for session in heapq.nlargest(LOOKED_AT, spoken, key=lambda each: (each.project == self.first, each.at)):
            if claims := list(dict.fromkeys(claim.text for claim in claims_in(session.lines))):
                return session, claims
        return None, []


def history_on_this_machine(home: Home) -> list[Path]:
    return find_files(sorted(Path(entry.path) for entry in history_files(home)))


def survey(home: Home, cwd: str, progress: Progress) -> Survey:
    running = os.environ.get("CLAUDE_CODE_SESSION_ID")  # That session is not over.
    files = [path for path in history_on_this_machine(home) if path.stem != running]
    history, projects = look_at(home, files, progress), Projects(home)
    project = projects.resolve(cwd)
    return Survey(files, history, project, _first(history, project, projects.resolve(CODE)))


def _first(history: History, here: str | None, ours: str | None) -> str | None:
    """People start in this program's clone, or in no project at all. Then it is the one that they worked on last."""
    theirs = [each for each in history.sessions if each.project not in (None, ours)]
    if not theirs or any(each.project == here for each in theirs):
        return here
    gone = {name for name in {each.project for each in theirs} if name and is_folder(name) and not os.path.isdir(name)}
    return max(theirs, key=lambda each: (each.project not in gone, each.at)).project


def standing_rules(home: Home, project: str | None) -> list[tuple[str, Fact]]:
    """Each with where it holds: this project's first, then those for all projects, then the others."""
    rules = [
        (note, fact)
        for note, fact in Knowledge(home.knowledge).facts()
        if fact.live and fact.kind in INSTRUCTIONS and standing(fact) == STANDING
    ]
    rules.sort(key=lambda pair: (pair[0].scope != scope_of(project), pair[0].scope != USER, -score(pair[1], None)))
    return [("all projects" if n.scope == USER else project_name(n.project or n.scope), fact) for n, fact in rules]
