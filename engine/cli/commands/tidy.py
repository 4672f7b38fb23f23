"""tidy: propose joining near-twins and retiring outdated facts."""

from argparse import Namespace

from core.home import Home
from engine.cli.diffs import show_run
from engine.cli.output import Console, say
from engine.correct import tidy as tidying
from engine.correct.review import staged_changes
from engine.cycle.publish import changing


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        proposed = tidying.tidy(workspace)
    for run, changes in staged_changes(home):
        if run.kind == "tidy":
            proposed = run
            show_run(run, changes, args.json)
    if not args.json:
        hint = "Nothing has changed yet. Decide with `mem review --accept WHAT` or `--reject WHAT`."
        say(hint if proposed else "There is nothing to tidy.", "dim")
    return 0
