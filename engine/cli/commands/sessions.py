"""sessions: the stored sessions, or the conversation of one."""

from argparse import ArgumentParser, Namespace
from itertools import islice

from core.evidence import Evidence
from core.home import Home
from core.projects import Projects, project_name
from engine.cli.output import Console, columns, complain, emit
from engine.cli.prose import say_lines
from engine.cli.search_options import filters_for, place_arguments, positive
from engine.recall.search import reading, wording
from engine.recall.search.names import session_named
from engine.recall.search.opening import with_index


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="print this session's conversation")
    place_arguments(parser)
    parser.add_argument("--limit", type=positive, metavar="N", help="default: 30, or all with --json")


def run(home: Home, args: Namespace) -> int:
    if args.session is not None:
        return _conversation(home, args)
    filters = with_index(home, lambda index: filters_for(home, args, index), Console().step)
    limit = args.limit or (None if args.json else 30)
    with Evidence(home) as evidence:
        found = reading.session_records(home, evidence, filters)
        records, more = list(islice(found, limit)), next(found, None)
    if args.json:
        for record in records:
            emit(record)
        return 0
    rows = [(*wording.session_row(record), project_name(record["project"] or "")) for record in records]
    table = []
    for (at, *rest, project), record in zip(rows, records, strict=True):
        table += [(at, project, *rest), *[("", "", "", "", wording.outcome_line(record))] * bool(record["outcome"])]
    columns(table, ["dim", "", "cyan", "dim", ""])
    if more or not records:
        complain("There are more: raise --limit." if more else "No session is stored here. Try --all, or `backfill`.")
    return 0


def _conversation(home: Home, args: Namespace) -> int:
    with Evidence(home) as evidence:
        info = evidence.session(session_named(evidence, args.session))
        assert info
        record = reading.session_record(evidence, info, Projects(home).of(info))
        turns = list(map(reading.turn_record, evidence.turns(info.key)))
    if args.json:
        emit({**record, "conversation": turns})
    else:
        say_lines([(" · ".join(wording.session_row(record)), "bold"), *wording.turn_lines(turns)])
    return 0
