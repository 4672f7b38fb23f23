"""Turns a folder or a project's name into the scopes to look in."""

import os
from collections.abc import Mapping

from core.errors import MemError
from core.home import Home
from core.projects import GENERAL, USER, Projects, is_folder, project_name, scope_of
from core.projects.links import linked_scopes
from core.repository import find_repository
from engine.recall.search.index import Index


def absolute(folder: str) -> str:
    """One from another system, such as `D:\\work` on Linux, is taken as it is."""
    return folder if is_folder(folder) else os.path.abspath(os.path.expanduser(folder))


def is_no_workplace(folder: str) -> bool:
    """The user's home folder, or one above it."""
    return f"{os.path.realpath(os.path.expanduser('~'))}{os.sep}".startswith(os.path.join(os.path.realpath(folder), ""))


def scope_at(home: Home, folder: str) -> str:
    return scope_of(Projects(home).resolve(folder))


def seen_from(scope: str) -> tuple[str, ...]:
    return scope, USER, GENERAL


def linked_at(home: Home, folder: str) -> tuple[str, ...]:
    projects = Projects(home)
    if not projects.joins.linked or projects.excludes(folder):
        return ()
    return linked_scopes(home, projects, projects.resolve(folder))


def known_scopes(index: Index) -> dict[str, str | None]:
    return dict(index.db.execute("SELECT scope, max(project) FROM sources GROUP BY scope"))


def named_scope(name: str, known: Mapping[str, str | None]) -> str:
    """A project by its short name, its remote or its folder under knowledge/; or `user`, or `general`."""
    if name in (USER, GENERAL):
        return name
    projects = {scope: project or scope for scope, project in known.items() if scope not in (USER, GENERAL)}
    wanted = name.lower().rstrip("/")
    found = [
        scope
        for scope, project in projects.items()
        if wanted == scope or f"/{project.lower()}".endswith(f"/{wanted}") or scope.endswith(f"/{wanted}")
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise MemError(f"{name} could be {' or '.join(projects[scope] for scope in found)}. Give more of its name.")
    names = sorted({project_name(project) for project in projects.values()})
    raise MemError(f"There is no project {name}. Known: {', '.join(names[:30]) or 'none yet'}.")


def scopes_for(home: Home, index: Index, project: str | None, cwd: str | None) -> tuple[str, ...] | None:
    """With no folder named, a place that is no project and has no memory sees everything."""
    if project:
        return (named_scope(project, known_scopes(index)),)
    folder = absolute(cwd or ".")
    scope = scope_at(home, folder)
    query = "SELECT 1 FROM sources WHERE tab IN ('facts', 'turns') AND scope = ?"
    is_project = cwd or index.db.execute(query, (scope,)).fetchone() or find_repository(folder)
    return seen_from(scope) if is_project or linked_at(home, folder) else None
