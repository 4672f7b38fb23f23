"""Turns unread turns into atoms, with a model or with the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from adapters.model import Model, Task
from core.atoms import Fate
from core.errors import BadReply, TooLong
from core.files import Json
from core.notes.knowledge import Knowledge
from core.set_aside import SESSION, STEP, SetAside, sift
from core.text import count
from core.types import Atom
from engine.compile.models.gateway import Gateway
from engine.compile.models.tries import exhausted
from engine.compile.refresh.known import KnownFacts
from engine.compile.refresh.reading import atom_of, checked_atoms, extraction_task, require_claims
from engine.compile.refresh.unread import Span, Stretch, chunks_of, passage, runs_of
from engine.compile.rules.claims import claims_in, may_hold_claims
from engine.store.workspace import Workspace
from input.chunker import Chunk

MAX_HALVINGS = 2

Place = tuple[str, int]  # A session, and a turn's position in it.


@dataclass
class Extracted:
    atoms: list[Atom] = field(default_factory=list)
    rejected: int = 0
    failures: list[str] = field(default_factory=list)


def extract_by_rules(
    workspace: Workspace, stretches: list[Stretch], report: Extracted, aside: SetAside, store: bool = True
) -> None:
    atoms, read = [], []
    for done, stretch in enumerate(stretches, 1):
        with aside.guard(SESSION, stretch.session):
            claims = claims_in(passage(workspace.evidence, stretch, may_hold_claims))
            atoms += [atom_of(c.text, c.kind, c.receipts, stretch.project, c.general, "rules") for c in claims]
            read.append((stretch.session, stretch.start, stretch.stop))
        workspace.progress.step("Finding facts", done, len(stretches))
    report.atoms += atoms
    if store:
        workspace.atoms.add(atoms)
        workspace.atoms.mark_read(read, "rules")


class ModelExtraction:
    """Stores each chunk's atoms as its answer arrives, so an interrupted run resumes where it stopped."""

    def __init__(
        self,
        workspace: Workspace,
        gateway: Gateway,
        model: Model,
        report: Extracted,
        aside: SetAside,
        store: bool = True,
    ):
        self._workspace, self._gateway, self._model = workspace, gateway, model
        self._report, self._aside, self._store = report, aside, store
        self._known = KnownFacts(Knowledge(workspace.home.knowledge))
        self._open: Counter[Place] = Counter()  # How many of a turn's lines are still unanswered.
        self._silent: set[Place] = set()  # Turns with no line worth reading.

    def run(self, stretches: list[Stretch], first: str | None) -> None:
        passages = []
        for stretch in stretches:
            with self._aside.guard(SESSION, stretch.session):
                passages.append((stretch.project, passage(self._workspace.evidence, stretch)))
        chunks = chunks_of(passages, self._model.input_budget, first)
        self._open.update(place for chunk in chunks for place in _places(chunk))
        self._silent = {
            place for s in stretches for n in range(s.start, s.stop) if (place := (s.session, n)) not in self._open
        }
        self._ask(chunks, MAX_HALVINGS)
        self._mark(self._silent, "model")

    def _ask(self, chunks: list[Chunk], halvings: int) -> None:
        tasks = [self._task(chunk) for chunk in chunks]
        halves = []
        for index, answer in self._gateway.ask_all(self._model, tasks, require_claims, "Finding facts"):
            chunk = chunks[index]
            if isinstance(answer, TooLong) and halvings and len(chunk.lines) >= 8:
                halves += chunk.halves()
            elif isinstance(answer, BadReply):
                self._failed(chunk, answer)
            else:
                self._answered(chunk, answer)
        if halves:
            self._ask(halves, halvings - 1)

    def _task(self, chunk: Chunk) -> Task:
        """A small model is shown no known facts: it would copy them. Nor may a bug in picking them stop the reading."""
        known = []
        with self._aside.guard(STEP, "known facts"):
            known = [] if self._model.small else self._known.touched_by(chunk)
        return extraction_task(chunk, self._model.small, known)

    def _answered(self, chunk: Chunk, answer: Json) -> None:
        try:
            found = checked_atoms(chunk, answer, self._model.small, self._known)
        except Exception:
            found = self._sound_atoms(chunk, answer)
        self._report.atoms += [atom for atom, rejected in found if not rejected]
        self._report.rejected += sum(bool(rejected) for _, rejected in found)
        if self._store:
            # Fates first: after a crash, a rejected atom must not look pending.
            self._workspace.atoms.settle(Fate(atom.id, "rejected", why=why, by="code") for atom, why in found if why)
            self._workspace.atoms.add(atom for atom, _ in found)
        self._open.subtract(_places(chunk))
        sessions = {line.session for line in chunk.lines}
        silent = {place for place in self._silent if place[0] in sessions}
        self._silent -= silent
        self._mark({place for place in _places(chunk) if not self._open[place]} | silent, "model")

    def _sound_atoms(self, chunk: Chunk, answer: Json) -> list[tuple[Atom, str]]:
        """After a bug: sets aside the sessions whose lines or claims trip it, and checks the other claims."""

        def check(skipped: set[str], items: list[Json]) -> list[tuple[Atom, str]]:
            # Blanked and not left out, since the answer cites lines by their numbers.
            lines = [replace(line, end=line.start) if line.session in skipped else line for line in chunk.lines]
            return checked_atoms(replace(chunk, lines=lines), {"atoms": items}, self._model.small, self._known)

        sessions = sorted({line.session for line in chunk.lines})
        sound, unsound = sift(sessions, lambda part: check({*sessions} - {*part}, []))
        skipped = {*sessions} - {*sound}
        items, failed = sift(answer["atoms"], lambda part: check(skipped, part))
        for item, error in failed:
            cited = {chunk.lines[n - 1].session for n in item["lines"] if type(n) is int and 0 < n <= len(chunk.lines)}
            unsound += [(session, error) for session in cited or sessions]
        for session, error in unsound:
            self._aside.add(SESSION, session, error)
        return [(atom, why) for atom, why in check(skipped, items) if not (why and skipped)]

    def _failed(self, chunk: Chunk, error: BadReply) -> None:
        places = set(_places(chunk))
        sessions = {session for session, _ in places}
        firsts = {f"{session}#{min(n for key, n in places if key == session)}": session for session in sessions}
        parked = {firsts[key] for key in exhausted(self._workspace.home, list(firsts))} if self._store else set()
        self._mark({place for place in places if place[0] in parked}, "parked")
        outcome = "parked until `refresh --retry`" if parked else "still queued"
        self._report.failures.append(f"Part of {count(len(sessions), 'session')} is {outcome}: {error}.")

    def _mark(self, places: set[Place], by: str) -> None:
        if self._store:
            read = (place for place in places if not self._aside.holds(SESSION, place[0]))
            self._workspace.atoms.mark_read(spans_of(read), by)


def spans_of(places: Iterable[Place]) -> list[Span]:
    positions = defaultdict(list)
    for session, n in places:
        positions[session].append(n)
    return [(session, start, stop) for session in sorted(positions) for start, stop in runs_of(positions[session])]


def _places(chunk: Chunk) -> Iterator[Place]:
    return ((line.session, line.turn.n) for line in chunk.lines if not line.earlier)
