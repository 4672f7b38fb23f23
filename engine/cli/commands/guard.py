"""guard: refuse the commands or edits that break a rule."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import MemError, UsageError
from core.files import Json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import project_name
from core.text import shorten
from engine.cli.hook_upgrade import outdated_hooks
from engine.cli.output import complain, emit, say
from engine.guards import paths, records
from engine.guards.records import Guard
from engine.guards.suggestions import suggested
from engine.recall.search.names import SHORTEST_START, fact_named


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "add", "remove"))
    parser.add_argument("id", nargs="?", metavar="ID", help="the rule's id, or the start of it")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--command", dest="words", metavar="WORDS", help="a program, and words that follow it in order")
    what.add_argument("--path", metavar="GLOB", help="files that must not be changed, as in .gitignore")
    parser.add_argument("--once", action="store_true", help="stop only a session's first attempt, as a reminder")
    parser.add_argument("--reads", action="store_true", help="with --path: refuse reading them too")
    parser.add_argument("--suggested", action="store_true", help="list: those that the model suggests")


def run(home: Home, args: Namespace) -> int:
    if args.action == "list":
        return _list(home, args)
    if not args.id:
        raise UsageError(f"Name the rule: guard {args.action} ID. `{home.command} search` finds its id.")
    return _add(home, args) if args.action == "add" else _remove(home, args)


def _add(home: Home, args: Namespace) -> int:
    fact = fact_named(Knowledge(home.knowledge), args.id)
    if not fact.live:
        raise MemError(f"Fact {fact.id} is superseded. To make it current again: {home.command} resolve {fact.id}")
    if args.reads and not args.path:
        raise UsageError("--reads goes with --path.")
    if not (guard := _typed(fact.id, args) or next((g for g, _ in suggested(home) if g.fact == fact.id), None)):
        raise UsageError('Say what breaks the rule: --command "git push --force", or --path "src/generated/**".')
    records.add(home, guard := replace(guard, once=guard.once or args.once))
    _show(records.describe(home, guard), args.json)
    if guard.words and not (guard.words[0].startswith("-") or shutil.which(guard.words[0])):
        complain(f"A guard's first word is the program, and no {guard.words[0]} is on your PATH.")
    for advice in outdated_hooks(home):
        complain(advice)
    return 0


def _remove(home: Home, args: Namespace) -> int:
    name = args.id.strip().strip("[]^:").lower()

    def named(guards: list[Guard]) -> list[Guard]:
        ids = ((guard, (guard.fact, records.describe(home, guard)["id"])) for guard in guards)
        return [g for g, known in ids if len(name) >= SHORTEST_START and any(each.startswith(name) for each in known)]

    found = named(records.stored(home)) or named([guard for guard, _ in suggested(home)])
    if only := _typed(name, args):
        found = [guard for guard in found if (guard.words, guard.path) == (only.words, only.path)]
    if len(ids := {guard.fact for guard in found}) != 1:
        problem = f"{name} could be any of {', '.join(sorted(ids))}" if ids else f"There is no such guard for {name}"
        raise MemError(f"{problem}. `{home.command} guard list` shows them.")
    records.turn_down(home, found)
    for guard in found:
        if args.json:
            emit({**records.describe(home, guard), "active": False})
        else:
            say(f"{guard.fact}  is off: {guard.target}")
    return 0


def _typed(fact_id: str, args: Namespace) -> Guard | None:
    if args.words is None and args.path is None:
        return None
    guard = records.checked(fact_id, args.words or "", args.path or "", args.once, args.reads)
    return replace(guard, path=paths.from_top(guard.path, os.getcwd())) if guard.path else guard


def _list(home: Home, args: Namespace) -> int:
    if args.suggested:
        shown = [{**records.describe(home, guard), "active": False} for guard, _ in suggested(home)]
        hint = "To turn one on: {0} guard add ID" if shown else "No guard is suggested."
    else:
        every = records.listed(home)
        shown = [record for record in every if record["active"]]
        hint = "" if shown else "No guard is on. To see what the model suggests: {0} guard list --suggested"
        for record in (record for record in every if not record["active"]):
            complain(f"A guard has ended with its fact. To clear it away: {home.command} guard remove {record['id']}")
    for record in shown:
        _show(record, args.json)
    if hint and not args.json:
        say(hint.format(home.command))
    return 0


def _show(record: Json, as_json: bool) -> None:
    if as_json:
        emit(record)
        return
    say(f"{record['id']}  {record['effect']}, in {project_name(record['project'] or 'all projects')}")
    say(f"          {shorten(record['text'], 160)}", "dim")
