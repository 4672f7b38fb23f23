"""Finds the fact behind a guard, in the notes as they are now. A guard stores none of its text."""

import contextlib

from core import clock, tombstones
from core.errors import BadNote
from core.home import Home
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.listing import is_in_a_scope, note_paths
from core.notes.note import Note
from core.notes.parse import parse_note
from core.notes.shelf import read_whole_note, read_with_ids
from core.types import Fact


def rule_of(home: Home, fact_id: str) -> tuple[Note, Fact] | None:
    """None once the fact is superseded or gone. One that was joined to its twin lives on in that."""
    notes = _notes_naming(home, fact_id)
    found = ((note, fact) for note in notes for fact in note.live)
    return next(((note, fact) for note, fact in found if fact_id in (fact.id, *marks.listed(fact, marks.JOINED))), None)


def _notes_naming(home: Home, fact_id: str) -> list[Note]:
    """A tool call waits for this, so only a fact that has been copied, moved or deleted has every note parsed."""
    texts = {}
    for path in note_paths(home.knowledge, None):
        with contextlib.suppress(OSError):
            if fact_id in (text := read_with_ids(home.knowledge, path)):
                texts[path] = text
    was_deleted = (home.knowledge / tombstones.FOLDER / f"{fact_id}.json").exists()
    holders = [path for path, text in texts.items() if f"[^{fact_id}]" in text]
    if len(holders) == 1 and is_in_a_scope(holders[0]) and not was_deleted:
        with contextlib.suppress(BadNote):
            return [parse_note(holders[0], read_whole_note(home.knowledge, holders[0]), clock.now())]
    return list(Knowledge(home.knowledge).notes.values()) if texts else []
