"""Decides on a call that fits a guard: the rule must still stand, and hold in that project."""

import os
from pathlib import Path

from core.files import Json
from core.home import Home, is_enabled
from core.hook_events import Call
from core.notes.note import Note
from core.projects import Projects, scope_of
from core.repository import find_repository
from core.sentinels import BEGIN, END, defuse
from core.standing import order, statements, user_statements
from core.text import shorten
from core.types import Fact
from engine.guards import paths, reminders
from engine.guards.facts import rule_of
from engine.guards.records import Guard, from_record
from input.redact import redact


def reasons(root: str, origin: str, call: Call, suspects: list[tuple[Json, list[str]]]) -> str:
    """Each suspect is a guard's record, with the folders or files that made it one."""
    home = Home(Path(root), origin)
    projects = Projects(home)
    if not is_enabled(home, call.agent) or projects.excludes(call.cwd):
        return ""
    broken = []
    for record, places in suspects:
        guard = from_record(record)
        if (rule := rule_of(home, guard.fact)) and _applies(projects, rule[0], guard, places, call.cwd):
            broken.append((record, guard, rule[1]))
    if firm := [_rule(guard, fact) for _, guard, fact in broken if not guard.once]:  # Reminders are kept for later.
        return _fenced(firm, "Do not reach the same end another way. If it has to be done, ask the user.")
    first = [_rule(guard, fact) for record, guard, fact in broken if reminders.is_first(root, call, record)]
    return _fenced(first, "Follow the rule, then try again: the next attempt goes through.") if first else ""


def _applies(projects: Projects, note: Note, guard: Guard, places: list[str], cwd: str) -> bool:
    def holds_in(folder: str) -> bool:
        if not note.scope.startswith("projects/"):
            return True
        project = projects.resolve(folder)
        return scope_of(project) == note.scope or bool(project and project == projects.current(note.project))

    if guard.words:
        return any(map(holds_in, [cwd, *places]))
    is_anywhere = os.path.isabs(os.path.expanduser(guard.path))
    tops = ((path, top) for path in places for top in _tops(projects, path, cwd))
    return any(paths.covers(guard.path, path, top) and holds_in(cwd if is_anywhere else top) for path, top in tops)


def _tops(projects: Projects, path: str, cwd: str) -> list[str]:
    """Where the file's project begins. With no repository, that is some folder at or above the session's."""
    if repository := find_repository(os.path.dirname(path)):
        return [repository[0]]
    here = Path(os.path.realpath(cwd))
    return [str(folder) for folder in (here, *here.parents) if folder == here or str(folder) in projects.known]


def _rule(guard: Guard, fact: Fact) -> str:
    said = max(user_statements(fact) or statements(fact), key=order)
    return (
        f"The user has turned on a guard that {guard.effect}. The rule: {shorten(redact(fact.text), 600)} [{fact.id}]\n"
        f'Its receipt: {said.role}, {(said.at or "undated")[:10]}, {said.session}: "{shorten(redact(said.quote), 400)}"'
    )


def _fenced(rules: list[str], advice: str) -> str:
    return "\n".join([BEGIN, "memory-agent stopped this call.", *map(defuse, rules), advice, END])
