"""undo: take back a run."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from core.text import count
from engine.cli.diffs import show_run
from engine.cli.output import Console, complain
from engine.correct import undo as undoing
from engine.cycle.publish import changing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", type=int, metavar="RUN", help="default: the latest; an undo can be undone too"
    )
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; undo asks nothing")


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        workspace.reconcile_notes()  # A deletion that no run has seen yet is the latest thing to undo.
        done = undoing.undo(workspace, undoing.run_to_undo(workspace.runs, args.run))
    show_run(done.run, done.run.changes, args.json)
    if done.kept:
        kept = ", ".join(fact.id for fact in done.kept)
        complain(f"Kept {count(len(done.kept), 'fact')} that you edited, pinned or said again since: {kept}.")
    return 0
