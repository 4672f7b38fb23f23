"""remember, move, pin and resolve."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import MemError, UsageError
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED
from core.projects import GENERAL, USER, scope_of
from core.runs import Run
from core.text import slug
from core.types import KINDS, Fact
from engine.cli.diffs import show_changes
from engine.cli.output import complain, emit, say
from engine.correct import remember as remembering
from engine.correct.changes import change_records
from engine.cycle.publish import changing
from engine.recall.export import fact_record
from engine.recall.search import places
from engine.recall.search.names import fact_named
from engine.recall.search.update import project_of
from engine.store import edits
from engine.store.workspace import Workspace
from input.redact import MARK

_ID = "a fact's id, or the start of it"


def remember_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="one point, in your own words; - reads it from stdin")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cwd", metavar="DIR", help="for this folder's project (default: the current one)")
    where.add_argument("--project", metavar="NAME", help="for this project; also `user` or `general`")
    where.add_argument("--user", dest="project", action="store_const", const=USER, help="for every project")
    parser.add_argument("--kind", choices=KINDS, help="default: told from the wording")
    parser.add_argument("--note", metavar="NAME", help="file it in this note, which is created if need be")
    parser.add_argument("--replaces", metavar="ID", help="the fact that it supersedes")
    parser.add_argument("--pin", action="store_true", help="always inject it")


def remember(home: Home, args: Namespace) -> int:
    text = sys.stdin.read() if args.text == ["-"] else " ".join(args.text)
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        old = fact_named(knowledge, args.replaces) if args.replaces else None
        scope, project = _place(workspace, knowledge, args, old)
        topic = _topic(knowledge, scope, args.note) if args.note else ""
        said = remembering.Statement(text, scope, project, args.kind, "", topic, old.id if old else "", args.pin)
        fact, run = remembering.remember(workspace, knowledge, said)
    if MARK in fact.text:
        complain("Something in it looked like a secret, and was left out.")
    return _report(knowledge, fact, run, args)


def move_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=_ID)
    parser.add_argument("note", metavar="NOTE", help="NAME in the same project, or user/NAME, or PROJECT/NAME")


def move(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        fact, known = fact_named(knowledge, args.id), _known_scopes(workspace, knowledge)
        here = knowledge.note_of(fact.id)
        name = args.note.replace("\\", "/").removeprefix(f"{home.root.as_posix()}/").removeprefix("knowledge/")
        if name.startswith(("/", "~")) or ".." in name.split("/"):
            raise MemError(f"{args.note} is outside the notes. Give NAME, user/NAME or PROJECT/NAME.")
        where, _, name = (f"{name}/" if name in (USER, GENERAL) else name).rpartition("/")
        scope = places.named_scope(where, known) if where else here.scope
        topic = _topic(knowledge, scope, name or fact.topic or here.topic)
        edits.move_fact(knowledge, fact, scope, topic, known.get(scope))
        return _promoted(workspace, knowledge, "move", fact, args)


def pin_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=_ID)
    parser.add_argument("--off", action="store_true", help="unpin it")


def pin(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        fact = fact_named(knowledge, args.id)
        if not (fact.live or args.off):
            raise MemError(f"Fact {fact.id} is superseded. To make it current again: mem resolve {fact.id}")
        knowledge.put(replace(fact, pinned=not args.off))
        return _promoted(workspace, knowledge, "pin", fact, args)


def resolve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the fact that is right: a disputed one, or one wrongly superseded")
    parser.add_argument("--both", action="store_true", help="they do not conflict: keep both current")


def resolve(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        fact = fact_named(knowledge, args.id)
        edits.resolve(knowledge, fact, remembering.time_of_saying(knowledge), args.both)
        return _promoted(workspace, knowledge, "resolve", fact, args)


def _place(workspace: Workspace, knowledge: Knowledge, args: Namespace, old: Fact | None) -> tuple[str, str | None]:
    """Said in the user's home folder, it holds everywhere."""
    known = _known_scopes(workspace, knowledge)
    if args.project or (old and not args.cwd):
        scope = knowledge.note_of(old.id).scope if old and not args.project else places.named_scope(args.project, known)
        return scope, known.get(scope)
    folder = places.absolute(args.cwd or ".")
    project = workspace.projects.resolve(folder)
    if workspace.projects.excludes(folder):
        raise MemError(f"{folder} is excluded in config.json. Add --user to remember it for every project.")
    if not args.cwd and places.is_no_workplace(folder):
        return USER, None
    workspace.projects.save()
    return scope_of(project), project


def _known_scopes(workspace: Workspace, knowledge: Knowledge) -> dict[str, str | None]:
    projects = {project_of(info, workspace.projects) for info in workspace.evidence.sessions()}
    return {scope_of(project): project for project in projects} | knowledge.scopes()


def _topic(knowledge: Knowledge, scope: str, name: str) -> str:
    """A note that exists keeps its name as the user typed it. A new one gets a name that is safe anywhere."""
    name = name.removesuffix(".md")
    if name == UNFILED or f"{scope}/{name}.md" in knowledge.notes:
        return name
    if not (topic := slug(name, "")):
        raise UsageError(f'"{name}" cannot name a note. Use letters or digits.')
    return topic


def _promoted(workspace: Workspace, knowledge: Knowledge, kind: str, fact: Fact, args: Namespace) -> int:
    run = workspace.runs.new(kind, []) if knowledge.changes() else None
    workspace.promote(knowledge, run)
    return _report(knowledge, knowledge.fact(fact.id) or fact, run, args)


def _report(knowledge: Knowledge, fact: Fact, run: Run | None, args: Namespace) -> int:
    changes = change_records(run.changes if run else [])
    if args.json:
        emit({**fact_record(knowledge.note_of(fact.id), fact), "run": run and run.id, "changes": changes})
    elif run:
        show_changes(changes)
        say(f"Run {run.id}. `mem undo` takes it back.", "dim")
    else:
        say("It is so already.")
    return 0
