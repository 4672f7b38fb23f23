"""Files that a fact names, and that its repository no longer holds."""

import os
import re
from functools import cached_property

from core.files import Json
from core.home import Home
from core.language.negation import is_negative
from core.projects import Projects, scope_of
from core.repository import find_repository

MAX_ENTRIES = 20_000  # In a larger tree, a file that is not where the fact says may still be somewhere.

_EXTENSIONS = frozenset(
    """bash c cc cfg clj conf cpp cs css dart ex exs go gradle h hpp hs html ini java js json jsonc jsx kt lua md mdx
    mjs php proto ps1 py rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig
    zsh""".split()  # noqa: SIM905
)
_PATH = r"(?<![\w./~$%*<>{}:@\\-])(?:\./)?((?:[\w.-]+/)*[\w-][\w.-]*\.(\w+))(?![\w/*])"
_NOT_WALKED = {".git", "node_modules", "__pycache__", ".venv", "venv", ".tox", ".mypy_cache"}
_MADE_OR_REMOVED = r"(?i)\b(?:removed|deleted|generate[sd]?|creates?|writes?)\b"


class LostFiles:
    """Make one for a folder, and ask it about many facts: the tree is walked once at most."""

    def __init__(self, folder: str | None) -> None:
        repository = find_repository(folder) if folder and os.path.isdir(folder) else None
        self._top = repository[0] if repository else None

    def named_in(self, text: str) -> list[str]:
        """Empty outside a repository, and for a fact that forbids a file or tells how one is made."""
        if not self._top or "." not in text[:-1]:
            return []
        named = [path for path, extension in re.findall(_PATH, text) if _is_a_file(path, extension)]
        lost = [path for path in dict.fromkeys(named) if not os.path.lexists(os.path.join(self._top, path))]
        if not lost or is_negative(text) or re.search(_MADE_OR_REMOVED, text) or self._paths is None:
            return []
        return [path for path in lost if f"/{path.lower()}\n" not in self._paths]

    @cached_property
    def _paths(self) -> str | None:
        paths: list[str] = []
        for folder, folders, names in os.walk(self._top or ""):
            folders[:] = [name for name in folders if name not in _NOT_WALKED]
            paths += [f"{folder}/{name}\n" for name in names]
            if len(paths) > MAX_ENTRIES:
                return None
        return "".join(paths).replace("\\", "/").lower()


def flag_lost_files(home: Home, hits: list[Json], folder: str) -> None:
    """Only the project that the folder belongs to has a working tree to look in."""
    facts = [hit for hit in hits if hit["type"] == "fact"]
    scope, lost = (scope_of(Projects(home).resolve(folder)) if facts else ""), LostFiles(folder)
    for hit in facts:
        hit["missing_files"] = lost.named_in(hit["text"]) if hit["scope"] == scope else []


def _is_a_file(path: str, extension: str) -> bool:
    """Node.js is a product, and example.com/a.html and ../a.py are not in the repository."""
    first, slash, _ = path.partition("/")
    elsewhere = first == ".." or (bool(slash) and "." in first[1:])
    return extension in _EXTENSIONS and not elsewhere and (bool(slash) or extension != "js")
