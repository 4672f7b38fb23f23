"""move: file a fact in another note."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.diffs import show_fact_run
from engine.cli.output import Console
from engine.correct import placing
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named
from engine.store import edits


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id, or the start of it")
    parser.add_argument("note", metavar="NOTE", help="NAME in the same project, or user/NAME, or PROJECT/NAME")


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
        fact = fact_named(knowledge, args.id)
        (scope, project), topic = placing.destination(workspace, knowledge, fact, args.note)
        edits.move_fact(knowledge, fact, scope, topic, project)
        return show_fact_run(knowledge, fact, workspace.record(knowledge, "move"), args.json)
