"""Catches up with what happened to the notes while we were not running."""

from dataclasses import replace

from core import clock
from core.errors import MemError
from core.files import Json
from core.home import Home
from core.notes import marks
from core.notes.index import INDEX
from core.notes.knowledge import Knowledge
from core.notes.listing import note_paths
from core.notes.note import UNFILED, scope_of_path
from core.tombstones import Tombstone
from core.types import Anchor


def notes_are_missing(home: Home, ledger: Json) -> bool:
    return bool(ledger) and not (home.knowledge / INDEX).exists() and not note_paths(home.knowledge)


def require_notes(home: Home, ledger: Json) -> None:
    """A folder that is gone is more likely an unmounted disk than a wish to forget everything."""
    if notes_are_missing(home, ledger):
        raise MemError(
            f"{home.knowledge} is missing or empty, though it held notes. Nothing was changed. "
            f"Restore it, or rebuild it from the stored conversations: {home.command} recompile --adopt"
        )


def record_deletions(knowledge: Knowledge, ledger: Json) -> None:
    """A fact that we wrote, and that no note holds now, gets a tombstone."""
    gone = {
        fact_id: (path, hashed, tuple(Anchor(*span) for span in spans))
        for path, facts in ledger.items()
        if path not in knowledge.unreadable
        for fact_id, (hashed, spans) in facts.items()
        if not knowledge.fact(fact_id)
    }
    for note in knowledge.notes.values():
        left = ((fact, hashed) for fact, hashed in note.orphans.values() if not knowledge.fact(fact.id))
        gone.update({fact.id: (note.path, hashed, tuple(fact.anchors)) for fact, hashed in left})
    for fact_id, (path, hashed, anchors) in gone.items():
        if fact_id not in knowledge.tombstones.by_id:
            knowledge.add_tombstone(Tombstone(fact_id, "deleted", clock.now(), hashed, scope_of_path(path), anchors))
    for _, fact in knowledge.facts():
        # Deleting one side of a dispute settles it. The other side may also be in a note that cannot be read.
        standing = tuple(other for other in fact.disputes if other not in knowledge.tombstones.by_id)
        if standing != fact.disputes:
            knowledge.put(replace(fact, disputes=standing))


def record_moves(knowledge: Knowledge, ledger: Json) -> None:
    """Mark each fact that is not in the note where we wrote it."""
    written = {fact_id: path for path, facts in ledger.items() for fact_id in facts}
    for note, fact in knowledge.facts():
        path = written.get(fact.id, note.path)
        # Another machine's merge files facts too, and leaves no topic on them.
        filed = path == f"{note.scope}/{UNFILED}.md" and not fact.topic
        if path != note.path and not (filed or marks.is_placed(fact) or path in knowledge.unreadable):
            knowledge.put(marks.marked(replace(fact, topic="", section=""), marks.PLACED))
