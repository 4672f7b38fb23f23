"""why: a fact's receipts, and what it replaced."""

from argparse import ArgumentParser, Namespace

from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.text import shorten
from engine.cli.output import Console, columns, emit, say
from engine.cli.prose import say_lines
from engine.cli.search_options import filters_for, place_arguments
from engine.recall.answers.why import is_an_id, matches_for
from engine.recall.search import places, reading, wording
from engine.recall.search.holds import mark_held_back
from engine.recall.search.opening import with_index


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="a question, or a fact's or turn's id or its start")
    place_arguments(parser)


def run(home: Home, args: Namespace) -> int:
    given, knowledge, others = " ".join(args.words), Knowledge(home.knowledge), list[Json]()
    with Evidence(home) as evidence:
        if not is_an_id(knowledge, evidence, given):
            best, *others = with_index(
                home, lambda index: matches_for(index, given, filters_for(home, args, index)), Console().step
            )
            given = best["id"]
        record = reading.why_record(knowledge, evidence, given)
    mark_held_back(home, [record], places.scope_at(home, places.absolute(args.cwd or ".")))
    also = [{"id": hit["id"], "text": hit.get("excerpt") or hit["text"]} for hit in others]
    if args.json:
        emit({**record, "also": also})
        return 0
    say_lines(wording.why_lines(record))
    if also:
        say("\nThese match too:", "bold")
        columns([(each["id"], shorten(each["text"], 100)) for each in also], ["cyan", ""])
    return 0
