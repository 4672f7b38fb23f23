"""pin: always inject a fact, or keep it in the repository's instruction file."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import MemError
from core.home import Home
from engine.cli.diffs import show_fact_run
from engine.cli.output import Console, emit, say
from engine.connect.written_rules import keeping
from engine.connect.written_rules.files import NAMES
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id, or the start of it")
    parser.add_argument("--off", action="store_true", help="unpin it, or with --write take it out of the file")
    parser.add_argument(
        "--write",
        nargs="?",
        const="",
        choices=("", *NAMES),
        metavar="FILE",
        help="in place of pinning it, keep it in the repository's AGENTS.md or CLAUDE.md",
    )
    parser.add_argument("--cwd", metavar="DIR", default=".", help="a folder of that repository (default: this one)")


def run(home: Home, args: Namespace) -> int:
    if args.write is not None:
        return _write(home, args)
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
        fact = fact_named(knowledge, args.id)
        if not (fact.live or args.off):
            raise MemError(f"Fact {fact.id} is superseded. To make it current again: mem resolve {fact.id}")
        knowledge.put(replace(fact, pinned=not args.off))
        return show_fact_run(knowledge, fact, workspace.record(knowledge, "pin"), args.json)


def _write(home: Home, args: Namespace) -> int:
    with changing(home, Console()) as workspace:
        knowledge, folder = workspace.reconcile_notes(), absolute(args.cwd)
        if args.off:
            file, item = keeping.take_out(home, args.id, folder, args.write)
            name, text = item.id, item.text
        else:
            fact = fact_named(knowledge, args.id)
            file, name, text = keeping.write(home, knowledge, fact, folder, args.write), fact.id, fact.text
    if args.json:
        emit({"id": name, "text": text, "file": str(file), "written": not args.off})
    else:
        say(f"{'Took out of' if args.off else 'Wrote to'} {file}:", "green")
        say(f"  {text}")
        if not args.off:
            say(f"The line follows your corrections. To take it out: {home.command} pin {name} --write --off", "dim")
    return 0
