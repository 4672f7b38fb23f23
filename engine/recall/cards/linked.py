"""The table of a project's decisions, as the projects that are linked to it get them."""

from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.projects import project_name
from core.projects.links import SHARED_KIND
from core.set_aside import SetAside
from core.standing import last_said, user_statements
from engine.recall.cards.building import entries_of
from engine.recall.cards.card import LINKED
from engine.recall.cards.weights import Entry, table_of
from engine.recall.inject.ranking import score

SAID_BY_THE_USER = 2


def build_linked(knowledge: Knowledge, scope: str, sources: dict[str, str], aside: SetAside, stamp: list[str]) -> bytes:
    notes = [note for note in knowledge.notes_in(scope) if note.path in sources]
    newest = max(filter(None, (last_said(fact) for note in notes for fact in note.live)), default=None)
    entries = [
        _from_outside(entry, note, newest, sources[note.path])
        for note in notes
        for entry in entries_of(knowledge, note, newest, aside)
        if note.facts[entry.card.id].kind == SHARED_KIND
    ]
    entries.sort(key=lambda entry: (-entry.card.score, entry.card.id))
    return table_of(entries, {"sources": sources, "stamp": stamp, "bugs": 0})


def _from_outside(entry: Entry, note: Note, newest: str | None, signature: str) -> Entry:
    """Its files, commands and pin are the other project's."""
    card, fact = entry.card, note.facts[entry.card.id]
    is_the_users = bool(user_statements(fact))
    card.section, card.group, card.package, card.pinned, card.signature = LINKED, "", "", False, signature
    card.labels += ", unverified" * (not is_the_users) + f", decided in {project_name(note.project or note.scope)}"
    card.score = score(fact, newest) + SAID_BY_THE_USER * is_the_users
    entry.paths, entry.commands = set(), set()
    return entry
