"""The state of a home, as one record."""

from collections import Counter
from dataclasses import replace

from core.atoms import Atoms
from core.errors import Unavailable
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.inbox import Inbox
from core.notes.knowledge import Knowledge
from core.projects import Projects
from core.projects.off_limits import OffLimits
from core.runs import Runs
from core.set_aside import CLAIM, FACT, SESSION, SetAside
from core.settings import COMPILING_PHASES
from engine import health
from engine.compile.models.choice import Chooser
from engine.compile.models.usage import Usage
from engine.compile.refresh.unread import unread
from engine.health import sync_trouble
from engine.upkeep.problems import problems


def status(home: Home, chooser: Chooser) -> Json:
    knowledge = Knowledge(home.knowledge)
    facts = Counter(fact.status for _, fact in knowledge.facts())
    with Evidence(home) as evidence:
        sessions = evidence.sessions()
    atoms, pointers, staged = Atoms(home), Inbox(home).pointers(), Runs(home).staged()
    reads, fates = atoms.reads(), atoms.fates()
    aside = SetAside(home)
    waiting = unread([s for s in sessions if not aside.holds(SESSION, s.key)], Projects(home), reads, "rules")
    excluded = OffLimits(home).sessions
    pending = {key for key, atom in atoms.all().items() if atom.receipts[0].session not in excluded} - fates.keys()
    in_runs = {operation.atom for run in staged for operation in run.operations}
    unattended = replace(chooser, attended=False, background=True)
    found = {
        "home": str(home.root),
        "home_from": home.origin,
        "paths": {"notes": str(home.knowledge), "config": str(home.config_file), "logs": str(home.logs)},
        "notes": len(knowledge.notes),
        "projects": sum(scope.startswith("projects/") for scope in knowledge.scopes()),
        "facts": {name: facts[name] for name in ("current", "disputed", "superseded")},
        "sessions": len(sessions),
        "queue": {
            "files": sum(not pointer.error for pointer in pointers),
            "sessions": len({stretch.session for stretch in waiting}),
            "atoms": sum(not aside.holds(CLAIM, atom) for atom in pending - in_runs),
        },
        "parked": {
            "sessions": sorted(key for key, turns in reads["parked"].items() if turns),
            "atoms": sum(fate.fate == "parked" for fate in fates.values()),
        },
        "set_aside": [e._asdict() for e in aside.entries() if e.kind != FACT or knowledge.fact(e.name)],
        "unreadable": [
            *({"path": str(pointer.path), "error": pointer.error} for pointer in pointers if pointer.error),
            *({"path": str(home.knowledge / path), "error": cause} for path, cause in knowledge.unreadable.items()),
        ],
        "staged_runs": [run.id for run in staged],
        "backends": {phase: _backend(chooser, phase) for phase in COMPILING_PHASES},
        "background": {
            "enabled": home.config["background.enabled"],
            "backends": {phase: _backend(unattended, phase) for phase in COMPILING_PHASES},
        },
        "today": {**Usage(home).today(), "cap": home.config["budget.callsPerDay"]},
        "last_success": health.read_health(home).get("lastSuccess"),
        "trouble": health.read_health(home).get("trouble"),
        "sync_trouble": sync_trouble(home),
    }
    return {**found, "problems": [problem._asdict() for problem in problems(found, chooser)]}


def _backend(chooser: Chooser, phase: str) -> Json:
    try:
        choice = chooser.choose(phase)
    except Unavailable as error:
        return {"backend": None, "model": None, "why": str(error)}
    return {"backend": choice.backend, "model": choice.model and choice.model.name, "why": choice.why}
