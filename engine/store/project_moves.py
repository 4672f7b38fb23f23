"""Moves notes when their project has come to be known by another name."""

from core.notes.folding import fold_note
from core.notes.knowledge import Knowledge
from core.projects import Projects, scope_of


def follow_projects(knowledge: Knowledge, projects: Projects) -> None:
    """Move the notes of a folder that has since gained a remote or an alias."""
    for scope, old in knowledge.scopes().items():
        new = projects.current(old)
        if new == old or scope_of(new) == scope:
            continue
        for note in knowledge.notes_in(scope):
            if f"{scope_of(new)}/{note.topic}.md" not in knowledge.unreadable:
                fold_note(knowledge, note, knowledge.open_note(scope_of(new), note.topic, new, note.title))
