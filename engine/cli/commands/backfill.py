"""The commands that run the pipeline: refresh, merge, cycle, backfill, adopt and recompile."""

import contextlib
import math
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.errors import MemError
from core.home import Home
from core.settings import BACKENDS
from core.text import count
from engine import health
from engine.cli.output import Console, complain, confirm, emit, has_terminal, say
from engine.cli.summary import summarise
from engine.compile import capture
from engine.compile import recompile as deep_clean
from engine.compile.estimate import Estimate, estimate
from engine.compile.merge.stage import promote_run
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline, Report
from engine.compile.refresh.ingest import ingest_inbox
from engine.connect.integrations import refresh_files
from engine.cycle.background import in_background
from engine.exchange.sync.run import auto_sync
from engine.recall.hooks.rebuild import changing, prebuild
from engine.recall.search.index import with_index
from engine.store.workspace import open_workspace
from input.distill import find_files


def model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--backend", choices=BACKENDS, help="the backend for every phase")
    parser.add_argument("--yes", action="store_true", help="count as attended, and ask nothing; the daily cap stays")
    parser.add_argument("--max-calls", type=int, metavar="N", help="allow this many calls in place of the daily cap")
    parser.add_argument(
        "--fallback", choices=("rules", "session"), default="rules", help="what auto takes when it finds no model"
    )


def _stage_arguments(parser: ArgumentParser) -> None:
    model_arguments(parser)
    parser.add_argument("--retry", action="store_true", help="try parked work again")


refresh_arguments = merge_arguments = _stage_arguments


def cycle_arguments(parser: ArgumentParser) -> None:
    _stage_arguments(parser)
    parser.add_argument("--background", action="store_true", help="as hooks and schedules do: time-limited, into a log")


def refresh(home: Home, args: Namespace) -> int:
    with running(home, args, "refresh") as pipeline:
        pipeline.refresh(args.retry)
    return summarise(home, pipeline.report, args.json)


def merge(home: Home, args: Namespace) -> int:
    with running(home, args, "merge") as pipeline:
        pipeline.merge(args.retry)
    return summarise(home, pipeline.report, args.json)


def cycle(home: Home, args: Namespace) -> int:
    return in_background(home, lambda deadline: _cycle(home, args, deadline)) if args.background else _cycle(home, args)


def _cycle(home: Home, args: Namespace, deadline: float = math.inf) -> int:
    if capture.capture(home).baseline:
        complain("This first run noted a baseline. Changes are read from now on; `backfill` reads the past.")
    insists = args.yes or has_terminal() or args.retry or args.backend or args.max_calls is not None
    if not insists and (why := health.resting(home)):
        # Distilling needs no model, and saves a conversation from the client's purge.
        with _publishing(home), open_workspace(home, Console()) as workspace:
            report = Report(ingested=ingest_inbox(workspace), queued=why)
    else:
        behind = health.stopped_at_limit(home)
        with running(home, args, "cycle", deadline=deadline) as pipeline:
            report = pipeline.report
            if behind:  # Or a long queue would spend each day's calls on extraction, and no fact would reach a note.
                pipeline.merge(args.retry)
            pipeline.refresh(args.retry)
            if not report.merged.failures:
                pipeline.merge(args.retry)
    code = summarise(home, report, args.json)
    if home.config["sync.auto"]:
        with _publishing(home):
            code = max(code, int(not auto_sync(home, Console())))
    with_index(home, lambda _: None)  # So that no search pays for indexing.
    return code


def recompile_arguments(parser: ArgumentParser) -> None:
    model_arguments(parser)
    parser.add_argument("--adopt", action="store_true", help="promote the run at once")


def recompile(home: Home, args: Namespace) -> int:
    with running(home, args, "recompile", never_queue=True) as pipeline:
        deep_clean.recompile(pipeline, args.adopt)
    return summarise(home, pipeline.report, args.json)


def backfill_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: all history on this machine")
    recompile_arguments(parser)
    parser.add_argument("--dry-run", action="store_true", help="estimate sessions, calls and tokens, and store nothing")


def backfill(home: Home, args: Namespace) -> int:
    found = (Path(entry.path) for entry in capture.history_files(home))
    files = find_files([path.expanduser() for path in args.paths] or sorted(found))
    if not files:
        return _no_history(home, args)
    if args.dry_run:
        return _dry_run(home, args, files)
    if has_terminal() and not args.yes and args.max_calls is None and not _agreed(home, args, files):
        return 0
    if not args.paths and not (home.state / "captured.json").exists():
        capture.capture(home)  # Whatever changes after this backfill is the next cycle's to read.
    with running(home, args, f"backfill {args.paths}", never_queue=True) as pipeline:
        pipeline.backfill(files, args.adopt)
    code = summarise(home, pipeline.report, args.json)
    return 1 if args.paths and not pipeline.report.ingested.files else code


