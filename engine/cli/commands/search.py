"""search. It has a module to itself, since every import here is paid for on each run."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from core.errors import UsageError
from core.files import Json
from core.home import Home
from core.projects import project_name
from core.repository import find_repository
from engine.cli.output import Console, complain, emit, paint, wrapped
from engine.recall.freshness import flag_lost_files
from engine.recall.search import places
from engine.recall.search.corpus import Filters
from engine.recall.search.excerpt import matches
from engine.recall.search.find import find
from engine.recall.search.index import Index, with_index
from engine.recall.search.labels import about
from engine.recall.search.query import parse_query

KINDS = ("rule", "preference", "decision", "fact", "gotcha")  # As in core.types, which is slow to import.


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text[:7]) <= 100_000:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 to 100000")
    return int(text)


def place_arguments(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cwd", metavar="DIR", help="as seen from this folder (default: the current one)")
    where.add_argument("--project", metavar="NAME", help="only this project; also `user` or `general`")
    where.add_argument("--all", action="store_true", help="every project")
    parser.add_argument("--agent", metavar="NAME", help="only what was said with this agent, such as codex")
    parser.add_argument("--since", metavar="DATE", help="2026-03-14, 2026-03, or an age such as 7d")
    parser.add_argument("--until", metavar="DATE", help="up to and including this date")


def search_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words or a question; punctuation is ignored")
    place_arguments(parser)
    parser.add_argument("--only", choices=("facts", "turns"))
    parser.add_argument("--kind", choices=KINDS, help="only facts of this kind")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")


def search(home: Home, args: Namespace) -> int:
    text = " ".join(args.query)
    if not text.strip():
        raise UsageError('The query is empty. Try: mem search "staging port"')
    if args.kind and args.only == "turns":
        raise UsageError("Only facts have a kind. Leave out --kind or --only turns.")
    hits, elsewhere = with_index(home, lambda index: _search(home, index, text, args), Console().step)
    flag_lost_files(home, hits, places.absolute(args.cwd or "."))
    for hit in hits:
        emit(hit) if args.json else _show(hit, parse_query(text).words, len({hit["scope"] for hit in hits}) > 1)
    if not hits and not args.json:
        complain(
            "Nothing matches here, but something does in another project: add --all."
            if elsewhere
            else "Nothing matches."
        )
    return 0


def filters_for(home: Home, args: Namespace, index: Index) -> Filters:
    since, until = places.time_bound(args.since), places.time_bound(args.until, end=True)
    return Filters(_scopes(home, args, index), agent=args.agent, since=since, until=until)


def _scopes(home: Home, args: Namespace, index: Index) -> tuple[str, ...] | None:
    """With no folder named, a place that is no project and has no memory sees everything."""
    if args.all:
        return None
    if args.project:
        return (places.named_scope(args.project, places.known_scopes(index)),)
    folder = places.absolute(args.cwd or ".")
    scope = places.scope_at(home, folder)
    query = "SELECT 1 FROM sources WHERE tab IN ('facts', 'turns') AND scope = ?"
    is_project = args.cwd or index.db.execute(query, (scope,)).fetchone() or find_repository(folder)
    return places.seen_from(scope) if is_project else None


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
