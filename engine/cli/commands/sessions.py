"""context, show, why and sessions. They take no lock and change no note."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import islice

from core.errors import MemError, UsageError
from core.evidence import Evidence
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge, note_paths
from core.notes.note import scope_of_path
from core.projects import Projects, project_name
from core.text import count, shorten
from engine.cli.commands.search import filters_for, place_arguments, positive
from engine.cli.output import Console, columns, complain, emit, say, wrapped
from engine.recall import brief
from engine.recall.search import places, reading, wording
from engine.recall.search.index import with_index
from engine.recall.search.names import note_named, session_named
from engine.recall.search.update import project_of

SMALLEST_BUDGET = 600


def context_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", nargs="+", metavar="TASK", help="what you are about to do, in plain words")
    place_arguments(parser)
    parser.add_argument("--budget", type=positive, default=brief.BUDGET, metavar="BYTES", help="default: %(default)s")


def context(home: Home, args: Namespace) -> int:
    if args.budget < SMALLEST_BUDGET:
        raise UsageError(f"No brief fits in {args.budget} bytes. Give at least {SMALLEST_BUDGET}.")
    task, folder = " ".join(args.task), places.absolute(args.cwd or ".")
    found = with_index(
        home,
        lambda index: brief.brief(home, index, task, filters_for(home, args, index), folder, args.budget),
        Console().step,
    )
    if args.json:
        emit(found)
    elif found["text"]:
        _markdown(found["text"].rstrip("\n"))
    else:
        complain("Nothing in memory bears on that task.")
    return 0


def show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("note", nargs="?", metavar="NOTE", help="its name or path; without one, the notes are listed")
    parser.add_argument("--cwd", metavar="DIR", default=".", help="prefer the notes of this folder's project")


def show(home: Home, args: Namespace) -> int:
    if args.note is None:
        return _list_notes(Knowledge(home.knowledge), args.json)
    scopes = places.seen_from(places.scope_at(home, places.absolute(args.cwd)))
    path = note_named(note_paths(home.knowledge), args.note, scopes)
    knowledge = Knowledge(home.knowledge, [scope_of_path(path)])
    if path not in knowledge.notes:
        raise MemError(f"{home.knowledge / path} cannot be read: {knowledge.unreadable[path]}.")
    record = reading.note_record(knowledge.notes[path])
    emit(record) if args.json else _markdown(record["text"])
    return 0


def why_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id or the start of it, or a turn's id")


def why(home: Home, args: Namespace) -> int:
    with Evidence(home) as evidence:
        record = reading.why_record(Knowledge(home.knowledge), evidence, args.id)
    emit(record) if args.json else _lines(wording.why_lines(record))
    return 0


def sessions_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="print this session's conversation")
    place_arguments(parser)
    parser.add_argument("--limit", type=positive, metavar="N", help="default: 30, or all with --json")


def sessions(home: Home, args: Namespace) -> int:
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
    columns([(at, project, *rest) for at, *rest, project in rows], ["dim", "", "cyan", "dim", ""])
    if more or not records:
        complain("There are more: raise --limit." if more else "No session is stored here. Try --all, or `backfill`.")
    return 0


def _conversation(home: Home, args: Namespace) -> int:
    with Evidence(home) as evidence:
        info = evidence.session(session_named(evidence, args.session))
        assert info
        record = reading.session_record(evidence, info, project_of(info, Projects(home)))
        turns = list(map(reading.turn_record, evidence.turns(info.key)))
    if args.json:
        emit({**record, "conversation": turns})
    else:
        _lines([(" · ".join(wording.session_row(record)), "bold"), *wording.turn_lines(turns)])
    return 0


def _list_notes(knowledge: Knowledge, as_json: bool) -> int:
    for scope, project in knowledge.scopes().items():
        records = [reading.note_record(note) for note in knowledge.notes_in(scope)]
        if as_json:
            for record in records:
                emit(record)
            continue
        say(scope_title(scope, project), "bold")
        rows = [
            (f"  {r['note'].removeprefix('knowledge/')}", count(len(r["facts"]), "fact"), shorten(r["summary"], 70))
            for r in records
        ]
        columns(rows, ["cyan", "dim", ""])
    if not (knowledge.notes or as_json):
        complain("There are no notes yet. `backfill --adopt` compiles your history, and `remember` adds a fact.")
    return 0


def _markdown(text: str) -> None:
    for line in text.split("\n"):
        say(line, "bold" if line.startswith("#") else "dim" if line.startswith("<!--") else "")


def _lines(lines: Iterable[wording.Line]) -> None:
    for text, style in lines:
        for line in text.split("\n"):
            for number, part in enumerate(wrapped(line, 2)):
                say("  " * bool(number and line[0] in " >") + part, style)
