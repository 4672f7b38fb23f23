"""Projects that the user has linked. Each sees the other's decisions, and nothing else of it."""

from core.home import Home
from core.projects import Projects, scope_of

SHARED_KIND = "decision"


def partners(projects: Projects, project: str | None) -> list[str]:
    """Under the names that they have now. A partner's own partners are none."""
    pairs = ({*map(projects.current, pair)} for pair in projects.joins.linked)
    return sorted({other for pair in pairs if project in pair for other in pair - {project} if other})


def linked_scopes(home: Home, projects: Projects, project: str | None) -> tuple[str, ...]:
    """Those whose decisions a project is given."""
    return tuple(scope_of(other) for other in partners(projects, project) if not is_excluded(home, projects, other))


def is_excluded(home: Home, projects: Projects, project: str) -> bool:
    """In any part, since a decision may have been made there."""
    if not home.config["projects.exclude"]:
        return False
    from core.evidence import Evidence  # Every search loads this module, and few need that one.

    folders = [folder for folder, name in projects.known.items() if projects.current(name) == project]
    if projects.excludes_name(project) or any(map(projects.excludes, folders)):
        return True
    with Evidence(home) as evidence:
        return any(projects.of(info) == project and projects.excludes_session(info) for info in evidence.sessions())
