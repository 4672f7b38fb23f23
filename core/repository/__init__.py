"""What a folder's git files say about it. Git itself is never run, and nothing is written."""

import os
import sys
from collections.abc import Iterator

from core.repository.names import host_and_path, normal_folder, normal_remote
from core.repository.remotes import git_settings, read_small, remote_name, remote_urls, rewritten

__all__ = ["Repository", "find_repository", "normal_folder", "normal_remote", "repositories_in", "repository_at"]

_MAX_CLONES = 3  # Of a clone of a clone of a folder.
_MAX_FOLDERS = 3000
_NOT_CODE = {"node_modules", "Library", "AppData", "Applications", "Movies", "Music", "Pictures", "snap"}
_GUARDED = {"Desktop", "Documents", "Downloads"}  # macOS asks the user before a program may list these.


class Repository:
    def __init__(self, top: str, git_folder: str, hops: int = _MAX_CLONES) -> None:
        self.top, self.git_folder = top, git_folder  # This working tree, and the git folder that all of them share.
        self.main = normal_folder(os.path.dirname(git_folder) if os.path.basename(git_folder) == ".git" else git_folder)
        settings = git_settings(git_folder)
        written = remote_urls(settings)
        urls = [rewritten(url, settings) for url in written]
        # Every name that one of its remotes goes by.
        self.remotes = {*map(normal_remote, written), *map(remote_name, urls)}
        self.source: Repository | None = None  # The repository on this disk that it is a clone of.
        self.name = remote_name(urls[0]) if urls else self.main
        if urls and not host_and_path(urls[0]):
            folder = os.path.realpath(os.path.join(self.main, os.path.expanduser(urls[0].removeprefix("file://"))))
            folder = folder.removesuffix(f"{os.sep}.git")
            further = _git_folder(folder)
            self.source = Repository(folder, further, hops - 1) if further and hops else None
            self.name = self.source.name if self.source else normal_remote(folder)

    def linked_worktrees(self) -> list[str]:
        """One that was deleted stays listed until git prunes it."""
        listed = os.path.join(self.git_folder, "worktrees")
        entries = [os.path.join(listed, name) for name in os.listdir(listed)] if os.access(listed, os.R_OK) else []
        links = ((entry, read_small(os.path.join(entry, "gitdir")).strip()) for entry in entries)
        return [os.path.dirname(os.path.realpath(os.path.join(entry, link))) for entry, link in links if link]


def find_repository(folder: str) -> tuple[str, str] | None:
    """(the working tree's top folder, its git folder) for a folder that is, or was, inside a repository."""
    if not os.path.isabs(folder):
        return None
    top, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    while not (common := _git_folder(top)):
        top, below = os.path.dirname(top), top
        if top in (below, home):  # A repository of dotfiles does not own every folder under the home.
            return None
    return top, common


def repository_at(folder: str) -> Repository | None:
    found = find_repository(folder)
    return Repository(*found) if found else None


def repositories_in(folder: str, depth: int) -> Iterator[Repository]:
    """Those a few levels down, nearest first, by a search that gives up in a large tree."""
    waiting = [(os.path.realpath(folder), 0)]
    for above, level in waiting:
        if level and (common := _git_folder(above)):
            yield Repository(above, common)
        elif level < depth and len(waiting) < _MAX_FOLDERS:
            waiting += [(below, level + 1) for below in _subfolders(above)]


def _subfolders(folder: str) -> list[str]:
    skipped = _NOT_CODE | _GUARDED if sys.platform == "darwin" else _NOT_CODE
    try:
        entries = [entry for entry in os.scandir(folder) if entry.name[0] != "." and entry.name not in skipped]
        return sorted(entry.path for entry in entries if entry.is_dir(follow_symlinks=False))
    except OSError:
        return []


def _git_folder(top: str) -> str | None:
    git = os.path.join(top, ".git")
    if os.path.isfile(git):
        git = os.path.join(top, read_small(git).removeprefix("gitdir:").strip())
    if not os.path.isdir(git):
        return None
    return os.path.realpath(os.path.join(git, read_small(os.path.join(git, "commondir")).strip()))
