"""Finds the notes of some scopes, wherever under knowledge/ they have been moved or copied to."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from core.files import decode
from core.home import Home
from core.notes import frontmatter
from core.notes.listing import is_in_a_scope, note_entries, note_paths
from core.notes.note import scope_of_path
from core.notes.receipt_files import read_receipts
from core.notes.renumbered import with_ids
from core.notes.thinning import whole
from core.notes.written import Places
from core.projects import GENERAL, USER, scope_of

_PROJECT = re.compile(r"(?m)^project:(.*(?:\n[ \t]+\S.*)*)")
_OUR_FOOTNOTE = re.compile(r"(?m)^\[\^([a-z0-9]{8})\]:\s+(?:user|assistant|pasted|document), ")
_SCOPE_NAME = re.compile(r"-[a-z2-7]{4}$")


def read_note_text(path: Path) -> str:
    data = path.read_bytes()
    return ("\ufeff" if data.startswith(b"\xef\xbb\xbf") else "") + decode(data)


def read_with_ids(root: Path, path: str) -> str:
    return with_ids(Home(root.parent), path, read_note_text(root / path))


def read_whole_note(root: Path, path: str) -> str:
    """With the receipts that the note does not show."""
    return whole(read_with_ids(root, path), lambda name: read_receipts(root, name))


class Shelf:
    def __init__(self, root: Path, places: Places) -> None:
        self._root, self._places = root, places
        self._texts: dict[str, str] = {}
        self._in_folder: dict[str, list[str]] = {}
        self._is_own: dict[str, bool] = {}
        self.strays: dict[str, str] = {}  # The scope of each note that lies outside its scope's folder.

    def find(self, scopes: Iterable[str] | None) -> list[str]:
        """A folder of these scopes that cannot be listed is an error."""
        wanted = None if scopes is None else list(scopes)
        if wanted == []:
            return []
        listed = note_paths(self._root, wanted)
        everything = sorted(path for path, _ in note_entries(self._root, []))
        self._in_folder = {}
        for path in filter(is_in_a_scope, everything):
            self._in_folder.setdefault(scope_of_path(path), []).append(path)
        self.strays = {path: scope for path in everything if (scope := self._strayed_from(path))}
        return self._once_each({*listed, *(p for p, scope in self.strays.items() if not wanted or scope in wanted)})

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = read_whole_note(self._root, path)
        return self._texts[path]

    def _once_each(self, paths: set[str]) -> list[str]:
        """A link to a note is that note, and no copy of it."""
        links = {path for path in paths if os.path.islink(f"{self._root}/{path}")}
        if not links:
            return sorted(paths)
        by_file = {os.path.realpath(self._root / p): p for p in sorted(paths, key=lambda p: (p not in links, p))}
        return sorted(by_file.values())

    def _strayed_from(self, path: str) -> str:
        """Empty for a note in its place, and for a file that is no note."""
        if is_in_a_scope(path) and self._is_a_scope(scope := scope_of_path(path)):
            folders = path[len(scope) + 1 :].split("/")[:-1]  # A project's folder may have been dropped in here.
            named = self._named_scope(path) if any(map(_SCOPE_NAME.search, folders)) else ""
            return named if named.rpartition("/")[2] in folders else ""
        ids = _OUR_FOOTNOTE.findall(self._peek(path))
        if found := self._written_scope(ids) or (self._named_scope(path) if ids or is_in_a_scope(path) else ""):
            return found
        if is_in_a_scope(path):  # One that the user wrote goes with its neighbours.
            return next(filter(None, map(self._named_scope, self._in_folder[scope_of_path(path)])), "")
        return "" if not ids else USER if USER in re.split(r"\W+", path.rpartition("/")[0]) else GENERAL

    def _is_a_scope(self, folder: str) -> bool:
        """Not so a project's folder under another name, whose notes all say that they are another's."""
        if folder not in self._is_own:
            self._is_own[folder] = folder in (USER, GENERAL) or self._holds_its_own(folder)
        return self._is_own[folder]

    def _holds_its_own(self, folder: str) -> bool:
        paths = self._in_folder[folder]
        if any(self._named_scope(path) == folder for path in paths) or not any(map(self._named_scope, paths)):
            return True
        return bool(_SCOPE_NAME.search(folder)) and folder in map(scope_of_path, self._places.of.values())

    def _written_scope(self, ids: list[str]) -> str:
        scopes = Counter(scope_of_path(self._places.of[name]) for name in ids if name in self._places.of)
        usable = (s for s, _ in scopes.most_common() if s not in self._in_folder or self._is_a_scope(s))
        return next(usable, "")

    def _named_scope(self, path: str) -> str:
        found = _PROJECT.search(self._peek(path).partition("\n---")[0])
        project = frontmatter.scalar(found[1].splitlines()) if found else ""
        return scope_of(project) if project else ""

    def _peek(self, path: str) -> str:
        with contextlib.suppress(OSError):
            return self.text(path)
        return ""
