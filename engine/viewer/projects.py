"""For each project, what an agent that starts there is told, and what it is not."""

import os
from pathlib import Path

from adapters.agent import claude_code
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge
from core.projects import GENERAL, USER, Projects, scope_of
from engine.recall.inject.build import compose
from engine.recall.inject.explain import rules_at_start
from engine.recall.inject.holdings import Holdings, with_holdings


def scope_records(home: Home, knowledge: Knowledge, evidence: Evidence, cwd: str) -> list[Json]:
    """The project of `cwd` is first, and then come the others by their last session."""
    scopes, folders = knowledge.scopes(), _folders(Projects(home), evidence, cwd)
    rank = {scope: n for n, scope in enumerate(folders)}
    ordered = sorted(scopes, key=lambda scope: (scope == GENERAL, scope == USER, rank.get(scope, len(rank))))
    return [_scope(home, knowledge, scope, scopes[scope], folders.get(scope)) for scope in ordered]


def _folders(projects: Projects, evidence: Evidence, cwd: str) -> dict[str, str]:
    """For each project, where it was last worked on. A folder that still exists has the instruction files."""
    folders = {scope_of(projects.resolve(cwd)): cwd}
    for info in sorted(evidence.sessions(), key=lambda info: info.last or "", reverse=True):
        scope = scope_of(projects.of(info))
        if info.cwd and (scope not in folders or (not os.path.isdir(folders[scope]) and os.path.isdir(info.cwd))):
            folders[scope] = projects.folder_for(info) or info.cwd
    return folders


def _scope(home: Home, knowledge: Knowledge, scope: str, project: str | None, folder: str | None) -> Json:
    files = [*claude_code.instruction_files(folder), Path(folder, "AGENTS.md")] if folder else []
    told = with_holdings(home, folder, files, lambda holdings: _told(holdings, knowledge))
    return {"id": scope, "title": scope_title(scope, project), "project": project, "folder": folder, **told}


def _told(holdings: Holdings, knowledge: Knowledge) -> Json:
    recalling = holdings.home.config["recall.enabled"]
    start = compose(holdings, "markdown", recalling)
    rules = [
        {
            "id": c.id,
            "standing": c.section == "standing",
            "reaches": shown or recalling,
            "how": "at the start" if shown else "when its subject comes up" if recalling else "no room",
        }
        for c, shown in rules_at_start(holdings)
    ]
    return {
        "start": start.markdown() if start else "",
        "rules": rules,
        "held": [{"id": name, "reason": reason} for name, (_, reason) in holdings.held.items()],
        "handoff": None,
    }
