"""Which files under knowledge/ are notes. Every search lists them, so this module stays light."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.errors import MemError
from core.projects import GENERAL, USER

_FOLDERS = (USER, GENERAL, "projects")


def note_paths(root: Path, scopes: Iterable[str] | None = None) -> list[str]:
    """A folder that cannot be listed is an error, so that it is never taken for a deletion."""
    problems: list[str] = []
    paths = sorted(path for path, _ in note_entries(root, problems, _FOLDERS if scopes is None else scopes))
    if problems:
        raise MemError(problems[0])
    return paths


def is_in_a_scope(path: str) -> bool:
    top, *rest = path.split("/")
    return top in _FOLDERS and len(rest) > (top == "projects")


def note_entries(
    root: Path, problems: list[str], scopes: Iterable[str] | None = None
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each path and its entry, which is good until the next is asked for. Links are followed, once each.

    Without `scopes` these are all the markdown files, since a note may have been moved out of its scope.
    """
    pending, seen = [*((*_FOLDERS, "") if scopes is None else scopes)][::-1], set()
    while pending:
        folder, below = pending.pop(), []
        try:
            with _listing(f"{root}/{folder}") as (status, entries):
                if (identity := (status.st_dev, status.st_ino or folder)) in seen:
                    continue
                seen.add(identity)
                for entry in entries:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    if entry.name[0] == "." or path == "index.md":
                        continue
                    if entry.is_dir():
                        below.append(path)
                    elif path.endswith(".md"):
                        yield path, entry
                    elif folder == "projects":
                        problems += _broken_link(root / path)
        except FileNotFoundError:
            problems += _broken_link(root / folder)
        except OSError as error:
            problems.append(f"{root / folder} cannot be read ({error.strerror}). Fix its permissions.")
        pending += sorted(below, reverse=True)


@contextlib.contextmanager
def _listing(folder: str) -> Iterator[tuple[os.stat_result, Iterator[os.DirEntry[str]]]]:
    """With the folder open, the system resolves its path once and not for each file."""
    with contextlib.ExitStack() as stack:
        if os.scandir in os.supports_fd:
            opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, opened)
            yield os.stat(opened), stack.enter_context(os.scandir(opened))
        else:
            yield os.stat(folder), stack.enter_context(os.scandir(folder))


def _broken_link(path: Path) -> list[str]:
    broken = os.path.islink(path) and not os.path.exists(path)
    return [f"{path} links to a folder that is not there. Bring that back, or delete the link."] * broken
