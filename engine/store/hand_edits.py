"""Catches up with what happened to the notes while we were not running."""

from dataclasses import replace

from core.errors import MemError
from core.files import Json
from core.home import Home
from core.notes import marks
from core.notes.copies import is_a_conflict_copy
from core.notes.folding import fold_note
from core.notes.index import INDEX
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED


def notes_are_missing(home: Home, ledger: Json) -> bool:
    return bool(ledger) and not (home.knowledge / INDEX).exists() and not Knowledge(home.knowledge).as_read


def require_notes(home: Home, ledger: Json) -> None:
    """A folder that is gone is more likely an unmounted disk than a wish to forget everything."""
    if notes_are_missing(home, ledger):
        raise MemError(
            f"{home.knowledge} is missing or empty, though it held notes. Nothing was changed. "
            f"Restore it, or rebuild it from the stored conversations: {home.command} recompile --adopt"
        )


def lift_tombstones(knowledge: Knowledge) -> None:
    """A deleted fact that stands again, as when the user has typed it anew, is deleted no more."""
    for fact_id in [name for name in knowledge.tombstones.by_id if knowledge.fact(name)]:
        knowledge.lift_tombstone(fact_id)


def bring_home(knowledge: Knowledge) -> dict[str, str]:
    """Move notes that lie outside their scope back into it, where sync finds them. Returns where each went."""
    moved = {}
    for note in [note for note in knowledge.notes.values() if note.belongs_to]:
        if f"{note.scope}/{note.topic}.md" not in knowledge.unreadable and not note.is_empty:
            target = knowledge.open_note(note.scope, note.topic, note.project, note.title)
            if note.doubles:
                knowledge.rehome(note, target)
            else:
                fold_note(knowledge, note, target)
                moved[note.path] = target.path
    return moved


def empty_conflict_copies(knowledge: Knowledge) -> None:
    """What only a conflict copy holds goes to the original too, so that deleting the copy loses nothing."""
    for note in [note for note in knowledge.notes.values() if "conflict" in note.path.lower()]:
        originals = [other for other in knowledge.notes.values() if is_a_conflict_copy(note, other)]
        if originals:
            knowledge.rehome(note, min(originals, key=lambda other: len(other.path)))


def record_moves(knowledge: Knowledge, ledger: Json) -> None:
    """Mark each fact that is not in the note where we wrote it."""
    written = {fact_id: path for path, facts in ledger.items() for fact_id in facts}
    for note, fact in knowledge.facts():
        path = written.get(fact.id, note.path)
        # Another machine's merge files facts too, and leaves no topic on them.
        filed = path == f"{note.scope}/{UNFILED}.md" and not fact.topic
        if path != note.path and not (filed or marks.is_placed(fact) or path in knowledge.unreadable):
            knowledge.put(marks.marked(replace(fact, topic="", section=""), marks.PLACED))
