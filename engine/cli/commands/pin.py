"""pin: always inject a fact."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import MemError
from core.home import Home
from engine.cli.diffs import show_fact_run
from engine.cli.output import Console
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id, or the start of it")
    parser.add_argument("--off", action="store_true", help="unpin it")


def run(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
        fact = fact_named(knowledge, args.id)
        if not (fact.live or args.off):
            raise MemError(f"Fact {fact.id} is superseded. To make it current again: mem resolve {fact.id}")
        knowledge.put(replace(fact, pinned=not args.off))
        return show_fact_run(knowledge, fact, workspace.record(knowledge, "pin"), args.json)
