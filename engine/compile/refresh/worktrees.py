"""Finds the project of a worktree that was deleted before we ever saw it."""

import os
from collections import defaultdict
from pathlib import Path

from core.evidence import SessionInfo
from core.projects import Projects, is_folder, project_name
from core.repository import find_repository, normal_folder
from core.types import Session


def link_lost_worktrees(projects: Projects, sessions: list[SessionInfo]) -> None:
    """A lost folder named after its branch is a worktree of the sibling in which the same files were edited."""
    edited: dict[str, set[str]] = defaultdict(set)
    worktrees: set[str] = set()
    for session in sessions:
        if session.cwd and session.branch:
            folder = normal_folder(session.cwd)
            inside = (name.removeprefix(folder + "/") for name in map(normal_folder, session.files))
            # Every project has a README.md, so only files some way down tell projects apart.
            edited[folder].update(name for name in inside if name.count("/") >= 2 and not is_folder(name))
            if project_name(folder) == project_name(session.branch) and not os.path.exists(session.cwd):
                worktrees.add(folder)
    for folder in sorted(worktrees):
        parent = folder.rpartition("/")[0]
        siblings = [other for other in edited if other.rpartition("/")[0] == parent and other not in worktrees]
        owners = {projects.resolve(other) for other in siblings if edited[other] & edited[folder]}
        if projects.resolve(folder) == folder and len(owners) == 1:
            projects.remember(folder, owners.pop() or folder)


def place_session(projects: Projects, session: Session) -> str | None:
    """A branch shows that a folder which is gone was in a repository, so its subfolders belong with it."""
    project = projects.resolve(session.cwd)
    on_a_branch = session.branch and session.branch != "HEAD"
    if on_a_branch and session.cwd and project and not Path(session.cwd).exists() and not find_repository(session.cwd):
        projects.remember_lost(session.cwd)
    return project
