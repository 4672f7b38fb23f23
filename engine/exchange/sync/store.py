"""Which files travel, and what a tree must be like before any of it is believed or pushed."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from core.errors import BadNote, MemError
from core.files import decode, parse_line
from core.notes.index import INDEX
from core.notes.knowledge import Knowledge
from core.notes.listing import note_paths
from core.notes.note import FORMAT, Note, renamed
from core.notes.parse import parse_note
from core.text import shorten
from core.tombstones import FOLDER, Tombstone, parse_tombstone
from core.vocabulary import EDIT_SESSION
from engine.exchange.sync.git import Entry, Git

Files = dict[str, str]  # Path under knowledge/, and text.

MARKER = ".memory-format"
MAX_FILE = 5 << 20
MAX_TOTAL = 200 << 20

_NOTE = re.compile(r"(?:user|general|projects/[^./][^/]*)(?:/[^./][^/]*)*/[^./][^/]*\.md")
_STONE = re.compile(rf"{re.escape(FOLDER)}/[\w-]+\.json")
_FROM_THE_HOST = re.compile(r"(?i)(?:readme|licen[cs]e|copying)(?:\.\w+)?|\.git(?:ignore|attributes|keep)")
_UNSAFE = re.compile(r"(?i)[\x00-\x1f\x7f\\\ud800-\udfff]|(?:^|/)(?:\.{0,2}|\.git|git~1)(?:/|$)|[^/]{256}|.{800}")
_NOT_ON_WINDOWS = re.compile(r'(?i)[<>:"|?*]|[. ]/|/(?:con|prn|aux|nul|com\d|lpt\d)[./]')


class Refused(MemError):
    """A tree is not fit to be read or pushed. The message is a clause that says why."""


def is_note(path: str) -> bool:
    return bool(_NOTE.fullmatch(path))


def is_stone(path: str) -> bool:
    return bool(_STONE.fullmatch(path))


def travels(path: str) -> bool:
    return is_note(path) or is_stone(path) or path == MARKER


def local_files(knowledge: Knowledge) -> Files:
    """As they were read or last promoted. A mere copy stays at home, as does a note with only a title."""
    notes = (note for note in knowledge.notes.values() if not (note.is_empty or note.belongs_to))
    files = {note.path: knowledge.as_read[note.path] for note in notes}
    for path in (knowledge.root / FOLDER).glob("*.json"):
        if is_stone(name := f"{FOLDER}/{path.name}"):
            files[name] = decode(path.read_bytes())
    try:
        vet(Entry(path, "100644", "", len(text.encode())) for path, text in files.items())
    except Refused as error:
        raise MemError(f"{knowledge.root} cannot be synced: {error}. Rename or split it, then run again.") from error
    return {**files, MARKER: f"{FORMAT}\n"}


def is_as_read(knowledge: Knowledge) -> bool:
    return knowledge.as_read == Knowledge(knowledge.root, to_write=True).as_read


def needs_no_commit(path: str, text: str, committed: str | None) -> bool:
    """0.1.0 gives a struck or commented bullet a footnote. If we pushed its removal, it would push it back."""
    if text == committed or not (committed and is_note(path) and EDIT_SESSION in committed):
        return text == committed
    try:
        note = parse_note(path, committed, "")
    except BadNote:
        return False
    typed = "\n".join(line for line in note.body if isinstance(line, str))
    sessions = {r.session if f"[^{name}]" in typed else "" for name, (f, _) in note.orphans.items() for r in f.receipts}
    return sessions == {EDIT_SESSION} and note.render() == text


def read_files(git: Git, entries: Iterable[Entry]) -> Files:
    wanted = [entry for entry in entries if entry.is_file and travels(entry.path) and entry.size <= MAX_FILE]
    texts = git.contents(wanted).items()
    return {path: "\ufeff" * data.startswith(b"\xef\xbb\xbf") + decode(data) for path, data in texts}


def strangers(entries: Iterable[Entry]) -> list[str]:
    """Files that are neither ours nor what a git host puts in a new repository."""
    paths = (entry.path for entry in entries)
    return [path for path in paths if not (travels(path) or path == INDEX or _FROM_THE_HOST.fullmatch(path))]


def vet(entries: Iterable[Entry]) -> None:
    """Needs names and sizes only, so nothing oversized is ever loaded."""
    seen: dict[str, str] = {}
    total = 0
    for entry in entries:
        name, total = shorten(ascii(entry.path) if _UNSAFE.search(entry.path) else entry.path, 120), total + entry.size
        if _UNSAFE.search(entry.path) or (sys.platform == "win32" and _NOT_ON_WINDOWS.search(entry.path)):
            raise Refused(f"{name} is not a safe path inside the store")
        if not entry.is_file:
            raise Refused(f"{name} is a {'symlink' if entry.mode == '120000' else 'submodule'}")
        if entry.size > MAX_FILE:
            raise Refused(f"{name} is too large, at {entry.size:,} bytes; the limit is {MAX_FILE >> 20} MB")
        if total > MAX_TOTAL:
            raise Refused(f"{name} takes the files over the limit of {MAX_TOTAL >> 20} MB in all")
        if travels(entry.path):
            if ".md/" in entry.path.lower():
                raise Refused(f"{name} is in a folder that is named like a note")
            folded = _folded(entry.path)
            if folded in seen:
                raise Refused(f"{name} and {seen[folded]} are one file on macOS and Windows")
            seen[folded] = name


def follow_spelling(root: Path, base: Files, theirs: Files) -> None:
    """Rename notes that the remote names in another case. On macOS, writing one and deleting the other loses both."""
    local = {_folded(path): path for path in note_paths(root)}
    for path in filter(is_note, theirs.keys() - base.keys()):
        mine = local.get(_folded(path), path)
        if mine != path and mine.rpartition("/")[0] == path.rpartition("/")[0]:
            (root / mine).rename(root / path)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def require_format(marker: str | None, where: str) -> None:
    version = (marker or str(FORMAT)).strip()
    if version != str(FORMAT):
        raise MemError(
            f"{where} has note format {shorten(version, 12)}, and this version reads format {FORMAT}. "
            "Update memory-agent on this machine. Nothing was taken from it, and nothing was pushed."
        )


def read_stones(files: Files) -> dict[str, Tombstone]:
    stones = {}
    for path in filter(is_stone, files):
        try:
            stones[path] = stone = parse_tombstone(parse_line(files[path].encode()) or {})
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise Refused(f"{path} is damaged") from error
        if stone.path != path or any(not 0 <= anchor.start <= anchor.end for anchor in stone.anchors):
            raise Refused(f"{path} is damaged")
    return stones


class NotesVersion(Knowledge):
    """The notes and tombstones of one commit or machine, read from text and never from the disk."""

    def __init__(self, like: Knowledge, files: Files, now: str) -> None:
        super().__init__(like.root, ())
        self.files = dict(files)
        self.stones = read_stones(files)
        for path in sorted(filter(is_note, files)):
            try:
                self.notes[path] = parse_note(path, files[path], now)
            except BadNote as error:
                raise Refused(f"{path} cannot be read: {error}") from error
        self._link(now)
        self._bodies = {path: list(note.body) for path, note in self.notes.items()}

    def layout(self, path: str) -> Note | None:
        """The note with the lines that it came with: removing a fact here is not a change that this side made."""
        return replace(self.notes[path], body=self._bodies[path]) if path in self.notes else None

    def record_deletions(self, now: str) -> None:
        """A footnote without its bullet was deleted by hand where we do not run, as on the git host's site."""
        for note in self.notes.values():
            for fact, hashed in note.orphans.values():
                stone = Tombstone(fact.id, "deleted", now, hashed, note.scope, tuple(fact.anchors))
                if not self.fact(fact.id) and stone.path not in self.stones:
                    self.stones[stone.path], self.files[stone.path] = stone, stone.render()

    def rename(self, old_id: str, new_id: str) -> None:
        note = self.note_of(old_id)
        note.rename(old_id, new_id)
        self._bodies[note.path] = renamed(self._bodies[note.path], old_id, new_id)
        self._home_of[new_id] = self._home_of.pop(old_id)
