"""For each project, what an agent that starts there is told, and what it is not."""

import os
from pathlib import Path
from typing import NamedTuple

from adapters.agent import claude_code
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge
from core.projects import GENERAL, USER, Projects, scope_of
from engine.connect.written_rules.files import top_of
from engine.recall.answers.rules import rule_records
from engine.recall.handoff import wording
from engine.recall.handoff.asking import handoff
from engine.recall.inject.build import compose
from engine.recall.inject.holdings import Holdings, with_holdings
from engine.recall.inject.last_session import last_session

HANDOFFS = 8  # Each reads transcripts, so only the latest projects have theirs in the page.


class Place(NamedTuple):
    project: str | None
    folder: str | None = None


def scope_records(home: Home, knowledge: Knowledge, evidence: Evidence, cwd: str) -> list[Json]:
    """The project of `cwd` is first, and the others follow by their last session."""
    projects, noted = Projects(home), knowledge.scopes()
    places = _places(projects, evidence, cwd)
    handoffs = {scope: _handoff(home, places[scope]) for scope in list(places)[:HANDOFFS]}
    places |= {scope: Place(project) for scope, project in noted.items() if scope not in places}
    shown = [scope for scope in places if scope in noted or handoffs.get(scope)]
    return [
        {
            "id": scope,
            "title": scope_title(scope, places[scope].project),
            **places[scope]._asdict(),
            **_told(home, projects, scope, places[scope]),
            **({"handoff": handoffs[scope]} if scope in handoffs else {}),
        }
        for scope in sorted(shown, key=lambda scope: (scope == GENERAL, scope == USER))
    ]


def _places(projects: Projects, evidence: Evidence, cwd: str) -> dict[str, Place]:
    """Where each project was last worked on. A folder that still exists is better: it has the instruction files."""
    here = projects.resolve(cwd)
    places = {scope_of(here): Place(here, cwd)}
    for info in sorted(evidence.sessions(), key=lambda info: info.last or "", reverse=True):
        if info.cwd and (project := projects.of(info)):
            known = places.setdefault(scope_of(project), Place(project))
            is_better = not known.folder or (not os.path.isdir(known.folder) and os.path.isdir(info.cwd))
            if is_better and projects.resolve(info.cwd) == project:
                places[scope_of(project)] = Place(project, info.cwd)
    return places


def _told(home: Home, projects: Projects, scope: str, place: Place) -> Json:
    folder, recalling = place.folder, home.config["recall.enabled"]

    def record(holdings: Holdings) -> Json:
        start = compose(holdings, "markdown", recalling, last_session(holdings, folder).lines)
        rules = rule_records(holdings, folder)
        return {
            "start": start.markdown() if start else "",
            "rules": [{key: rule[key] for key in ("id", "standing", "reach", "why")} for rule in rules],
            "held": [{"id": name, "reason": reason} for name, (_, reason) in holdings.held.items()],
        }

    files = [*claude_code.instruction_files(folder), top_of(folder) / "AGENTS.md"] if folder else list[Path]()
    # A folder that is in no project is told the general notes.
    told = with_holdings(home, os.devnull if scope == GENERAL else folder, files, record, place.project or "")
    if projects.excludes(folder):
        told |= {"start": "", "rules": [rule | {"reach": "excluded", "why": None} for rule in told["rules"]]}
    return told


def _handoff(home: Home, place: Place) -> Json | None:
    if not (record := handoff(home, *place)):
        return None
    about = {key: record[key] for key in ("agent", "at", "branch", "faded", "task", "remaining")}
    return {**about, "state": wording.STATES[record["state"]], "sections": list(wording.sections(record).items())}
