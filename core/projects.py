"""Which project a folder belongs to, and where that project's notes live."""

import fnmatch
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from core import state_files
from core.files import read_json, write_json
from core.home import Home
from core.repository import find_repository, linked_worktrees, normal_folder, normal_remote
from core.text import digest, slug

if TYPE_CHECKING:  # Every search loads this module, and few need the evidence.
    from core.evidence import SessionInfo

USER = "user"
GENERAL = "general"

_NESTED_WORKTREE = r"/(?:\.claude/worktrees|\.worktrees)/.*"
_A_HOME = r"(?i)(?:[a-z]:)?(?:/?|/root|/(?:home|users)/[^/]+)"


def scope_of(project: str | None) -> str:
    """The folder under knowledge/. The suffix keeps `a/api` and `b/api` apart, the same way on every machine."""
    return f"projects/{slug(project_name(project), 'project')}-{digest(project, length=4)}" if project else GENERAL


def project_name(project: str) -> str:
    return project.rstrip("/").rsplit("/", 1)[-1] or project


def is_folder(project: str) -> bool:
    return project.startswith("/") or project[1:2] == ":"


class Projects:
    """A project is its git remote, else its main working tree, else its folder."""

    def __init__(self, home: Home) -> None:
        self._file = home.file(state_files.PROJECTS)
        # Worktrees get deleted, so each repository's answer is kept under its top folder.
        self._known: dict[str, str] = read_json(self._file)
        self._saved = dict(self._known)
        self._aliases = {_configured(folder): name for folder, name in home.config["projects.aliases"].items() if name}
        self._excluded = [_configured(folder) for folder in home.config["projects.exclude"]]
        self._answers: dict[str, str] = {}

    def resolve(self, folder: str | None) -> str | None:
        if not folder:
            return None
        if folder not in self._answers:
            self._answers[folder] = self._aliased(folder) or self._found(folder)
        return self._answers[folder]

    def current(self, project: str | None) -> str | None:
        """What a stored project is called now: a folder can gain a remote or an alias."""
        return self.resolve(project) if project and is_folder(project) else project

    def excludes(self, folder: str | None) -> bool:
        if not folder or not self._excluded:
            return False
        names = [*_lineage(folder), *_lineage(self.resolve(folder) or folder)]
        return any(name == rule or fnmatch.fnmatchcase(name, rule) for name in names for rule in self._excluded)

    def remember(self, top: str, project: str) -> None:
        """Record that a folder, and all below it, belongs to a project."""
        self._known[normal_folder(top)] = project
        self._answers.clear()

    def remember_lost(self, top: str) -> None:
        """Record that a folder which no longer exists was in a repository."""
        name = re.sub(_NESTED_WORKTREE, "", normal_folder(top))
        if name not in self._known and not re.fullmatch(_A_HOME, name):
            self.remember(name, name)

    def save(self) -> None:
        if self._known != self._saved:
            write_json(self._file, self._known)
            self._saved = dict(self._known)

    def _aliased(self, folder: str) -> str | None:
        target = next((self._aliases[name] for name in _lineage(folder) if name in self._aliases), None)
        if target is None:
            return None
        target = os.path.expanduser(target)
        return self._found(target) if is_folder(target) else normal_remote(target)

    def _found(self, folder: str) -> str:
        exists = os.path.isabs(folder) and os.path.isdir(folder)
        name = normal_folder(os.path.realpath(folder) if exists else folder)
        top, project = find_repository(folder) or ("", "")
        # A folder that is gone may have been a repository of its own inside the one that is still there.
        if not (project and exists) and (remembered := self._remembered(name, normal_folder(top) if top else "")):
            return remembered
        if not project:
            return re.sub(_NESTED_WORKTREE, "", name)
        for tree in (top, *(tree for tree in linked_worktrees(top) if not os.path.exists(tree))):
            if self._known.get(normal_folder(tree)) != project:
                self.remember(tree, project)
        return project

    def _remembered(self, name: str, below: str) -> str | None:
        found = [above for above in _lineage(name) if above in self._known and len(above) > len(below)]
        if not found:
            return None
        # A folder that stands only for itself may be a subfolder of a lost repository further up.
        project = self._known[next((above for above in found if self._known[above] != above), found[-1])]
        return self._known.get(project, project)  # That may be a folder which has gained a remote since.


def _lineage(folder: str) -> Iterator[str]:
    """The folder, then each folder above it."""
    name = normal_folder(folder)
    while name:
        yield name
        name = name.rpartition("/")[0]


def _configured(folder: str) -> str:
    return normal_folder(os.path.expanduser(folder))


def project_of(info: "SessionInfo", projects: Projects) -> str | None:
    return projects.resolve(info.cwd) if info.cwd else info.project
