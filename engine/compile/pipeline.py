"""The compiling stages, on one open home. engine/cycle/stages.py puts them in order."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from core import state_files
from core.atoms import Reads
from core.errors import MemError, Unavailable, Waiting
from core.evidence import SessionInfo
from core.files import read_cache, write_json
from core.projects.off_limits import OffLimits
from core.runs import Operation
from core.set_aside import CLAIM, SESSION, STEP, describe_bug
from core.text import count
from core.types import Atom
from engine import health
from engine.compile.merge.compare import compare_marked
from engine.compile.merge.grown_notes import has_a_call_to_spare, tidy_grown_notes
from engine.compile.merge.proposing import Merge, is_small_discard, pending_atoms
from engine.compile.merge.sifting import Sifter
from engine.compile.models.choice import Choice, Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.models.usage import Tally
from engine.compile.refresh.extract import Extracted, ModelExtraction, extract_by_rules, spans_of
from engine.compile.refresh.images import Describer, undescribed
from engine.compile.refresh.ingest import Ingested, ingest_files, ingest_inbox
from engine.compile.refresh.mapping import Mapper
from engine.compile.refresh.unread import unread
from engine.store.bugs import setting_aside
from engine.store.staging import RunReport, knowledge_with_staged, promote_run, stage
from engine.store.workspace import Workspace


@dataclass
class Report:
    ingested: Ingested = field(default_factory=Ingested)
    extracted: Extracted = field(default_factory=Extracted)
    merged: RunReport = field(default_factory=RunReport)
    tally: Tally = field(default_factory=Tally)
    backends: dict[str, Choice] = field(default_factory=dict)
    queued: str = ""  # Why work was left for later, when nothing failed.

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(self.extracted.failures + self.merged.failures))


class Pipeline:
    def __init__(
        self,
        workspace: Workspace,
        chooser: Chooser,
        gateway: Gateway,
        cwd: str | None = None,
        before_extracting: Callable[[], None] = lambda: None,
    ) -> None:
        self.workspace, self._chooser, self._gateway = workspace, chooser, gateway
        self.report = Report(tally=gateway.tally)
        self._cwd, self._before_extracting = cwd, before_extracting
        self._mapper = Mapper(workspace.home, gateway, lambda: self.choose("extract").model)
        self._limits: dict[str, int] | None = None
        self._aside = setting_aside(workspace.home, workspace.progress)

    @contextlib.contextmanager
    def running(self, name: str) -> Iterator[Report]:
        """Records how the run ended, and holds its inputs still while it waits for `session` answers."""
        home, plan = self.workspace.home, self.workspace.home.file(state_files.TASK_PLAN)
        waiting = read_cache(plan)
        if waiting.get("command") == name:
            self._limits = waiting["turns"]
            self.report.tally.resume(waiting.get("spent"))
        try:
            yield self.report
        except Waiting:
            turns = {info.key: info.turns for info in self.sessions()}
            write_json(plan, {"command": name, "turns": turns, "spent": self.report.tally.spent()})
            raise
        except MemError as error:
            health.record_trouble(home, str(error))
            raise
        if self._limits is not None:
            plan.unlink(missing_ok=True)
        if self.report.failures or self.report.queued:
            health.record_trouble(home, (self.report.failures or [self.report.queued])[-1], not self.report.failures)
        else:
            health.record_success(home)

    def refresh(self, retry: bool = False) -> None:
        self.report.ingested = ingest_inbox(self.workspace, self._mapper)
        if retry:
            parked = self.workspace.atoms.reads()["parked"]
            self.workspace.atoms.mark_read(spans_of((key, n) for key in parked for n in parked[key]), "unparked")
            self._aside.release(SESSION)
        sessions = [info for info in self.sessions() if not self._aside.holds(SESSION, info.key)]
        self.extract(sessions, self.workspace.atoms.reads())

    def merge(self, retry: bool = False) -> None:
        again: tuple[str, ...] = ("parked",) if retry else ()
        discards = any(map(is_small_discard, self.workspace.atoms.fates().values()))
        if discards and (model := self._chooser.choose("merge").model) and not model.small:
            again += ("small",)
        for kind in (CLAIM, STEP) if retry else ():
            self._aside.release(kind)
        atoms = [atom for atom in pending_atoms(self.workspace, again) if not self._aside.holds(CLAIM, atom.id)]
        excluded = OffLimits(self.workspace.home, self.workspace.projects).sessions
        atoms = [atom for atom in atoms if atom.receipts[0].session not in excluded]
        promote = self.workspace.home.config["merge.autoPromote"]
        self.finish("merge", self.propose(atoms, promote), promote)
        with self._aside.guard(STEP, "compare"):
            compare_marked(self.workspace, self._gateway, self.choose, self.report)

    def backfill(self, paths: list[Path], adopt: bool, only: set[str] | None = None) -> None:
        """`only` has the keys of the sessions to compile now, if not all that the files hold."""
        self.workspace.reconcile_notes()  # Anything wrong with the notes shows before a model is paid.
        self.report.ingested = ingest_files(self.workspace, paths, self._mapper)
        keys = self.report.ingested.sessions if only is None else self.report.ingested.sessions & only
        self.extract(
            [info for info in self.sessions() if info.key in keys], {**self.workspace.atoms.reads(), "parked": {}}
        )
        for run in self.workspace.runs.staged() if adopt else ():  # An earlier backfill of this history may wait.
            if run.kind == "backfill" and keys & {op.fact.receipts[0].session for op in run.operations if op.fact}:
                promote_run(self.workspace, run, self.report.merged, guarded=True)
        atoms = [atom for atom in pending_atoms(self.workspace, ("parked",)) if atom.receipts[0].session in keys]
        self.finish("backfill", self.propose(atoms, adopt), adopt)
        if adopt:
            self.tidy()

    def tidy(self) -> None:
        """It can always wait, so a model that is away or a cap that is reached is no failure."""
        if self.report.failures or self.report.queued or not has_a_call_to_spare(self.report.tally):
            return
        limit = self._gateway.limit
        with self._aside.guard(STEP, "tidy"), contextlib.suppress(Unavailable):
            model = self._chooser.ready("merge").model
            if model and not model.small and (run := tidy_grown_notes(self.workspace, self._gateway, model).run):
                state = "`undo` takes it back" if run.status == "promoted" else "It waits for `review`"
                self.workspace.progress.say(f"Run {run.id} tidies {count(len(run.operations), 'fact')}. {state}.")
        self._gateway.limit = limit

    def describe_images(self, retry: bool = False) -> None:
        """It comes last, so that images take only the calls that conversations leave."""
        workspace, limit = self.workspace, self._gateway.limit
        with self._aside.guard(STEP, "images"):
            if not self.report.failures and (waiting := undescribed(workspace, retry)):
                Describer(workspace, self._chooser, self._gateway).run(waiting)
                workspace.reconcile_notes()  # It writes the index.
        self._gateway.limit = limit

    def sessions(self) -> list[SessionInfo]:
        sessions, limits = self.workspace.evidence.sessions(), self._limits
        return sessions if limits is None else [replace(s, turns=min(s.turns, limits.get(s.key, 0))) for s in sessions]

    def choose(self, phase: str) -> Choice:
        if phase not in self.report.backends:
            choice = self.report.backends[phase] = self._chooser.ready(phase)
            if not choice.backend:
                self.report.queued = choice.why
            elif phase != "route":
                self.workspace.progress.say(f"{phase.capitalize()}: {choice.label} ({choice.why}).")
        return self.report.backends[phase]

    def extract(self, sessions: list[SessionInfo], reads: Reads, store: bool = True) -> None:
        self._before_extracting()
        workspace, report = self.workspace, self.report.extracted
        stretches = unread(sessions, workspace.projects, reads, "model")
        unseen = unread(sessions, workspace.projects, reads, "rules")
        if not (stretches or unseen):
            return
        try:
            choice = self.choose("extract")
            if choice.model:
                first = workspace.projects.resolve(self._cwd)
                extraction = ModelExtraction(workspace, self._gateway, choice.model, report, self._aside, store)
                extraction.run(stretches, first)
            elif choice.backend:
                extract_by_rules(workspace, unseen, report, self._aside, store)
            elif not unseen:
                self.report.queued = ""  # The rules have read it all. A model would do better, but nothing is stuck.
        except Unavailable as error:
            report.failures.append(str(error))
        if not store and any(self._aside.holds(SESSION, stretch.session) for stretch in stretches):
            report.failures.append("A session was set aside, and its facts would be lost. `status` names it.")

    def propose(self, atoms: list[Atom], promote: bool, removals: Sequence[Operation] = ()) -> list[Operation]:
        workspace = self.workspace
        sifter = self._sifter(staged_too=not (promote or removals))
        idle = Choice("rules", "there is nothing to merge")
        merge = self.choose("merge") if atoms else idle
        route = self.choose("route") if atoms and merge.model else idle
        return Merge(workspace, self._gateway, route, merge, self.report.merged, sifter).propose(atoms, list(removals))

    def finish(self, kind: str, operations: list[Operation], promote: bool) -> None:
        try:
            self._record(kind, operations, promote)
        except Exception as error:
            describe_bug(error)
            self.report.merged.run = None
            sound = self._sifter(staged_too=not promote).operations(operations, [])
            if len(sound) == len(operations):
                raise
            # A fact may not go before what replaces it is there. The next merge proposes that again.
            self._record(kind, [operation for operation in sound if operation.op != "remove"], promote)

    def _sifter(self, staged_too: bool) -> Sifter:
        workspace = self.workspace
        read = partial(knowledge_with_staged, workspace) if staged_too else workspace.reconcile_notes
        return Sifter(self._aside, read, workspace.home.config["merge.newNoteThreshold"])

    def _record(self, kind: str, operations: list[Operation], promote: bool) -> None:
        if not operations:
            return
        run = self.workspace.runs.new(kind, operations)
        if promote:
            promote_run(self.workspace, run, self.report.merged, guarded=True)
        else:
            stage(self.workspace, run, self.report.merged)
