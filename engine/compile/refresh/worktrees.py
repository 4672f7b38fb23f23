"""Finds the project of a worktree that was deleted before we ever saw it."""

from core.evidence import SessionInfo
from core.projects import Projects
from core.projects.placing import place_session
from engine.store.project_moves import follow_names
from engine.store.projects.joining import projects_if_read

__all__ = ["link_lost_worktrees", "place_session"]


def link_lost_worktrees(projects: Projects, sessions: list[SessionInfo]) -> None:
    follow_names(projects, (info.project for info in sessions if info.project))
    projects_if_read(projects, sessions)
