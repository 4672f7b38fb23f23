"""What is known of each project: where its sessions ran, on which branches, and which files they edited."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from core.evidence import SessionInfo
from core.projects import Projects, is_folder, project_name
from core.projects.layouts import Worktree, is_a_home, worktree_at
from core.repository import Repository, repositories_in, repository_at
from core.repository.history import branches_of
from core.repository.names import normal_folder

_TRUNKS = {"main", "master", "trunk", "dev", "develop", "development", "next", "staging", "HEAD"}
_DEPTH = 4  # How far below the home folder checkouts are looked for.
# A path made only of these words is found in projects that have nothing to do with each other.
_COMMON = """
src lib app apps pkg cmd internal packages test tests spec docs doc scripts bin public static assets styles components
ui pages api routes models views controllers services hooks utils util helpers common core shared config settings server
client web frontend backend index main init mod types page layout route router globals global style button header
footer home user users auth login db database schema constants cli setup conftest urls admin application middleware
readme changelog contributing license todo plan notes agents claude gemini package lock tsconfig vite vitest next jest
eslint tailwind postcss biome pyproject requirements cargo go makefile dockerfile docker compose gemfile pom build env
""".split()  # noqa: SIM905


@dataclass(eq=False)
class Profile:
    project: str
    sessions: list[SessionInfo] = field(default_factory=list)
    checkouts: dict[str, Repository] = field(default_factory=dict)  # Those that exist, by top folder.
    folders: set[str] = field(default_factory=set)  # The top folders that its sessions ran in.
    worktrees: set[Worktree] = field(default_factory=set)
    branches: set[str] = field(default_factory=set)  # Other than the trunk.
    files: set[str] = field(default_factory=set)  # Edited, from the top folder.
    is_reached: bool = False  # Some folder that exists gets its memory.

    def absorb(self, other: "Profile") -> None:
        self.sessions += other.sessions
        self.folders |= other.folders
        self.worktrees |= other.worktrees
        self.branches |= other.branches
        self.files |= other.files
        self.names |= other.names
        self.telling |= other.telling

    @property
    def is_repository(self) -> bool:
        has_branch = any(info.branch and info.branch != "HEAD" for info in self.sessions)
        return bool(self.checkouts or self.worktrees or has_branch or not is_folder(self.project))

    @property
    def places(self) -> set[str]:
        return self.folders | self.checkouts.keys()

    @property
    def is_lost(self) -> bool:
        return is_folder(self.project) and not self.checkouts

    @property
    def is_only_worktrees(self) -> bool:
        return bool(self.worktrees) and self.folders <= {tree.top for tree in self.worktrees}

    @property
    def can_host(self) -> bool:
        """A worktree that is gone says nothing of which repository it was."""
        return self.is_repository and not (self.is_lost and self.is_only_worktrees)

    @property
    def families(self) -> set[str]:
        """The folders that hold its worktrees and no others."""
        return {tree.family for tree in self.worktrees if os.path.dirname(tree.top) == tree.family}

    @cached_property
    def names(self) -> set[str]:
        """What a worktree's path might call it."""
        trees = {tree.top for tree in self.worktrees}
        own = {self.project, *self.folders, *(checkout.main for checkout in self.checkouts.values())} - trees
        return {project_name(name).lower() for name in own} | {tree.repository for tree in self.worktrees} - {""}

    @cached_property
    def telling(self) -> set[str]:
        return set(filter(_is_telling, self.files))

    @cached_property
    def git_branches(self) -> set[str]:
        return {branch for checkout in self.checkouts.values() for branch in branches_of(checkout.git_folder)}

    def has(self, path: str) -> bool:
        """Whether a file was edited in it, or is in one of its checkouts."""
        if path in self.files:
            return True
        first = path.partition("/")[0].lower()
        return first in self.top_level and any(os.path.exists(f"{top}/{path}") for top in self.checkouts)

    @cached_property
    def top_level(self) -> set[str]:
        listed = (os.listdir(top) for top in self.checkouts if os.access(top, os.R_OK))
        return {name.lower() for names in listed for name in names if not name.startswith(".")}


def profiles_of(projects: Projects, sessions: Iterable[SessionInfo]) -> dict[str, Profile]:
    by_place: dict[tuple[str, str | None], list[SessionInfo]] = {}
    for info in sessions:
        if project := projects.of(info):
            by_place.setdefault((project, info.cwd), []).append(info)
    profiles: dict[str, Profile] = {}
    for (project, cwd), own in by_place.items():
        profile = profiles.setdefault(project, Profile(project))
        profile.sessions += own
        if cwd:
            _add_folder(profile, cwd, own)
    for folder in {cwd for _, cwd in by_place if cwd} | projects.known.keys():
        if os.path.isdir(folder) and (project := projects.resolve(folder)):
            _add_live(profiles, project, repository_at(folder))
    return profiles


def add_checkouts_on_disk(profiles: dict[str, Profile], projects: Projects, strays: list[Profile]) -> None:
    """Someone who works only in worktrees has no session in the main checkout."""
    known = {checkout.git_folder for profile in profiles.values() for checkout in profile.checkouts.values()}
    for repository in _on_disk(strays):
        if repository.git_folder not in known:
            known.add(repository.git_folder)
            _add_live(profiles, projects.current(projects.checkouts.peek(repository)) or "", repository)


def _on_disk(strays: list[Profile]) -> Iterator[Repository]:
    yield from repositories_in(os.path.expanduser("~"), _DEPTH)
    places = {tree.family for stray in strays for tree in stray.worktrees} | {f for s in strays for f in s.folders}
    for parent in sorted({os.path.dirname(place) for place in places if os.path.isabs(place)}):
        yield from repositories_in(parent, 1)
    with contextlib.suppress(FileNotFoundError):  # The folder that we were started in is gone.
        yield from filter(None, [repository_at(os.getcwd())])


def _add_live(profiles: dict[str, Profile], project: str, repository: Repository | None) -> None:
    profile = profiles.setdefault(project, Profile(project))
    profile.is_reached = True
    if repository:
        profile.checkouts[repository.top] = repository


def _add_folder(profile: Profile, cwd: str, sessions: list[SessionInfo]) -> None:
    folder, repository = normal_folder(cwd), repository_at(cwd)
    branches = {info.branch for info in sessions if info.branch}
    tree = None if repository else worktree_at(folder, branches)
    top = normal_folder(repository.top) if repository else tree.top if tree else folder
    if is_a_home(top):
        return
    profile.folders.add(top)
    profile.branches |= branches - _TRUNKS
    profile.worktrees.update(filter(None, [tree]))
    edited = (name if is_folder(name) else f"{cwd}/{name}" for info in sessions for name in info.files)
    inside = (name.removeprefix(f"{top}/") for name in map(normal_folder, edited))
    # Tools put the same hidden files into every project.
    profile.files.update(name for name in inside if not is_folder(name) and not name.startswith("."))


def _is_telling(path: str) -> bool:
    return not set(re.findall(r"[^\W\d_]+", os.path.splitext(path)[0].lower())).issubset(_COMMON)
