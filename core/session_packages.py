"""The monorepo package in which each stored session ran."""

import os

from core.evidence import Evidence, SessionInfo
from core.packages import package_at, package_once_at
from core.projects import Projects


class SessionPackages:
    def __init__(self, evidence: Evidence, projects: Projects) -> None:
        self._evidence, self._projects = evidence, projects
        self._found: dict[str, str] = {}

    def of(self, session: str) -> str:
        if session not in self._found:
            info = self._evidence.session(session)
            self._found[session] = self._at(info.cwd, info) if info and info.cwd else ""
        return self._found[session]

    def _at(self, folder: str, info: SessionInfo) -> str:
        if os.path.isabs(folder) and os.path.isdir(folder):
            return package_at(folder)
        projects, project = self._projects, self._projects.of(info)
        tops = (known.folder for known in projects.checkouts.seen if projects.current(known.project) == project)
        return package_once_at(folder, tops)
