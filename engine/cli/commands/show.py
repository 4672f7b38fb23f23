"""show: the notes or one of them, the rules, or what is known about the user or a file."""

from argparse import ArgumentParser, Namespace

from adapters.agent import claude_code
from core.held_back import HeldBack
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge
from core.projects import Projects
from core.text import count, shorten
from engine.cli.output import columns, complain, emit, say
from engine.cli.prose import say_markdown
from engine.connect.written_rules.files import top_of, written_in
from engine.guards.records import listed
from engine.recall.answers.path import path_record, path_text
from engine.recall.answers.rules import rule_records, rules_text
from engine.recall.answers.user import is_the_user, user_record, user_text
from engine.recall.inject.holdings import with_holdings
from engine.recall.search import places, reading
from engine.recall.search.names import note_named


def arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("note", nargs="?", metavar="NOTE", help="a note, or `user`; without one, the notes are listed")
    what.add_argument("--rules", action="store_true", help="the rules that hold here, and how each reaches the agent")
    what.add_argument("--path", metavar="P", help="what is known about a file or folder, and which sessions changed it")
    parser.add_argument("--cwd", metavar="DIR", default=".", help="as seen from this folder (default: this one)")


def run(home: Home, args: Namespace) -> int:
    folder = places.absolute(args.cwd)
    if args.rules:
        return _rules(home, folder, args.json)
    if args.path is not None:
        return _path(home, args.path, folder, args.json)
    if args.note is not None and is_the_user(args.note):
        record = user_record(home, folder)
        emit(record) if args.json else say_markdown(user_text(record, f"{home.command} show --rules"))
        return 0
    if args.note is None:
        return _list_notes(Knowledge(home.knowledge), args.json)
    scopes = places.seen_from(places.scope_at(home, folder))
    knowledge = Knowledge(home.knowledge)
    record = reading.read_note(knowledge, path := note_named(knowledge.paths(), args.note, scopes))
    if note := knowledge.notes.get(path):
        record = reading.with_reasons(record, note, HeldBack(home, scopes[0]))
    emit(record) if args.json else say_markdown(record["text"])
    return 0


def _rules(home: Home, folder: str, as_json: bool) -> int:
    if Projects(home).excludes(folder):
        complain("This folder is excluded, so no rule reaches an agent here.")
        return 0
    files = [*claude_code.instruction_files(folder), top_of(folder) / "AGENTS.md"]
    project, records = with_holdings(home, folder, files, lambda found: (found.project, rule_records(found, folder)))
    written, guards = written_in(top_of(folder)), [guard for guard in listed(home) if guard["active"]]
    for record in records:
        record["written"] = written.get(record["id"])
        record["guards"] = [guard["effect"] for guard in guards if guard["id"] == record["id"]]
        if as_json:
            emit({"type": "rule", **record})
    if not records and not as_json:
        complain("No rule is known here yet. State one in a session, or with `remember`.")
    elif not as_json:
        say_markdown(rules_text(project, records))
        say(
            "\n`pin ID` gives one at every start, `pin ID --write` puts it in AGENTS.md, and `guard` enforces it.",
            "dim",
        )
    return 0


def _path(home: Home, path: str, folder: str, as_json: bool) -> int:
    record = path_record(home, path, folder)
    if as_json:
        emit(record)
    elif text := path_text(record):
        say_markdown(text)
    else:
        complain(f"No fact names {path}, and no stored session changed it. `search` also looks in the conversations.")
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
