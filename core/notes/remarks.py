"""What the user should be told of the notes, in a sentence each."""

from core.home import Home
from core.notes.copies import is_foreign
from core.notes.knowledge import Knowledge
from core.projects import project_name
from core.promotion import DELETE
from core.runs import Runs


def about_unreadable(knowledge: Knowledge) -> list[str]:
    return [
        f"{knowledge.root / path} is left alone, and some of its facts may be missing: {cause}."
        for path, cause in knowledge.unreadable.items()
    ]


def about_foreign_copies(knowledge: Knowledge) -> list[str]:
    notes = (*knowledge.copies.values(), *knowledge.notes.values())
    return [
        f"{knowledge.root / note.path} is a copy of a note of {project_name(note.project or '')}, and is not used "
        "where it is. Delete it, or delete its `project:` line to use it there too."
        for note in notes
        if note.doubles and is_foreign(note) and not note.belongs_to
    ]


def about_held(home: Home, scopes: list[str] | None = None) -> list[str]:
    return [
        f"{run.held}. Nothing is deleted until you run `{home.command} review --accept {run.id}`, "
        f"and `--reject {run.id}` brings them back."
        for run in Runs(home).staged()
        if run.kind == DELETE and run.held and (scopes is None or any(op.scope in scopes for op in run.operations))
    ]
