"""resolve: settle a disputed pair."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.diffs import show_fact_run
from engine.cli.output import Console
from engine.correct import remember as remembering
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named
from engine.store import edits


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the fact that is right: a disputed one, or one wrongly superseded")
    parser.add_argument("--both", action="store_true", help="they do not conflict: keep both current")
    parser.add_argument("--against", metavar="ID", help="settle only its dispute with this fact (default: all of them)")


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
        fact = fact_named(knowledge, args.id)
        against = fact_named(knowledge, args.against) if args.against else None
        edits.resolve(knowledge, fact, remembering.time_of_saying(knowledge), args.both, against)
        return show_fact_run(knowledge, fact, workspace.record(knowledge, "resolve"), args.json)
