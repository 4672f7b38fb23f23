"""search: find facts and past conversations. Each import here is paid for on every search."""

from argparse import ArgumentParser, Namespace

from core.errors import UsageError
from core.files import Json
from core.home import Home
from core.projects import project_name
from core.vocabulary import KINDS
from engine.cli.output import Console, complain, emit, paint, wrapped
from engine.cli.search_options import filters_for, place_arguments, positive
from engine.recall.search import places
from engine.recall.search.excerpt import matches
from engine.recall.search.find import find
from engine.recall.search.holds import mark_held_back
from engine.recall.search.index import Index
from engine.recall.search.labels import about
from engine.recall.search.opening import with_index
from engine.recall.search.query import parse_query


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words or a question; punctuation is ignored")
    place_arguments(parser)
    parser.add_argument("--only", choices=("facts", "turns"))
    parser.add_argument("--kind", choices=KINDS, help="only facts of this kind")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")


def run(home: Home, args: Namespace) -> int:
    text = " ".join(args.query)
    if not text.strip():
        raise UsageError('The query is empty. Try: mem search "staging port"')
    if args.kind and args.only == "turns":
        raise UsageError("Only facts have a kind. Leave out --kind or --only turns.")
    hits, elsewhere = with_index(home, lambda index: _search(home, index, text, args), Console().step)
    mark_held_back(home, hits, places.scope_at(home, places.absolute(args.cwd or ".")))
    for hit in hits:
        emit(hit) if args.json else _show(hit, parse_query(text).words, len({hit["scope"] for hit in hits}) > 1)
    if not hits and not args.json:
        complain(
            "Nothing matches here, but something does in another project: add --all."
            if elsewhere
            else "Nothing matches."
        )
    return 0


def _search(home: Home, index: Index, text: str, args: Namespace) -> tuple[list[Json], bool]:
    filters = filters_for(home, args, index)._replace(only=args.only, kind=args.kind)
    hits = find(index, text, filters, args.limit)
    return hits, not (hits or args.json) and bool(find(index, text, filters._replace(scopes=None), 1))


def _show(hit: Json, words: list[str], with_project: bool) -> None:
    is_fact = hit["type"] == "fact"
    label = hit["id"] if is_fact else "agent" if hit["role"] == "assistant" else hit["role"]
    style = "dim" if hit["superseded_by"] else ""
    lead = paint(f"{label:<8}", "cyan" if is_fact else "dim")
    for line in wrapped(hit["text"] if is_fact else hit["excerpt"], 10):
        print(lead, "", " ".join(paint(word, "bold" if matches(word, words) else style) for word in line.split(" ")))
        lead = " " * 8
    project = [project_name(hit["project"] or hit["scope"])] if with_project else []
    details, warnings = about(hit)
    for parts, colour in (([*project, *details], "dim"), (warnings, "yellow")):
        for line in wrapped(" · ".join(parts), 10) if parts else ():
            print(lead, "", paint(line, colour))
