"""Which scope and note a fact goes to when a person or an agent places it."""

from argparse import Namespace

from core.errors import MemError, UsageError
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED
from core.projects import USER, project_of, scope_of
from core.text import slug
from core.types import Fact
from engine.recall.search import places
from engine.store.workspace import Workspace


def _place(workspace: Workspace, knowledge: Knowledge, args: Namespace, old: Fact | None) -> tuple[str, str | None]:
    """Said in the user's home folder, it holds everywhere."""
    known = known_scopes(workspace, knowledge)
    if args.project or (old and not args.cwd):
        scope = knowledge.note_of(old.id).scope if old and not args.project else places.named_scope(args.project, known)
        return scope, known.get(scope)
    folder = places.absolute(args.cwd or ".")
    project = workspace.projects.resolve(folder)
    if workspace.projects.excludes(folder):
        raise MemError(f"{folder} is excluded in config.json. Add --user to remember it for every project.")
    if not args.cwd and places.is_no_workplace(folder):
        return USER, None
    workspace.projects.save()
    return scope_of(project), project


def known_scopes(workspace: Workspace, knowledge: Knowledge) -> dict[str, str | None]:
    projects = {project_of(info, workspace.projects) for info in workspace.evidence.sessions()}
    return {scope_of(project): project for project in projects} | knowledge.scopes()


def _topic(knowledge: Knowledge, scope: str, name: str) -> str:
    """A note that exists keeps its name as the user typed it. A new one gets a name that is safe anywhere."""
    name = name.removesuffix(".md")
    if name == UNFILED or f"{scope}/{name}.md" in knowledge.notes:
        return name
    if not (topic := slug(name, "")):
        raise UsageError(f'"{name}" cannot name a note. Use letters or digits.')
    return topic
