"""The user links two projects, or ends that. Nothing else does."""

from core.errors import MemError
from core.projects.links import partners
from core.projects.off_limits import OffLimits
from engine.correct.projects import project_named
from engine.store.workspace import Workspace


def set_link(workspace: Workspace, first: str, second: str, linked: bool) -> tuple[str, str]:
    """Returns the two projects."""
    knowledge, projects = workspace.reconcile_notes(), workspace.projects
    one, other = (project_named(workspace, knowledge, name) for name in (first, second))
    if one == other:
        raise MemError(f"{first} and {second} are one project: {one}.")
    if not (linked or other in partners(projects, one)):
        raise MemError(f"{one} and {other} are not linked. `projects` shows which are.")
    for name, project in ((first, one), (second, other)) if linked else ():
        if OffLimits(workspace.home, projects).holds(project):
            raise MemError(f"projects.exclude covers {name} or a stored session of it, so it cannot be linked.")
    kept = [pair for pair in projects.joins.linked if {*map(projects.current, pair)} != {one, other}]
    projects.joins.linked = kept + [(one, other)] * linked
    projects.save()
    return one, other
