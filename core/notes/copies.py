"""A fact can be in several notes, since people and sync tools copy them. One is its home; the rest hold doubles."""

from collections.abc import Callable

from core.notes import marks
from core.notes.note import Note
from core.projects import USER, scope_of
from core.types import Fact


def is_foreign(note: Note) -> bool:
    """Whether it says that it is another project's."""
    return bool(note.project) and scope_of(note.project) != note.scope


def is_a_conflict_copy(note: Note, original: Note) -> bool:
    """As Dropbox, Syncthing, Nextcloud and others name the version that lost."""
    name, stem = (each.path.rpartition("/")[2].lower().removesuffix(".md") for each in (note, original))
    return note.scope == original.scope and name.startswith(stem) and "conflict" in name[len(stem) :]


def claim(note: Note, fact: Fact, written_to: str | None) -> tuple[object, ...]:
    """The least is the fact's home. A copy is usually named by adding to the original's name."""
    elsewhere = bool(note.belongs_to), not marks.is_placed(fact), is_foreign(note)
    return note.path != written_to, fact.id in note.edited, *elsewhere, len(note.path), note.path


def is_a_double(note: Note, fact: Fact, home: Note) -> bool:
    """Otherwise the user reworded it there, or gave it to a second project on purpose."""
    if fact.id in note.edited and note.words_of(fact) != home.words_of(home.facts[fact.id]):
        return False
    return home.scope in (note.scope, USER) or is_foreign(note) or is_foreign(home)


def outdates(version: Fact, kept: Fact, find: Callable[[str], Fact | None]) -> bool:
    """Whether one version of a fact knows of something that happened after the other was written."""
    mine, theirs = (max(receipt.at or "" for receipt in fact.receipts) for fact in (version, kept))
    if mine != theirs:
        return mine > theirs
    heir = find(version.superseded_by)
    return bool(heir and heir.live) and kept.status == "current" and not marks.is_settled(kept)
