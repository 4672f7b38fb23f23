"""The monorepo package in which each stored session ran."""

import os
from collections import defaultdict
from functools import cached_property

from core.evidence import Evidence
from core.packages import package_at, package_once_at, top_of
from core.projects import Projects


class SessionPackages:
    def __init__(self, evidence: Evidence, projects: Projects) -> None:
        self._evidence, self._projects = evidence, projects
        self._found: dict[str, str] = {}

    def of(self, session: str) -> str:
        if session not in self._found:
            info = self._evidence.session(session)
            self._found[session] = self._at(info.cwd) if info and info.cwd else ""
        return self._found[session]

    def _at(self, folder: str) -> str:
        if _is_here(folder):
            return package_at(folder)
        return package_once_at(folder, sorted(self._checkouts[self._projects.resolve(folder)]))

    @cached_property
    def _checkouts(self) -> dict[str | None, set[str]]:
        tops = defaultdict(set)
        for folder in {os.getcwd(), *(info.cwd for info in self._evidence.sessions())}:
            if folder and _is_here(folder) and (top := top_of(folder)):
                tops[self._projects.resolve(top)].add(top)
        return tops


def _is_here(folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(folder)
