"""The project that a session is stored under when it is first read."""

import os

from core.evidence import SessionInfo
from core.projects import Projects
from core.projects.layouts import around_nested, is_a_home
from core.repository import repository_at
from core.repository.names import normal_folder
from core.repository.remotes import recorded_remote
from core.types import Session


def place_session(projects: Projects, session: Session | SessionInfo) -> str | None:
    """The remote that it records, unless that is one of the repository's own that is in its folder."""
    remote, folder = recorded_remote(session.remote), session.cwd
    if not folder:
        return remote
    repository = repository_at(folder)
    if remote and not (repository and remote in repository.remotes):
        return remote
    on_a_branch = bool(session.branch) and session.branch != "HEAD"
    if not (repository or os.path.exists(folder)):
        return _place_lost(projects, normal_folder(folder), on_a_branch)
    # Removing a worktree can leave its folder behind, with ignored files in it.
    return (on_a_branch and not repository and projects.remembered(folder)) or projects.found(folder)


def _place_lost(projects: Projects, folder: str, on_a_branch: bool) -> str:
    outer = around_nested(folder)
    top = folder if os.path.exists(outer) else outer  # One that is there is no repository, so it may hold several.
    project = projects.found(top)
    # A branch shows that it was in a repository, so its subfolders belong with it.
    if on_a_branch and project == top and not is_a_home(top):
        projects.remember(top, top)
        projects.checkouts.note_lost(top)
    return project
