"""The compiling stages, on one open home. engine/cycle/stages.py puts them in order."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core import state_files
from core.atoms import Reads
from core.errors import MemError, Unavailable, Waiting
from core.evidence import SessionInfo
from core.files import read_cache, write_json
from core.runs import Operation
from core.types import Atom
from engine import health
from engine.compile.merge.compare import compare_marked
from engine.compile.merge.proposing import Merge, is_small_discard, pending_atoms
from engine.compile.models.choice import Choice, Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.models.usage import Tally
from engine.compile.refresh.extract import Extracted, ModelExtraction, extract_by_rules, spans_of
from engine.compile.refresh.ingest import Ingested, ingest_files, ingest_inbox
from engine.compile.refresh.mapping import Mapper
from engine.compile.refresh.unread import unread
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

    @contextlib.contextmanager
    def running(self, name: str) -> Iterator[Report]:
        """Records how the run ended, and holds its inputs still while it waits for `session` answers."""
        home, plan = self.workspace.home, self.workspace.home.file(state_files.TASK_PLAN)
        waiting = read_cache(plan)
        if waiting.get("command") == name:
            self._limits = waiting["turns"]
        try:
            yield self.report
        except Waiting:
            write_json(plan, {"command": name, "turns": {info.key: info.turns for info in self.sessions()}})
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
        self.extract(self.sessions(), self.workspace.atoms.reads())

    def merge(self, retry: bool = False) -> None:
        again: tuple[str, ...] = ("parked",) if retry else ()
        discards = any(map(is_small_discard, self.workspace.atoms.fates().values()))
        if discards and (model := self._chooser.choose("merge").model) and not model.small:
            again += ("small",)
        atoms = pending_atoms(self.workspace, again)
        promote = self.workspace.home.config["merge.autoPromote"]
        self.finish("merge", self.propose(atoms, promote), promote)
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

    def sessions(self) -> list[SessionInfo]:
        sessions, limits = self.workspace.evidence.sessions(), self._limits
        return sessions if limits is None else [replace(s, turns=min(s.turns, limits.get(s.key, 0))) for s in sessions]

    def choose(self, phase: str) -> Choice:
        if phase not in self.report.backends:
            choice = self.report.backends[phase] = self._chooser.choose(phase)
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
                ModelExtraction(workspace, self._gateway, choice.model, report, store).run(stretches, first)
            elif choice.backend:
                extract_by_rules(workspace, unseen, report, store)
            elif not unseen:
                self.report.queued = ""  # The rules have read it all. A model would do better, but nothing is stuck.
        except Unavailable as error:
            report.failures.append(str(error))

    def propose(self, atoms: list[Atom], promote: bool, removals: Sequence[Operation] = ()) -> list[Operation]:
        workspace = self.workspace
        knowledge = workspace.reconcile_notes() if promote or removals else knowledge_with_staged(workspace)
        idle = Choice("rules", "there is nothing to merge")
        merge = self.choose("merge") if atoms else idle
        route = self.choose("route") if atoms and merge.model else idle
        return Merge(workspace, self._gateway, route, merge, self.report.merged).propose(
            atoms, knowledge, list(removals)
        )

    def finish(self, kind: str, operations: list[Operation], promote: bool) -> None:
        if not operations:
            return
        run = self.workspace.runs.new(kind, operations)
        if promote:
            promote_run(self.workspace, run, self.report.merged, guarded=True)
        else:
            stage(self.workspace, run, self.report.merged)
