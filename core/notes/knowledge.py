"""All the notes, in memory. Changes stay here until they are promoted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from core import clock
from core.errors import BadNote, MemError
from core.files import decode
from core.notes.listing import note_paths
from core.notes.note import UNFILED, Note
from core.notes.parse import as_edited, parse_note
from core.projects import scope_of
from core.text import digest, text_hash
from core.tombstones import Tombstone, Tombstones
from core.types import Fact

_last_parsed: dict[str, tuple[str, Note]] = {}


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one fact, with the note that it was in before and after."""

    before: Fact | None
    after: Fact | None
    path_before: str | None
    path_after: str | None


class Knowledge:
    def __init__(self, root: Path, scopes: Iterable[str] | None = None) -> None:
        """Reads every note, or only those of some scopes. Hand edits show at once, dated now."""
        self.root = root
        self.notes: dict[str, Note] = {}
        self.unreadable: dict[str, str] = {}  # Path to cause. These are reported and left alone.
        self.as_read: dict[str, str] = {}
        self.touched: set[str] = set()
        self.new_tombstones: list[Tombstone] = []
        self._home_of: dict[str, str] = {}
        self._before: dict[str, tuple[Fact | None, str | None]] = {}
        now = clock.now()
        for path in note_paths(root, scopes):
            try:
                self.as_read[path] = read_note_text(root / path)
                self.notes[path] = _parsed(path, self.as_read[path], now)
            except (BadNote, OSError) as error:
                self.unreadable[path] = getattr(error, "strerror", None) or str(error)
        self._link(now)

    @cached_property
    def tombstones(self) -> Tombstones:
        return Tombstones(self.root)

    def fact(self, fact_id: str) -> Fact | None:
        return self.notes[self._home_of[fact_id]].facts[fact_id] if fact_id in self._home_of else None

    def note_of(self, fact_id: str) -> Note:
        return self.notes[self._home_of[fact_id]]

    def notes_in(self, scope: str) -> list[Note]:
        return [self.notes[path] for path in sorted(self.notes) if path.startswith(scope + "/")]

    def facts(self, scope: str | None = None) -> Iterator[tuple[Note, Fact]]:
        for note in self.notes_in(scope) if scope else [self.notes[path] for path in sorted(self.notes)]:
            yield from ((note, fact) for fact in list(note.facts.values()))

    def scopes(self) -> dict[str, str | None]:
        """Each scope that has notes, and its project."""
        found: dict[str, str | None] = {}
        for _, note in sorted(self.notes.items()):
            # A note that the user brought over from another scope still names the project that it came from.
            named = note.project if note.scope.startswith("projects/") else None
            at_home = named and scope_of(named) == note.scope
            found[note.scope] = named if at_home else found.get(note.scope) or named
        return found

    def open_note(self, scope: str, topic: str, project: str | None, title: str = "") -> Note:
        """The note, created if need be, and marked as changed."""
        path = f"{scope}/{topic}.md"
        if path in self.unreadable:
            raise MemError(f"{self.root / path} cannot be changed: {self.unreadable[path]}.")
        if path not in self.notes:
            title = title or ("Unfiled" if topic == UNFILED else title_of(topic))
            self.notes[path] = Note.new(path, title, project if scope.startswith("projects/") else None)
        self.touched.add(path)
        return self.notes[path]

    def put(self, fact: Fact, note: Note | None = None, section: str = "") -> None:
        """Replace a fact where it is, or place it in a note, taking it out of any other."""
        note = note or self.note_of(fact.id)
        self._remember(fact.id)
        if self._home_of.get(fact.id, note.path) != note.path:
            self.remove(fact.id)
        note.put(fact, section)
        self._home_of[fact.id] = note.path
        self.touched.add(note.path)

    def remove(self, fact_id: str) -> None:
        self._remember(fact_id)
        path = self._home_of.pop(fact_id)
        self.notes[path].remove(fact_id)
        self.touched.add(path)

    def add_tombstone(self, tombstone: Tombstone) -> None:
        self.tombstones.add(tombstone)
        self.new_tombstones.append(tombstone)

    def changes(self) -> list[Change]:
        """Since the notes were read or last promoted."""
        found = (
            Change(before, self.fact(fact_id), path, self._home_of.get(fact_id))
            for fact_id, (before, path) in self._before.items()
        )
        return [change for change in found if (change.before, change.path_before) != (change.after, change.path_after)]

    def rendered(self) -> dict[str, str | None]:
        """The new text of each file that differs from the disk. None deletes a note that has nothing left in it."""
        files: dict[str, str | None] = {stone.path: stone.render() for stone in self.new_tombstones}
        for path in sorted(self.touched):
            text = None if self.notes[path].is_empty else self.notes[path].render()
            if text != self.as_read.get(path):
                files[path] = text
        return files

    def mark_saved(self, files: dict[str, str | None]) -> None:
        for path in self.touched:
            if self.notes[path].is_empty:
                del self.notes[path]
                self.as_read.pop(path, None)
            elif text := files.get(path):
                self.as_read[path] = text
        self.touched, self.new_tombstones, self._before = set(), [], {}

    def _remember(self, fact_id: str) -> None:
        self._before.setdefault(fact_id, (self.fact(fact_id), self._home_of.get(fact_id)))

    def _link(self, now: str) -> None:
        """Give each id one home, and reunite a bullet that the user moved with the footnote that stayed behind."""
        orphans = {fact_id: pair for note in self.notes.values() for fact_id, pair in note.orphans.items()}
        for note in sorted(self.notes.values(), key=lambda note: bool(note.edited)):
            if note.edited or note.orphans:
                self.touched.add(note.path)
            for fact_id, fact in list(note.facts.items()):
                if fact_id in self._home_of:
                    self._copied(note, fact)
                    continue
                if fact_id in note.edited and fact_id in orphans:
                    moved, hashed = orphans[fact_id]
                    same = hashed == text_hash(fact.text)
                    note.facts[fact_id] = replace(moved, text=fact.text) if same else as_edited(moved, fact.text, now)
                self._home_of[fact_id] = note.path

    def _copied(self, note: Note, fact: Fact) -> None:
        """A second bullet with one id: the user's own fact if it differs in words or scope, else a mere double."""
        first = self.note_of(fact.id)
        section = note.section_of(fact.id)
        note.remove(fact.id)
        self.touched.add(note.path)
        if first.facts[fact.id].text != fact.text or first.scope != note.scope:
            copy = replace(fact, id=digest(note.path, fact.id))
            note.put(copy, section)
            self._home_of[copy.id] = note.path


def _parsed(path: str, text: str, now: str) -> Note:
    """A run reads the notes several times, but parses each text once. A hand edit is dated anew each time."""
    seen, note = _last_parsed.get(path, (None, None))
    if note is None or seen != text or note.edited:
        note = parse_note(path, text, now)
        _last_parsed[path] = (text, note)
    return note.copy()


def title_of(topic: str) -> str:
    return topic.rsplit("/", 1)[-1].replace("-", " ").capitalize()


def read_note_text(path: Path) -> str:
    data = path.read_bytes()
    return ("\ufeff" if data.startswith(b"\xef\xbb\xbf") else "") + decode(data)
