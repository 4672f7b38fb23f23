"""The user joins two projects, or takes one out of another again."""

import contextlib
import os
from dataclasses import replace

from core import clock
from core.errors import BadNote, MemError
from core.notes.knowledge import Knowledge, read_note_text
from core.notes.markdown import unescape
from core.notes.note import Note, scope_of_path
from core.notes.parse import parse_note
from core.projects import GENERAL, USER, is_folder, scope_of
from core.repository.names import lineage, normal_folder, normal_remote
from core.runs import Operation, Run
from engine.recall.search import places
from engine.store.project_moves import copy_tombstones, move_notes
from engine.store.projects.joining import SEPARATE, UNITE
from engine.store.workspace import Workspace


def join(workspace: Workspace, first: str, second: str) -> Run:
    """The first becomes part of the second."""
    knowledge, projects = workspace.reconcile_notes(), workspace.projects
    old, new = (project_named(workspace, knowledge, name) for name in (first, second))
    if old == new:
        raise MemError(f"{first} and {second} are one project already: {new}.")
    if old in projects.alias_targets():
        raise MemError(f"An alias in {workspace.home.config_file} names {old}. Change it there, or join the other way.")
    projects.joins.unite(old, new)
    projects.save()
    move_notes(knowledge, projects)
    workspace.promote(knowledge, run := workspace.runs.new("join", [Operation(UNITE, project=old, text=new)]))
    return run


def split(workspace: Workspace, name: str) -> Run:
    """A folder that is no project stands for all the projects in it, such as a tool's worktrees."""
    knowledge, joined = workspace.reconcile_notes(), workspace.projects.joins.joined
    folder = normal_folder(places.absolute(name))
    parts = [old for old in joined if old in (folder, normal_remote(name))]
    parts = parts or [old for old in joined if os.path.isdir(folder) and old == workspace.projects.found(folder)]
    parts = parts or [old for old in joined if folder in lineage(old)] or _one_ending_in(name, list(joined))
    runs = list(filter(None, map(workspace.runs.get, workspace.runs.ids())))
    # Of a folder's projects, those that joined one another stay together.
    outermost = [old for old in parts if joined[old] not in parts]
    operations = [_separate(workspace, knowledge, old, _run_that_joined(runs, old)) for old in outermost]
    workspace.promote(knowledge, run := workspace.runs.new("split", operations))
    workspace.projects.save()  # Last: after a crash they are still joined, and the notes follow.
    return run


def reverse_joins(workspace: Workspace, knowledge: Knowledge, run: Run) -> list[Operation]:
    """For `undo`, once the run's facts are back. The caller saves the projects after it has promoted."""
    joins, done = workspace.projects.joins, []
    for operation in reversed(run.operations):
        old = operation.project or ""
        if operation.op == UNITE and joins.joined.get(old) == operation.text:
            done.append(_separate(workspace, knowledge, old, run))
        elif operation.op == SEPARATE and old not in joins.joined:
            joins.unite(old, operation.text)
            done.append(replace(operation, op=UNITE))
    if done:
        move_notes(knowledge, workspace.projects)
    return done


def project_named(workspace: Workspace, knowledge: Knowledge, name: str) -> str:
    projects = workspace.projects
    stored = {*map(projects.of, workspace.evidence.sessions()), *knowledge.scopes().values()}
    known = {project for project in (*stored, *map(projects.current, projects.known.values())) if project}
    folder = places.absolute(name)
    is_path = is_folder(name) or name.startswith((".", "~"))
    # A reused folder is listed for the project that had it first.
    if (current := projects.current(normal_folder(folder) if is_path else normal_remote(name))) in known:
        return current or name
    if is_path and os.path.isdir(folder):
        return projects.resolve(folder) or folder
    try:
        scope = places.named_scope(name, {scope_of(project): project for project in known})
    except MemError:
        if os.path.isdir(folder):
            return projects.resolve(folder) or folder
        raise
    if scope in (USER, GENERAL):
        raise MemError(f"{name} is no project. `move` files a fact there.")
    return next(project for project in known if scope_of(project) == scope)


