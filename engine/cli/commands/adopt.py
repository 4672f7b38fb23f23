"""adopt: promote staged runs."""

from argparse import ArgumentParser, Namespace

from core.errors import MemError
from core.home import Home
from engine.cli.output import Console, say
from engine.cli.summary import summarise
from engine.compile.pipeline import Report
from engine.cycle.publish import changing
from engine.store.staging import promote_run


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", type=int, metavar="RUN", help="default: every staged run, oldest first")
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; adopt asks nothing")


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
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
