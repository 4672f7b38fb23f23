"""The options that say where and when to search."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from core.home import Home
from core.packages import package_at
from engine.recall.search import places
from engine.recall.search.corpus import Filters
from engine.recall.search.dates import time_bound
from engine.recall.search.index import Index


def filters_for(home: Home, args: Namespace, index: Index) -> Filters:
    since, until = time_bound(args.since), time_bound(args.until, end=True)
    scopes = None if args.all else places.scopes_for(home, index, args.project, args.cwd)
    filters, folder = Filters(scopes, agent=args.agent, since=since, until=until), places.absolute(args.cwd or ".")
    if args.all or args.project:
        return filters
    return filters._replace(package=package_at(folder), linked=places.linked_at(home, folder))


def place_arguments(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cwd", metavar="DIR", help="as seen from this folder (default: the current one)")
    where.add_argument("--project", metavar="NAME", help="only this project; also `user` or `general`")
    where.add_argument("--all", action="store_true", help="every project")
    parser.add_argument("--agent", metavar="NAME", help="only what was said with this agent, such as codex")
    parser.add_argument("--since", metavar="DATE", help="2026-03-14, 2026-03, yesterday, tuesday, or an age: 3d")
    parser.add_argument("--until", metavar="DATE", help="up to and including this date")


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text[:7]) <= 100_000:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 to 100000")
    return int(text)
