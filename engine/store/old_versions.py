"""An older version of a note is back, from a backup, a sync tool or an open editor. What came since still holds."""

import contextlib
from collections import Counter
from dataclasses import replace
from functools import cached_property

from core import clock
from core.errors import BadNote
from core.files import Json
from core.home import Home
from core.notes import frontmatter
from core.notes.copies import outdates
from core.notes.knowledge import Change, Knowledge
from core.notes.lineage import withdraw
from core.notes.markdown import unescape
from core.notes.note import Note
from core.notes.parse import parse_note
from core.notes.written import read_last_written
from core.runs import Runs
from core.types import Fact


class Past:
    """The notes as code left them."""

    def __init__(self, home: Home, ledger: Json) -> None:
        self._home, self.ledger = home, ledger

    def text(self, path: str) -> str | None:
        return read_last_written(self._home, path)

    def note(self, path: str) -> Note:
        """A home that kept no text yet has the facts in its runs."""
        with contextlib.suppress(BadNote):
            if text := self.text(path):
                return parse_note(path, text, clock.now())
        facts = (self.last_changes[name].after for name in self.ledger.get(path, ()) if name in self.last_changes)
        return Note(path, "", facts={fact.id: fact for fact in facts if fact})

    @cached_property
    def last_changes(self) -> dict[str, Change]:
        runs = Runs(self._home)
        changes = (change for run in filter(None, map(runs.get, runs.ids())) for change in run.changes)
        return {fact.id: change for change in changes if (fact := change.after or change.before)}


def catch_up(knowledge: Knowledge, past: Past) -> list[str]:
    """Make again the changes that older versions lack, and return the notes concerned."""
    _settle_returned(knowledge, past)
    orphans = {fact_id for note in knowledge.notes.values() for fact_id in note.orphans}
    stale = []
    for path, ids in past.ledger.items():
        text = past.text(path)
        is_whole = all(knowledge.fact(name) and knowledge.note_of(name).path == path for name in ids)
        if path in knowledge.unreadable or (is_whole and text in (None, knowledge.as_read.get(path))):
            continue
        written = past.note(path)
        heir = _heir(knowledge, written)
        unseen = _unseen(knowledge, heir, written) if heir else []
        moved = [f for f in written.facts.values() if knowledge.fact(f.id) and knowledge.note_of(f.id).path != path]
        redone = [_make_again(knowledge, fact, written, heir) for fact in unseen + moved if fact.id not in orphans]
        stale += [heir.path] if heir and any(redone) else []
    return stale


def _settle_returned(knowledge: Knowledge, past: Past) -> None:
    """What an undo, a rewind or a new reading took out stays out. What the user typed again gets its receipts back."""
    known = {fact_id for facts in past.ledger.values() for fact_id in facts}
    withdrawn = set()
    for note, fact in knowledge.facts():
        change = None if fact.id in known else past.last_changes.get(fact.id)
        if change and change.before and not change.after:
            if fact.id not in note.edited:
                withdrawn.add(fact.id)
            elif change.before.text == fact.text and change.before.status == "current":
                knowledge.put(change.before)
    withdraw(knowledge, withdrawn)


def _heir(knowledge: Knowledge, written: Note) -> Note | None:
    """The note as it is now, perhaps under another name."""
    if written.path in knowledge.copies:  # All that this version holds has moved on since.
        return knowledge.notes.setdefault(written.path, knowledge.copies.pop(written.path))
    if written.path in knowledge.notes:
        return knowledge.notes[written.path]
    homes = Counter(knowledge.note_of(name).path for name in written.facts if knowledge.fact(name))
    notes = (knowledge.notes[path] for path, _ in homes.most_common())
    return next((note for note in notes if note.title == written.title), None)


def _unseen(knowledge: Knowledge, note: Note, written: Note) -> list[Fact]:
    """Someone who deletes a fact leaves the frontmatter as it is. An older version has the frontmatter of its day."""
    keys = frontmatter.split(knowledge.as_read.get(note.path, "").removeprefix("\ufeff").splitlines())[0]
    if "sources" not in keys and not note.revision:
        return []
    if note.revision or written.revision:
        return list(written.facts.values()) if note.revision != written.revision else []
    updated, sources = frontmatter.scalar(keys.get("updated", []))[:10], frontmatter.strings(keys["sources"])
    receipts = (receipt for fact in written.facts.values() for receipt in fact.receipts)
    is_older = any(receipt.session not in sources or (receipt.at or "")[:10] > updated for receipt in receipts)
    return list(written.facts.values()) if is_older else []


def _make_again(knowledge: Knowledge, fact: Fact, written: Note, heir: Note | None) -> bool:
    """A fact that the user changed in the older version stays as they left it."""
    current = knowledge.fact(fact.id)
    if not current:
        if heir and fact.id not in knowledge.tombstones.by_id:
            knowledge.put(fact, heir, unescape(written.section_of(fact.id)))
        return bool(knowledge.fact(fact.id))
    note = knowledge.note_of(fact.id)
    if note.words_of(current) == written.words_of(fact):
        fact = replace(fact, text=current.text)
    if current == fact or fact.id in note.edited or outdates(current, fact, knowledge.fact):
        return False
    knowledge.put(fact, note, unescape(written.section_of(fact.id)))
    return True
