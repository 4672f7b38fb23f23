"""What was stored before `projects.exclude` covered it. It stays the user's, and no model or other project gets it."""

from functools import cached_property

from core.home import Home
from core.projects import Projects, scope_of


class OffLimits:
    def __init__(self, home: Home, projects: Projects | None = None) -> None:
        self._home, self._projects = home, projects or Projects(home)
        self._answers: dict[str, bool] = {}

    @cached_property
    def sessions(self) -> dict[str, str | None]:
        """The project of each, by its key."""
        if not self._home.config["projects.exclude"]:
            return {}
        from core.evidence import Evidence  # Every search loads this module, and few need that one.

        with Evidence(self._home) as evidence:
            covered = filter(self._projects.excludes_session, evidence.sessions())
            return {info.key: self._projects.of(info) for info in covered}

    def holds(self, project: str | None) -> bool:
        """In any part, since a fact may have been learned there."""
        name = self._projects.current(project) if self._home.config["projects.exclude"] else None
        if name and name not in self._answers:
            self._answers[name] = self._is_named(name) or name in self.sessions.values()
        return bool(name and self._answers[name])

    def holds_notes(self, scope: str, project: str | None) -> bool:
        """A note that the user began by hand names no project. Its folder does."""
        if project or not self._home.config["projects.exclude"]:
            return self.holds(project)
        names = map(self._projects.current, {*self._projects.known.values(), *self.sessions.values()})
        return any(self.holds(name) for name in names if scope_of(name) == scope)

    def _is_named(self, project: str) -> bool:
        projects = self._projects
        folders = [folder for folder, name in projects.known.items() if projects.current(name) == project]
        return projects.excludes_name(project) or any(map(projects.excludes, folders))
