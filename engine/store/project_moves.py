"""Moves notes and tombstones when their project has come to be known by another name."""

import os
from collections.abc import Iterable

from core.notes import marks
from core.notes.folding import fold_note
from core.notes.knowledge import Knowledge
from core.projects import Projects, is_folder, scope_of
from core.repository import repository_at
from core.repository.history import was_cloned
from core.text import digest
from core.tombstones import Tombstone


def follow_projects(knowledge: Knowledge, projects: Projects) -> None:
    """After a checkout has changed its remote or its folder, or has been given an alias."""
    follow_names(projects, filter(None, knowledge.scopes().values()))
    projects.save()  # First: if the notes are not written, the next run moves them.
    move_notes(knowledge, projects)


def follow_names(projects: Projects, names: Iterable[str]) -> None:
    """Join each of these that is a folder to the repository that the folder has turned out to be part of."""
    folders = sorted({name for name in names if is_folder(name)})
    for folder in folders:
        projects.found(folder)
    projects.catch_up()
    for folder in folders:
        found = projects.found(folder)
        settled = folder in projects.joins.joined or folder in projects.joins.apart
        if not (settled or folder in projects.joins.chain(found) or _is_reused(projects, folder)):
            projects.joins.unite(folder, found)


def move_notes(knowledge: Knowledge, projects: Projects, compare: bool = True, stored: Iterable[str] = ()) -> None:
    """With `compare`, facts that meet others are marked, so that the next merge finds what they contradict.

    `stored` has more names that projects have had.
    """
    now = ((scope, old, projects.current(old)) for scope, old in knowledge.scopes().items())
    moves = {scope: new for scope, old, new in now if new and new != old and scope_of(new) != scope}
    for scope, new in moves.items():
        meets_others = compare and any(knowledge.facts(scope_of(new)))
        for note in knowledge.notes_in(scope):
            if note.is_empty or f"{scope_of(new)}/{note.topic}.md" in knowledge.unreadable:
                continue
            for fact in note.live if meets_others else ():
                knowledge.put(marks.marked(fact, marks.COMPARE, marks.NEW))
            fold_note(knowledge, note, knowledge.open_note(scope_of(new), note.topic, new, note.title))
    # A project whose every fact was deleted has no notes to say what it was called.
    names = {*projects.joins.joined, *projects.known.values(), *stored}
    renamed = {scope_of(old): name for old in names if (name := projects.current(old)) and name != old}
    copy_tombstones(knowledge, {scope: scope_of(new) for scope, new in {**renamed, **moves}.items()})


def copy_tombstones(knowledge: Knowledge, scopes: dict[str, str]) -> None:
    """Words that were deleted in one scope stay deleted in the scope that takes its place."""
    stones = [stone for stone in knowledge.tombstones.by_id.values() if stone.hash] if scopes else []
    held = {(stone.scope, stone.hash, stone.at) for stone in stones}
    for stone in stones:
        if (scope := scopes.get(stone.scope)) and (scope, stone.hash, stone.at) not in held:
            held.add((scope, stone.hash, stone.at))
            knowledge.add_tombstone(Tombstone(digest(stone.id, scope), "deleted", stone.at, stone.hash, scope))


def _is_reused(projects: Projects, folder: str) -> bool:
    """Whether what is there now is not what the project was."""
    exists = os.path.exists(folder)
    if any(folder in (known.folder, known.project) and (known.stamp or exists) for known in projects.checkouts.seen):
        return True
    repository = repository_at(folder) if exists else None
    return bool(repository and was_cloned(repository.git_folder))
