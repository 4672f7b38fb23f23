"""The notes as they are found: each fact in one home, whatever has been copied, moved or restored."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from core import clock
from core.errors import BadNote
from core.notes import copies, marks
from core.notes.body import as_edited
from core.notes.buried import bury
from core.notes.note import Note, scope_of_path
from core.notes.parse import parse_note
from core.notes.salvage import salvage
from core.notes.shelf import Shelf
from core.notes.written import Places, read_last_written
from core.projects import scope_of
from core.set_aside import describe_bug
from core.text import digest, text_hash
from core.tombstones import Tombstones
from core.types import Fact

_last_parsed: dict[str, tuple[str, Note]] = {}


class Snapshot:
    def __init__(self, root: Path, scopes: Iterable[str] | None = None, to_write: bool = False) -> None:
        """Reads every note, or only those of some scopes. Hand edits show at once, dated now.

        Readers also get the sound facts of a note that cannot be parsed. Whoever means `to_write` does not.
        """
        self.root = root
        self.notes: dict[str, Note] = {}
        self.copies: dict[str, Note] = {}  # Files that only repeat a note. They follow it, and are otherwise ignored.
        self.unreadable: dict[str, str] = {}  # Path to cause. These are reported and left alone.
        self.buried: dict[str, list[str]] = {}  # By path, the deleted or forgotten facts that an old copy holds.
        self.as_read: dict[str, str] = {}
        self.touched: set[str] = set()
        self._places = Places(root)
        self._home_of: dict[str, str] = {}
        self._changed_copies: set[str] = set()
        self._doubled: dict[str, list[Note]] = {}
        self._read(None if scopes is None else list(scopes), to_write)

    def fact(self, fact_id: str) -> Fact | None:
        return self.notes[self._home_of[fact_id]].facts[fact_id] if fact_id in self._home_of else None

    def note_of(self, fact_id: str) -> Note:
        return self.notes[self._home_of[fact_id]]

    def paths(self) -> list[str]:
        """Of every file that is a note, whether it is a copy or cannot be read."""
        return sorted({*self.notes, *self.copies, *self.unreadable})

    def notes_in(self, scope: str) -> list[Note]:
        return [self.notes[path] for path in sorted(self.notes) if self.notes[path].scope == scope]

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

    def _make_double(self, note: Note, fact: Fact) -> None:
        del note.facts[fact.id]
        note.doubles[fact.id] = fact
        self._doubled.setdefault(fact.id, []).append(note)

    def _make_copy(self, note: Note) -> None:
        self.copies[note.path] = self.notes.pop(note.path)
        self._changed_copies |= self.touched & {note.path}
        self.touched.discard(note.path)

    def _read(self, scopes: list[str] | None, to_write: bool) -> None:
        shelf, now = Shelf(self.root, self._places), clock.now()
        self._parse(shelf, shelf.find(scopes), now, to_write)
        # Whether a note from another project was moved here or only copied shows in that project.
        named = {scope_of(note.project) for note in self.notes.values() if copies.is_foreign(note)}
        if scopes and (others := named - set(scopes)):
            self._parse(shelf, shelf.find([*scopes, *others]), now, to_write)
        self._bury()
        self._link(now)
        if scopes and others:
            self._keep_only(scopes)

    def _parse(self, shelf: Shelf, paths: list[str], now: str, to_write: bool) -> None:
        self.notes = {}
        for path in paths:
            scope = shelf.strays.get(path, "")
            try:
                self.as_read[path] = shelf.text(path)
                self.notes[path] = _parsed(path, self.as_read[path], now, scope)
            except OSError as error:
                self.unreadable[path] = error.strerror or str(error)
            except BadNote as error:
                self.unreadable[path] = str(error)
                if not to_write and (sound := salvage(path, self.as_read[path], now, scope)):
                    self.notes[path] = sound
            except Exception as error:  # A bug, which must not stop the other notes.
                self.unreadable[path] = describe_bug(error)

    def _bury(self) -> None:
        stones = Tombstones(self.root, strict=False) if self.notes else None
        if not (stones and stones.by_id):
            return
        for path, note in self.notes.items():
            if self.as_read[path] == read_last_written(self._places.home, path):
                continue
            before = note.copy()
            # Nothing is ever erased from a note that cannot be parsed, so the ledger does not vouch for it.
            if gone := bury(note, stones, {} if path in self.unreadable else self._places.of):
                self.buried[path] = gone
            if note != before:
                self.touched.add(path)

    def _keep_only(self, scopes: list[str]) -> None:
        def is_asked(path: str, note: Note | None) -> bool:
            return scope_of_path(path) in scopes or bool(note and note.scope in scopes)

        self.unreadable = {p: cause for p, cause in self.unreadable.items() if is_asked(p, self.notes.get(p))}
        self.notes = {path: note for path, note in self.notes.items() if is_asked(path, note)}
        self.copies = {path: note for path, note in self.copies.items() if is_asked(path, note)}
        self._home_of = {fact_id: path for fact_id, path in self._home_of.items() if path in self.notes}

    def _link(self, now: str) -> None:
        """Give each id one home."""
        self._reunite(now)
        holders: dict[str, list[Note]] = {}
        for note in self.notes.values():
            for fact_id in note.facts:
                self._home_of[fact_id] = note.path
                holders.setdefault(fact_id, []).append(note)
        for fact_id, notes in holders.items():
            if len(notes) > 1:
                self._choose_home(fact_id, notes)
        for note in [note for note in self.notes.values() if note.doubles and not note.facts]:
            original = self.note_of(next(iter(note.doubles)))
            if note.title == original.title or note.belongs_to:
                self._make_copy(note)

    def _reunite(self, now: str) -> None:
        """A bullet that the user moved gets the footnote that stayed behind."""
        orphans = {fact_id: pair for note in self.notes.values() for fact_id, pair in note.orphans.items()}
        for note in self.notes.values():
            if note.edited or note.orphans:
                self.touched.add(note.path)
            for fact in [note.facts[name] for name in note.edited & orphans.keys() & note.facts.keys()]:
                moved, hashed = orphans[fact.id]
                same = hashed == text_hash(note.words_of(fact))
                note.facts[fact.id] = replace(moved, text=fact.text) if same else as_edited(moved, fact.text, now)

    def _choose_home(self, fact_id: str, notes: list[Note]) -> None:
        written_to = self._places.of.get(fact_id)
        notes.sort(key=lambda n: (n.path in self.unreadable, copies.claim(n, n.facts[fact_id], written_to)))
        home = notes[0]
        self._home_of[fact_id] = home.path
        for note in notes[1:]:
            fact, kept = note.facts[fact_id], home.facts[fact_id]
            if not copies.is_a_double(note, fact, home):
                self._make_own(note, fact, compare=note.scope == home.scope)
                continue
            is_typed = fact_id in note.edited
            self._make_double(note, replace(kept, text=fact.text) if is_typed and kept.live else fact)
            if not (is_typed or fact_id in home.edited) and copies.outdates(fact, kept, self.fact):
                home.put(replace(fact, text=kept.text) if note.words_of(fact) == home.words_of(kept) else fact)
                self.touched.add(home.path)

    def _make_own(self, note: Note, fact: Fact, compare: bool) -> None:
        own_id = digest(note.path, fact.id, fact.text)
        note.rename(fact.id, own_id)
        if compare:
            note.facts[own_id] = marks.marked(note.facts[own_id], marks.COMPARE, marks.NEW)
        self._home_of[own_id] = note.path
        self.touched.add(note.path)


def _parsed(path: str, text: str, now: str, belongs_to: str) -> Note:
    """A run reads the notes several times, but parses each text once. A hand edit is dated anew each time."""
    seen, note = _last_parsed.get(path, (None, None))
    if note is None or seen != text or note.edited or note.belongs_to != belongs_to:
        note = parse_note(path, text, now, belongs_to)
        _last_parsed[path] = (text, note)
    return note.copy()
