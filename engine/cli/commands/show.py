"""show: a note without its quotes, or the list of notes."""

from argparse import ArgumentParser, Namespace

from core.held_back import HeldBack
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge
from core.text import count, shorten
from engine.cli.output import columns, complain, emit, say
from engine.cli.prose import say_markdown
from engine.recall.search import places, reading
from engine.recall.search.names import note_named


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("note", nargs="?", metavar="NOTE", help="its name or path; without one, the notes are listed")
    parser.add_argument("--cwd", metavar="DIR", default=".", help="prefer the notes of this folder's project")


def run(home: Home, args: Namespace) -> int:
    if args.note is None:
        return _list_notes(Knowledge(home.knowledge), args.json)
    scopes = places.seen_from(places.scope_at(home, places.absolute(args.cwd)))
    knowledge = Knowledge(home.knowledge)
    record = reading.read_note(knowledge, path := note_named(knowledge.paths(), args.note, scopes))
    if note := knowledge.notes.get(path):
        record = reading.with_reasons(record, note, HeldBack(home, scopes[0]))
    emit(record) if args.json else say_markdown(record["text"])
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
