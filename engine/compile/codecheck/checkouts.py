"""Where each project lies on this machine."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.home import Home
from core.projects import Projects, scope_of
from core.repository import Repository, repository_at
from engine.recall.search.places import is_no_workplace


@dataclass
class Place:
    repositories: dict[str, Repository] = field(default_factory=dict)  # By git folder, so a worktree adds none.
    folders: list[str] = field(default_factory=list)  # Those that are in no repository.

    @property
    def top(self) -> str:
        """Whose instruction files count: the clone that was used last."""
        if self.repositories:
            return self.repositories[max(self.repositories, key=os.path.getmtime)].top
        return min(self.folders, key=len)


def places(home: Home, more: Iterable[str] = ()) -> dict[str, Place]:
    """By scope."""
    projects, found = Projects(home), defaultdict[str, Place](Place)
    folders = {*projects.known, *(seen.folder for seen in projects.checkouts.seen), *more}
    folders.update(map(os.path.expanduser, home.config["projects.aliases"]))
    with contextlib.suppress(OSError):
        folders.add(os.getcwd())
    for folder in sorted(filter(_is_here, folders)):
        if not projects.excludes(folder):
            place = found[scope_of(projects.resolve(folder))]
            if repository := repository_at(folder):
                place.repositories.setdefault(repository.git_folder, _main_tree(repository))
            else:
                place.folders.append(folder)
    return dict(found)


def _is_here(folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(folder) and not is_no_workplace(folder)


def _main_tree(repository: Repository) -> Repository:
    main = repository_at(repository.main) if repository.main != repository.top else None
    return main if main and main.git_folder == repository.git_folder else repository
