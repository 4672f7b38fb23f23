"""log: the runs that changed the notes."""

from argparse import ArgumentParser, Namespace
from itertools import islice

from core.home import Home
from core.runs import Runs
from engine.cli.diffs import show_run
from engine.cli.output import columns, complain, emit
from engine.cli.search_options import positive
from engine.correct import undo as undoing
from engine.correct.changes import run_record, tally
from engine.correct.review import staged_changes
from engine.recall.search.wording import moment


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", type=int, metavar="RUN", help="show this run's changes")
    parser.add_argument("--limit", type=positive, metavar="N", help="default: the latest 30, or all with --json")


def run(home: Home, args: Namespace) -> int:
    runs, staged = Runs(home), {run.id: changes for run, changes in staged_changes(home)}
    if args.run is not None:
        run = undoing.run_numbered(runs, args.run)
        show_run(run, staged.get(run.id, run.changes), args.json)
        return 0
    latest = islice(filter(None, map(runs.get, reversed(runs.ids()))), args.limit or (None if args.json else 30))
    records = [run_record(run, staged.get(run.id, run.changes)) for run in latest]
    if args.json:
        for record in records:
            emit({"type": "run", **record})
    elif records:
        rows = [
            (str(r["id"]), moment(r["at"]), f"{r['kind']} {r['undoes'] or ''}".strip(), r["status"], tally(r["counts"]))
            for r in records
        ]
        columns(rows, ["cyan", "dim", "", "dim", ""])
    else:
        complain("No run has changed the notes yet.")
    return 0
