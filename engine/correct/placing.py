"""Which scope and note a fact goes to when a person or an agent places it."""

from core.errors import MemError, UsageError
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED
from core.projects import GENERAL, USER, scope_of
from core.text import slug
from core.types import Fact
from engine.recall.search import places
from engine.store.workspace import Workspace

Place = tuple[str, str | None]  # A scope, and its project.


def place_at(workspace: Workspace, folder: str, outside_projects: str | None) -> Place:
    """In the user's home folder or above it, the scope is `outside_projects`, if one is given."""
    project = workspace.projects.resolve(folder)
    if workspace.projects.excludes(folder):
        raise MemError(f"{folder} is excluded in config.json. Add --user to remember it for every project.")
    if outside_projects and places.is_no_workplace(folder):
        return outside_projects, None
    workspace.projects.save()
    return scope_of(project), project


def users_place(
    workspace: Workspace, knowledge: Knowledge, name: str | None, cwd: str | None, old: Fact | None
) -> Place:
    """By the project's name, a folder, the fact that is replaced, or else where the user is."""
    if name or (old and not cwd):
        known = _known_scopes(workspace, knowledge)
        scope = knowledge.note_of(old.id).scope if old and not name else places.named_scope(name or "", known)
        return scope, known.get(scope)
    return place_at(workspace, places.absolute(cwd or "."), None if cwd else USER)


def destination(workspace: Workspace, knowledge: Knowledge, fact: Fact, given: str) -> tuple[Place, str]:
    """The place and the topic that NAME, user/NAME or PROJECT/NAME stands for."""
    here, known = knowledge.note_of(fact.id), _known_scopes(workspace, knowledge)
    name = given.replace("\\", "/").removeprefix(f"{workspace.home.root.as_posix()}/").removeprefix("knowledge/")
    if name.startswith(("/", "~")) or ".." in name.split("/"):
        raise MemError(f"{given} is outside the notes. Give NAME, user/NAME or PROJECT/NAME.")
    where, _, name = (f"{name}/" if name in (USER, GENERAL) else name).rpartition("/")
    scope = places.named_scope(where, known) if where else here.scope
    return (scope, known.get(scope)), topic_named(knowledge, scope, name or fact.topic or here.topic)


def topic_named(knowledge: Knowledge, scope: str, name: str) -> str:
    """A note that exists keeps its name as the user typed it. A new one gets a name that is safe anywhere."""
    name = name.removesuffix(".md")
    if name == UNFILED or f"{scope}/{name}.md" in knowledge.notes:
        return name
    if not (topic := slug(name, "")):
        raise UsageError(f'"{name}" cannot name a note. Use letters or digits.')
    return topic


def _known_scopes(workspace: Workspace, knowledge: Knowledge) -> dict[str, str | None]:
    projects = {workspace.projects.of(info) for info in workspace.evidence.sessions()}
    return {scope_of(project): project for project in projects} | knowledge.scopes()
