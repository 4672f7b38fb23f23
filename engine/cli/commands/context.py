"""context: a short brief of what bears on a task."""

from argparse import ArgumentParser, Namespace

from core.errors import UsageError
from core.home import Home
from engine.cli.output import Console, complain, emit
from engine.cli.prose import say_markdown
from engine.cli.search_options import filters_for, place_arguments, positive
from engine.recall import brief
from engine.recall.search import places
from engine.recall.search.opening import with_index

SMALLEST_BUDGET = 600


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", nargs="+", metavar="TASK", help="what you are about to do, in plain words")
    place_arguments(parser)
    parser.add_argument("--budget", type=positive, default=brief.BUDGET, metavar="BYTES", help="default: %(default)s")


def run(home: Home, args: Namespace) -> int:
    if args.budget < SMALLEST_BUDGET:
        raise UsageError(f"No brief fits in {args.budget} bytes. Give at least {SMALLEST_BUDGET}.")
    task, folder = " ".join(args.task), places.absolute(args.cwd or ".")
    found = with_index(
        home,
        lambda index: brief.brief(home, index, task, filters_for(home, args, index), folder, args.budget),
        Console().step,
    )
    if args.json:
        emit(found)
    elif found["text"]:
        say_markdown(found["text"].rstrip("\n"))
    else:
        complain("Nothing in memory bears on that task.")
    return 0
