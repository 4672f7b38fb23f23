"""All the notes, in memory. Changes stay here until they are promoted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from core.errors import MemError
from core.notes.markdown import unescape
from core.notes.note import UNFILED, Note
from core.notes.shelf import read_note_text as read_note_text
from core.notes.snapshot import Snapshot
from core.tombstones import Tombstone, Tombstones
from core.types import Fact


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one fact, with the note that it was in before and after."""

    before: Fact | None
    after: Fact | None
    path_before: str | None
    path_after: str | None


class Knowledge(Snapshot):
    def __init__(self, root: Path, scopes: Iterable[str] | None = None, to_write: bool = False) -> None:
        super().__init__(root, scopes, to_write)
        self.new_tombstones: list[Tombstone] = []
        self.lifted: list[Tombstone] = []
        self._before: dict[str, tuple[Fact | None, str | None]] = {}

    @cached_property
    def tombstones(self) -> Tombstones:
        return Tombstones(self.root)

    def open_note(self, scope: str, topic: str, project: str | None, title: str = "") -> Note:
        """The note, created if need be, and marked as changed."""
        path = f"{scope}/{topic}.md"
        if path in self.unreadable:
            raise MemError(f"{self.root / path} cannot be changed: {self.unreadable[path]}.")
        if path in self.copies:
            self.notes[path] = self.copies.pop(path)
        if path not in self.notes:
            title = title or ("Unfiled" if topic == UNFILED else title_of(topic))
            self.notes[path] = Note.new(path, title, project if scope.startswith("projects/") else None)
        self.touched.add(path)
        return self.notes[path]

    def put(self, fact: Fact, note: Note | None = None, section: str = "") -> None:
        """Replace a fact where it is, or place it in a note, taking it out of any other."""
        note = note or self.note_of(fact.id)
        self._remember(fact.id)
        before = self.fact(fact.id)
        if self._home_of.get(fact.id, note.path) != note.path:
            self._take_out(fact.id)
        note.put(fact, section)
        self._home_of[fact.id] = note.path
        self.touched.add(note.path)
        if before and (before.text, before.live, before.receipts) != (fact.text, fact.live, fact.receipts):
            self._update_doubles(fact.id)

    def remove(self, fact_id: str) -> None:
        self._remember(fact_id)
        self._take_out(fact_id)
        self._update_doubles(fact_id)

    def rehome(self, copy: Note, target: Note) -> None:
        """Give a copy's own facts to another note. They stay in the copy as doubles."""
        for fact, section in [(fact, copy.section_of(fact.id)) for fact in copy.facts.values()]:
            self._remember(fact.id)
            self._make_double(copy, fact)
            del self._home_of[fact.id]
            self.put(fact, target, unescape(section))
        self._make_copy(copy)

    def start_run(self, missing: Iterable[tuple[str, Fact]]) -> None:
        """From here on, `changes` are the loss of these facts from these notes, and whatever follows."""
        self._before = {fact.id: (fact, path) for path, fact in missing}

    def add_tombstone(self, tombstone: Tombstone) -> None:
        self.tombstones.add(tombstone)
        self.new_tombstones.append(tombstone)

    def lift_tombstone(self, fact_id: str) -> None:
        """Take a deletion back. Forgetting is for good."""
        if (stone := self.tombstones.by_id.get(fact_id)) and stone.why == "deleted":
            self.tombstones.remove(fact_id)
            self.lifted.append(stone)

    def changes(self) -> list[Change]:
        """Since the notes were read or last promoted."""
        found = (
            Change(before, self.fact(fact_id), path, self._home_of.get(fact_id))
            for fact_id, (before, path) in self._before.items()
        )
        return [change for change in found if (change.before, change.path_before) != (change.after, change.path_after)]

    def rendered(self) -> dict[str, str | None]:
        """The new text of each file that differs from the disk. None deletes a note that has nothing left in it."""
        files: dict[str, str | None] = {stone.path: None for stone in self.lifted}
        files.update({stone.path: stone.render() for stone in self.new_tombstones})
        for path in sorted(self.touched | self._changed_copies):
            note = self.notes.get(path) or self.copies[path]
            text = None if note.is_empty else note.render()
            if text != self.as_read.get(path):
                files[path] = text
        return files

    def mark_saved(self, files: dict[str, str | None]) -> None:
        for path in self.touched | self._changed_copies:
            held = self.notes if path in self.notes else self.copies
            if held[path].is_empty:
                del held[path]
                self.as_read.pop(path, None)
            elif text := files.get(path):
                self.as_read[path] = text
        self.touched, self.new_tombstones, self.lifted, self._before = set(), [], [], {}
        self._changed_copies = set()

    def _remember(self, fact_id: str) -> None:
        self._before.setdefault(fact_id, (self.fact(fact_id), self._home_of.get(fact_id)))

    def _take_out(self, fact_id: str) -> None:
        path = self._home_of.pop(fact_id)
        self.notes[path].remove(fact_id)
        self.touched.add(path)

    def _update_doubles(self, fact_id: str) -> None:
        """Or a copy would one day bring back what has been replaced or taken out."""
        fact = self.fact(fact_id)
        for note in (note for note in self._doubled.get(fact_id, ()) if fact_id in note.doubles):
            if fact and fact.live == note.doubles[fact_id].live:
                note.doubles[fact_id] = fact
            else:
                note.remove(fact_id)
            (self._changed_copies if note.path in self.copies else self.touched).add(note.path)


def title_of(topic: str) -> str:
    return topic.rsplit("/", 1)[-1].replace("-", " ").capitalize()
