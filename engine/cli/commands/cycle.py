"""cycle: capture, refresh and merge."""

import math
from argparse import ArgumentParser, Namespace

from core.home import Home
from engine import health
from engine.cli.arguments import stage_arguments
from engine.cli.output import Console, complain, has_terminal
from engine.cli.summary import summarise
from engine.compile import capture
from engine.compile.pipeline import Report
from engine.compile.refresh.ingest import ingest_inbox
from engine.cycle.background import in_background
from engine.cycle.publish import publishing
from engine.cycle.running import running
from engine.exchange.sync.run import auto_sync
from engine.recall.search.opening import with_index
from engine.store.opening import open_workspace


def arguments(parser: ArgumentParser) -> None:
    stage_arguments(parser)
    parser.add_argument("--background", action="store_true", help="as hooks and schedules do: time-limited, into a log")


def run(home: Home, args: Namespace) -> int:
    return in_background(home, lambda deadline: _cycle(home, args, deadline)) if args.background else _cycle(home, args)


def _cycle(home: Home, args: Namespace, deadline: float = math.inf) -> int:
    if capture.capture(home).baseline:
        complain("This first run noted a baseline. Changes are read from now on; `backfill` reads the past.")
    insists = args.yes or has_terminal() or args.retry or args.backend or args.max_calls is not None
    if not insists and (why := health.resting(home)):
        # Distilling needs no model, and saves a conversation from the client's purge.
        with publishing(home), open_workspace(home, Console()) as workspace:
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
        with publishing(home):
            code = max(code, int(not auto_sync(home, Console())))
    with_index(home, lambda _: None)  # So that no search pays for indexing.
    return code