def _one_ending_in(name: str, joined: list[str]) -> list[str]:
    found = [old for old in joined if old.lower().endswith(f"/{name.lower().rstrip('/')}")]
    if len(found) > 1:
        raise MemError(f"{name} could be {' or '.join(found)}. Give more of its name.")
    if not found:
        raise MemError(f"{name} was not joined to another project. `mem projects` shows what was.")
    return found


def _run_that_joined(runs: list[Run], old: str) -> Run | None:
    return next((run for run in reversed(runs) if any((o.op, o.project) == (UNITE, old) for o in run.operations)), None)


def _separate(workspace: Workspace, knowledge: Knowledge, old: str, joining: Run | None) -> Operation:
    """It takes back the facts that it brought, and those first said in its sessions since."""
    projects = workspace.projects
    operation = Operation(SEPARATE, project=old, text=projects.joins.joined[old])
    shared, own = scope_of(projects.current(old)), scope_of(old)
    projects.joins.separate(old)
    sessions = {info.key for info in workspace.evidence.sessions() if projects.of(info) == old}
    brought = {c.before.id for c in (joining.changes if joining else ()) if c.before and _was_in(own, c.path_before)}
    for note, fact in list(knowledge.facts(shared)):
        if fact.id in brought or (fact.receipts and fact.receipts[0].session in sessions):
            knowledge.put(
                fact, knowledge.open_note(own, note.topic, old, note.title), unescape(note.section_of(fact.id))
            )
    _end_conflicts(knowledge, {shared, own})
    for copy in _copies(workspace, joining, own) if joining else ():
        _return_typed(knowledge, copy, shared, old)
    copy_tombstones(knowledge, {shared: own})
    return operation


def _was_in(scope: str, path: str | None) -> bool:
    return bool(path and scope_of_path(path) == scope)


def _end_conflicts(knowledge: Knowledge, scopes: set[str]) -> None:
    """A fact of one project neither replaces nor disputes a fact of the other."""
    for scope in scopes:
        foreign = {fact.id for other in scopes - {scope} for _, fact in knowledge.facts(other)}
        for _, fact in knowledge.facts(scope):
            if fact.superseded_by in foreign:
                knowledge.put(replace(fact, superseded_by="", superseded_on=""))
            elif foreign.intersection(fact.disputes):
                knowledge.put(replace(fact, disputes=tuple(other for other in fact.disputes if other not in foreign)))


def _copies(workspace: Workspace, joining: Run, scope: str) -> list[Note]:
    """Its notes as they were before the join, for as long as that run's backup is kept."""
    folder, copies = workspace.home.backups / f"{joining.id:06}", []
    for path in sorted((folder / scope).rglob("*.md")):
        with contextlib.suppress(OSError, BadNote):
            copies.append(parse_note(path.relative_to(folder).as_posix(), read_note_text(path), clock.now()))
    return copies


def _return_typed(knowledge: Knowledge, copy: Note, shared: str, old: str) -> None:
    """The paragraphs that the user had typed went along with the facts."""
    typed = [line for line in copy.body if isinstance(line, str) and not line.startswith("# ")]
    holder = knowledge.notes.get(f"{shared}/{copy.topic}.md")
    prose = [line for line in typed if line.strip() and not line.startswith("## ")]
    if not (holder and prose and all(line in holder.body for line in prose)):
        return
    for line in prose:
        del holder.body[max(n for n, each in enumerate(holder.body) if each == line)]
    while holder.body and holder.body[-1] in ("", *typed):  # The headings that came with them.
        holder.body.pop()
    knowledge.touched.add(holder.path)
    note = knowledge.open_note(copy.scope, copy.topic, old, copy.title)
    if not all(line in note.body for line in prose):
        note.arrange_as(copy.body)
