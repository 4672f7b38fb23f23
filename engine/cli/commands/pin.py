"""pin: always inject a fact."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import MemError
from core.home import Home
from engine.cli.arguments import ID_HELP
from engine.cli.diffs import _promoted
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_HELP)
    parser.add_argument("--off", action="store_true", help="unpin it")


def run(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        fact = fact_named(knowledge, args.id)
        if not (fact.live or args.off):
            raise MemError(f"Fact {fact.id} is superseded. To make it current again: mem resolve {fact.id}")
        knowledge.put(replace(fact, pinned=not args.off))
        return _promoted(workspace, knowledge, "pin", fact, args)
