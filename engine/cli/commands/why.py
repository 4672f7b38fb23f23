"""why: a fact's receipts, and what it replaced."""

from argparse import ArgumentParser, Namespace

from core.evidence import Evidence
from core.home import Home
from core.notes.knowledge import Knowledge
from engine.cli.output import emit
from engine.cli.prose import say_lines
from engine.recall.search import places, reading, wording
from engine.recall.search.holds import mark_held_back


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id or the start of it, or a turn's id")


def run(home: Home, args: Namespace) -> int:
    with Evidence(home) as evidence:
        record = reading.why_record(Knowledge(home.knowledge), evidence, args.id)
    mark_held_back(home, [record], places.scope_at(home, places.absolute(".")))
    emit(record) if args.json else say_lines(wording.why_lines(record))
    return 0