def adopt_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", type=int, metavar="RUN", help="default: every staged run, oldest first")
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; adopt asks nothing")


def adopt(home: Home, args: Namespace) -> int:
    with _publishing(home), open_workspace(home, Console()) as workspace:
        staged = {run.id: run for run in workspace.runs.staged()}
        if unknown := [run_id for run_id in args.runs if run_id not in staged]:
            raise MemError(f"Run {unknown[0]} is not staged. Staged runs: {', '.join(map(str, staged)) or 'none'}.")
        for run_id in sorted(set(args.runs or staged)):
            report = Report()
            promote_run(workspace, staged[run_id], report.merged)
            summarise(home, report, args.json)
    if not staged and not args.json:
        say("Nothing is staged.")
    return 0


def chooser_for(home: Home, args: Namespace, never_queue: bool = False) -> Chooser:
    fallback, background = getattr(args, "fallback", "rules"), getattr(args, "background", False)
    return Chooser(home, args.backend, args.yes or has_terminal(), never_queue, fallback, background)


@contextlib.contextmanager
def _publishing(home: Home) -> Iterator[None]:
    """However a run ends, what agents are handed follows the notes."""
    with changing(home):
        try:
            yield
        finally:
            with contextlib.suppress(MemError):  # The run itself reports a home that cannot be read.
                for problem in refresh_files(home):
                    complain(problem)


class _Prebuilding(Pipeline):
    """A model can take minutes, and the next session should not wait that long to hear how the last one ended."""

    def extract(self, *args: Any, **options: Any) -> None:
        prebuild(self.workspace.home)
        super().extract(*args, **options)


@contextlib.contextmanager
def running(
    home: Home, args: Namespace, name: str, never_queue: bool = False, deadline: float = math.inf
) -> Iterator[Pipeline]:
    console = Console()
    for warning in home.config.warnings:
        console.warn(warning)
    with _publishing(home), open_workspace(home, console) as workspace:
        gateway = Gateway(home, console, args.max_calls, deadline)
        pipeline = _Prebuilding(workspace, chooser_for(home, args, never_queue), gateway, os.getcwd())
        with pipeline.running(f"{name} {args.backend}"):
            yield pipeline
        if gateway.limit:
            health.record_limit(home, str(gateway.limit), gateway.limit.until)


def _no_history(home: Home, args: Namespace) -> int:
    looked = [str(path) for path in args.paths] or list(dict.fromkeys(str(top) for top, _ in capture.places(home)))
    if args.json:
        emit({"files": 0, "sessions": 0, "looked_in": looked})
    else:
        say("No history was found. Looked in:\n" + "\n".join(f"  {place}" for place in looked))
        say(f"Name a file or folder to read, or see it work on a sample: {home.command} demo")
    return 0


def _dry_run(home: Home, args: Namespace, files: list[Path]) -> int:
    choice = chooser_for(home, args, never_queue=True).choose("extract")
    found = estimate(home, files, choice.model, Console())
    if args.json:
        with_model = {"model_calls": found.calls, "model_tokens": found.tokens}
        emit(
            {
                **asdict(found),
                **({} if choice.model else {"calls": 0, "tokens": 0}),
                **with_model,
                "backend": choice.backend,
            }
        )
    else:
        say(f"{count(found.sessions, 'session')} in {count(found.projects, 'project')}, {found.turns:,} new turns.")
        say(
            f"{choice.label}: {cost(found)}." if choice.model else f"rules: no calls. A model would take {cost(found)}."
        )
    return 0


def _agreed(home: Home, args: Namespace, files: list[Path]) -> bool:
    """Before text leaves the machine, show the estimate. Agreeing to it lifts the daily cap for this run."""
    chooser = chooser_for(home, args, never_queue=True)
    models = [chooser.choose(phase).model for phase in ("extract", "merge")]
    remote = next((model for model in models if model and model.remote), None)
    found = remote and estimate(home, files, models[0], Console())
    if not (remote and found and found.sessions):
        return True
    args.max_calls = calls_to_allow(found)
    question = (
        f"Send {count(found.sessions, 'session')} to {remote.backend}: {cost(found)}, at most {args.max_calls} calls?"
    )
    return confirm(question)


def calls_to_allow(found: Estimate) -> int:
    return found.calls * 3 // 2 + 2


def cost(found: Estimate) -> str:
    return f"about {count(found.calls, 'call')} and {count(found.tokens, 'token')}"
