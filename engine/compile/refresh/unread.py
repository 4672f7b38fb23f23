"""Which turns a backend has yet to read, as chunks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from core.atoms import Reads
from core.evidence import Evidence, SessionInfo
from core.images import is_image
from core.projects import Projects
from core.types import Turn
from input.chunker import Chunk, Line, context_lines, lines_of, pack

Span = tuple[str, int, int]  # A session, and turn positions from one up to another.


@dataclass(frozen=True)
class Stretch:
    """Consecutive unread turns of one session."""

    session: str
    project: str | None
    start: int
    stop: int


def unread(sessions: Iterable[SessionInfo], projects: Projects, reads: Reads, by: str) -> list[Stretch]:
    """A model reads again what only the rules have read; the rules read nothing that a model has.

    An image's description is a model's words, and no receipt for any fact.
    """
    stretches = []
    for info in sessions:
        done = reads["model"].get(info.key, set()) | reads["rules" if by == "rules" else "parked"].get(info.key, set())
        if len(done) < info.turns and not (projects.excludes_session(info) or is_image(info.path)):
            project = projects.of(info)
            positions = (n for n in range(info.turns) if n not in done)
            stretches += [Stretch(info.key, project, start, stop) for start, stop in runs_of(positions)]
    return stretches


def runs_of(positions: Iterable[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sorted(positions)), key=lambda pair: pair[1] - pair[0]):
        numbers = [n for _, n in run]
        yield numbers[0], numbers[-1] + 1


def passage(evidence: Evidence, stretch: Stretch, wanted: Callable[[Turn], bool] | None = None) -> list[Line]:
    key = stretch.session
    turns = filter(wanted, evidence.turns(key, stretch.start, stretch.stop))
    fresh = [line for turn in turns for line in lines_of(key, turn)]
    if not fresh or not stretch.start:
        return fresh
    return context_lines(key, evidence.turns(key, max(stretch.start - 2, 0), stretch.start)) + fresh


def chunks_of(passages: Iterable[tuple[str | None, list[Line]]], budget: int, first: str | None) -> list[Chunk]:
    """Projects never share a chunk. `first` goes first, so that a run which is cut short has done what matters."""
    by_project: dict[str | None, list[list[Line]]] = defaultdict(list)
    for project, lines in passages:
        by_project[project].append(lines)
    order = sorted(by_project, key=lambda project: (project != first, project or ""))
    return [chunk for project in order for chunk in pack(project, by_project[project], budget)]
