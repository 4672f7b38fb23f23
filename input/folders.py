"""Finding folders by pattern. It stands alone so that `capture` loads nothing else of this package."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

SKIPPED_FOLDERS = frozenset({".git", "node_modules", "__pycache__", ".venv", "site-packages", ".Trash", ".trash"})


def leaves(places: list[tuple[Path, str]]) -> Iterator[tuple[str, Callable[[str], object]]]:
    """Each folder that a glob pattern reaches, with a test for the names in it. A last `**` stands for any file."""
    for top, pattern in places:
        if os.path.isdir(top):
            *above, name = ("**/*" if pattern == "**" else pattern).split("/")
            matches = re.compile(fnmatch.translate(name)).match
            yield from ((folder, matches) for folder in _folders(str(top), above))


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def tree(top: str) -> Iterator[str]:
    """A folder and those under it, each once. A link is followed to its real place, unless that leads back up."""
    real = os.path.join(os.path.realpath(top), "")
    waiting, linked = [top], [real]
    while waiting:
        yield (folder := waiting.pop())
        folders = (entry for entry in entries_of(folder) if is_folder(entry) and entry.name not in SKIPPED_FOLDERS)
        for entry in sorted(folders, key=lambda entry: entry.name, reverse=True):
            if entry.is_symlink():
                target = os.path.join(os.path.realpath(entry), "")
                if not (target.startswith(tuple(linked)) or real.startswith(target)):
                    linked.append(target)
                    waiting.append(os.path.dirname(target))
            elif os.path.join(entry.path, "") not in linked:
                waiting.append(entry.path)


def is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _folders(folder: str, parts: list[str]) -> Iterator[str]:
    if not parts:
        yield folder
    elif parts[0] == "**":
        for below in tree(folder):
            yield from _folders(below, parts[1:])
    else:
        names = [entry.name for entry in entries_of(folder)] if parts[0] == "*" else parts[:1]
        for name in names:
            yield from _folders(os.path.join(folder, name), parts[1:])
