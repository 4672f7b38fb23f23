"""Which project a folder or a session belongs to, and where that project's notes live."""

import contextlib
import os
from functools import cached_property
from typing import TYPE_CHECKING

from core import state_files
from core.files import read_json, write_json
from core.home import Home
from core.projects.checkouts import Checkouts
from core.projects.joins import Joins
from core.repository import Repository, repository_at
from core.repository.names import is_folder, lineage, normal_folder, normal_remote, respelled
from core.repository.remotes import recorded_remote
from core.text import digest, slug

if TYPE_CHECKING:  # Every search loads this module, and few need these.
    from core.evidence import SessionInfo
    from core.place_patterns import Pattern
    from core.projects.exclusion import Exclusion
    from core.types import Session

__all__ = ["GENERAL", "USER", "Projects", "is_folder", "project_name", "scope_of"]

USER = "user"
GENERAL = "general"


def scope_of(project: str | None) -> str:
    """The folder under knowledge/. The suffix keeps `a/api` and `b/api` apart, the same way on every machine."""
    return f"projects/{slug(project_name(project), 'project')}-{digest(project, length=4)}" if project else GENERAL


def project_name(project: str) -> str:
    return project.rstrip("/").rsplit("/", 1)[-1] or project


class Projects:
    """A project is its git remote, else its main working tree, else its folder; or what that was joined to."""

    def __init__(self, home: Home) -> None:
        self._config, self._file = home.config, home.file(state_files.PROJECTS)
        # Worktrees get deleted, so each repository's answer is kept under its top folder.
        self._saved: dict[str, str] = read_json(self._file)
        self.known = {folder: respelled(project) for folder, project in self._saved.items()}
        self.joins = Joins(home)
        self.checkouts = Checkouts(home, self.joins)
        self._found: dict[str, str] = {}
        self._excluded: dict[tuple[str | None, ...], bool] = {}

    def resolve(self, folder: str | None) -> str | None:
        """The project of whatever is in a folder now."""
        return self.current(self._aliased(folder) or self.found(folder)) if folder else None

    def of(self, info: "SessionInfo") -> str | None:
        """The project that a stored session was in, whatever has since taken its folder."""
        return self.current((info.cwd and self._aliased(info.cwd)) or info.project) or self.resolve(info.cwd)

    def folder_for(self, info: "SessionInfo") -> str | None:
        """One that is given the memory of a session's project: its own, if that still is."""
        folders = (info.cwd, *self.known) if info.cwd else ()
        return next((folder for folder in folders if self.resolve(folder) == self.of(info)), info.cwd)

    def current(self, project: str | None) -> str | None:
        """What a stored project is called now."""
        return self.names(project)[-1] if project else None

    def names(self, project: str) -> list[str]:
        """The project, then each name that it has come to have through joins and aliases."""
        names = self.joins.chain(respelled(project))
        target = next(filter(None, map(self._aliased, names)), None)
        return names + self.joins.chain(target) if target else names

    def alias_targets(self) -> set[str]:
        return {self._target(target) for _, target in self._aliases}

    def excludes(self, folder: str | None) -> bool:
        return bool(folder and self._exclusion) and self._covered(folder, None, self.resolve(folder))

    def excludes_name(self, project: str) -> bool:
        return self._covered(None, None, project)

    def excludes_session(self, session: "Session | SessionInfo") -> bool:
        if not self._exclusion:
            return False
        project = getattr(session, "project", None) or self.resolve(session.cwd)
        return self._covered(session.cwd, session.branch, project, recorded_remote(session.remote))

    def found(self, folder: str) -> str:
        """A folder's own project, before joins and aliases."""
        if folder not in self._found:
            self._found[folder] = self._look_at(folder)
        return self._found[folder]

    def remember(self, top: str, project: str) -> None:
        """Record that a folder, and all below it, belongs to a project."""
        self.known[normal_folder(top)] = project
        self._found.clear()

    def remembered(self, folder: str, below: str = "") -> str | None:
        """The project of the repository that was last seen at or above a folder."""
        above = [each for each in lineage(folder) if each in self.known and len(each) > len(below)]
        # A folder that stands only for itself may be a subfolder of a lost repository further up.
        return self.known[next((each for each in above if self.known[each] != each), above[-1])] if above else None

    def catch_up(self) -> None:
        """Take in the remotes and folders that have changed. Only a writer does, since the notes must follow."""
        self.checkouts.catch_up()
        self._found.clear()

    def save(self) -> None:
        self.joins.save()  # First: a checkout on record under its new name would never be joined again.
        self.checkouts.save()
        if self.known != self._saved:
            write_json(self._file, self.known)
            self._saved = dict(self.known)

    def _look_at(self, folder: str) -> str:
        exists = os.path.isabs(folder) and os.path.isdir(folder)
        name = normal_folder(os.path.realpath(folder) if exists else folder)
        repository = repository_at(folder)
        if repository and exists:
            return self._of_repository(repository)
        # A folder that is gone may have been a repository of its own inside the one that is still there.
        earlier = self.remembered(name, normal_folder(repository.top) if repository else "")
        if earlier and exists:  # The repository has left, and this is something else.
            only_lost = not any(known.project == earlier and known.stamp for known in self.checkouts.seen)
            return (
                earlier if only_lost and self.joins.chain(earlier)[-1] in lineage(name) else self.checkouts.unused(name)
            )
        return earlier or (self._of_repository(repository) if repository else name)

    def _of_repository(self, repository: Repository) -> str:
        project = self.checkouts.project_of(repository, self.known.get(repository.main))
        for tree in (repository.top, *(tree for tree in repository.linked_worktrees() if not os.path.exists(tree))):
            if self.known.get(normal_folder(tree)) != project:
                self.remember(tree, project)
        return project

    def _aliased(self, name: str) -> str | None:
        if not self._aliases:
            return None
        names = lineage(name) + (lineage(os.path.realpath(name)) if os.path.isabs(name) else [])
        target = next((target for each in names for rule, target in self._aliases if rule.matches(each)), None)
        return target and self._target(target)

    def _target(self, name: str) -> str:
        return self.found(name) if is_folder(name) else normal_remote(name)

    def _covered(self, folder: str | None, branch: str | None, *projects: str | None) -> bool:
        if (key := (folder, branch, *projects)) not in self._excluded:
            names = [name for project in projects if project for name in self.names(project)]
            self._excluded[key] = bool(self._exclusion and self._exclusion.covers(folder, names, branch))
        return self._excluded[key]

    @cached_property
    def _aliases(self) -> list[tuple["Pattern", str]]:
        """A folder's own alias beats a glob, and a long glob a short one."""
        given, aliases = self._config["projects.aliases"], []
        for text in sorted(filter(given.get, given), key=lambda text: ("*" in text or "?" in text, -len(text))):
            from core.place_patterns import Pattern, expanded

            with contextlib.suppress(ValueError):  # The config has warned of it.
                aliases.append((Pattern(text), expanded(given[text])))
        return aliases

    @cached_property
    def _exclusion(self) -> "Exclusion | None":
        if not (rules := self._config["projects.exclude"]):
            return None
        from core.place_patterns import Pattern
        from core.projects.exclusion import Exclusion

        names = tuple(self._config["projects.aliases"].values())
        return Exclusion([Pattern(rule, names) for rule in rules], self.checkouts.seen)
