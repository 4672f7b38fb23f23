"""Everything that the page shows, as one record."""

import sys

from core import __version__, clock
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.language import stems
from core.language.stop_words import QUERY_STOP_WORDS
from core.notes.knowledge import Knowledge
from engine.compile.models.choice import Chooser
from engine.guards import records
from engine.guards.suggestions import suggested
from engine.upkeep.status import status
from engine.viewer.facts import note_records
from engine.viewer.projects import scope_records
from engine.viewer.runs import run_records

_HEALTH = ("problems", "queue", "today", "sessions", "facts", "last_success", "background")


def snapshot(home: Home, cwd: str) -> Json:
    knowledge, health = Knowledge(home.knowledge), status(home, Chooser(home))
    with Evidence(home) as evidence:
        return {
            "at": clock.now(),
            "version": __version__,
            "program": home.command,
            "shell": "powershell" if sys.platform == "win32" else "sh",
            "language": {"irregular": stems.IRREGULAR, "endings": stems.ENDINGS, "stop": QUERY_STOP_WORDS.split()},
            "scopes": scope_records(home, knowledge, evidence, cwd),
            "notes": note_records(knowledge, evidence),
            "guards": _guards(home),
            "health": {name: health[name] for name in _HEALTH},
            **run_records(home, evidence),
        }


def _guards(home: Home) -> list[Json]:
    stored = [{**guard, "state": "on" if guard["active"] else "ended"} for guard in records.listed(home)]
    offered = [{"id": fact.id, "effect": guard.effect, "state": "suggested"} for guard, fact in suggested(home)]
    return stored + offered
