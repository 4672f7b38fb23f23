"""Whether `projects.exclude` covers a folder, under any of the names that lead to it."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from core.place_patterns import Pattern
from core.projects.checkouts import Checkout
from core.projects.layouts import worktree_at
from core.repository import Repository, repositories_in, repository_at
from core.repository.names import is_folder, lineage, normal_folder

_DEPTH = 3  # How far below an excluded folder its repositories are looked for.


class Exclusion:
    def __init__(self, rules: list[Pattern], seen: list[Checkout]) -> None:
        self._rules, self._seen = rules, seen

    def covers(self, folder: str | None, projects: list[str], branch: str | None) -> bool:
        """`projects` are all the names of its project."""
        names = [*projects, *(self._other_names(folder, projects, branch) if folder else ())]
        above = {each for name in names for each in lineage(name)}
        return bool(above & self._linked) or any(rule.matches(name) for name in above for rule in self._rules)

    def _other_names(self, folder: str, projects: list[str], branch: str | None) -> Iterator[str]:
        real = normal_folder(os.path.realpath(folder) if os.path.isabs(folder) else folder)
        yield from (folder, real)
        repository = repository_at(folder)
        if not repository:
            yield from self._in_main_checkouts(real, projects, branch)
        while repository:  # A submodule, or a clone inside a worktree, is excluded with what holds it.
            real = repository.main + real.removeprefix(normal_folder(repository.top))
            yield from (real, *repository.remotes, *([repository.source.main] if repository.source else ()))
            outer = os.path.dirname(repository.top)
            repository = repository_at(outer) if outer not in (repository.top, os.path.expanduser("~")) else None

    def _in_main_checkouts(self, folder: str, projects: list[str], branch: str | None) -> Iterator[str]:
        """Where a worktree that is gone would be in its main checkout. Here a likely one is enough."""
        tree = worktree_at(folder, {branch} if branch else set())
        if not tree and os.path.exists(folder) and not branch:
            return
        below, name = (folder.removeprefix(tree.top), tree.repository) if tree else ("", "")
        for main, project in self._checkouts:
            if project in projects or name in (main.rpartition("/")[2].lower(), project.rpartition("/")[2]):
                yield from (main + below, project)
        for rule in self._rules if name else ():  # The main checkout may be gone too.
            last = rule.text.rpartition("/")[2].lower()
            if last.strip("*") and fnmatchcase(name, last):
                yield rule.text

    @cached_property
    def _checkouts(self) -> set[tuple[str, str]]:
        """The folder and the project of each that a rule may bear on."""
        folders = {*self._linked, *(folder for rule in self._rules for folder in rule.folders)}
        found: list[Repository] = [*filter(None, map(repository_at, folders))]
        found += [repository for folder in folders for repository in repositories_in(folder, _DEPTH)]
        if not all(is_folder(rule.text) for rule in self._rules):  # A remote's checkout can be anywhere.
            found += repositories_in(os.path.expanduser("~"), _DEPTH + 1)
        return {(each.main, each.name) for each in found} | {(known.folder, known.project) for known in self._seen}

    @cached_property
    def _linked(self) -> set[str]:
        """Where the links that lie directly in an excluded folder lead."""
        folders = [folder for rule in self._rules for folder in rule.folders if os.access(folder, os.R_OK)]
        links = (entry for folder in folders for entry in os.scandir(folder) if entry.is_symlink())
        return {normal_folder(os.path.realpath(link)) for link in links if os.path.isdir(link)}
