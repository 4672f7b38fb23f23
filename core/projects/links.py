"""Projects that the user has linked. Each sees the other's decisions, and nothing else of it."""

from core.home import Home
from core.projects import Projects, scope_of
from core.projects.off_limits import OffLimits

SHARED_KIND = "decision"


def partners(projects: Projects, project: str | None) -> list[str]:
    """Under the names that they have now. A partner's own partners are none."""
    pairs = ({*map(projects.current, pair)} for pair in projects.joins.linked)
    return sorted({other for pair in pairs if project in pair for other in pair - {project} if other})


def linked_scopes(home: Home, projects: Projects, project: str | None) -> tuple[str, ...]:
    """Those whose decisions a project is given."""
    excluded = OffLimits(home, projects)
    return tuple(scope_of(other) for other in partners(projects, project) if not excluded.holds(other))
