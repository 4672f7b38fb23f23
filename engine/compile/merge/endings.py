"""Claims that something is so no longer. One that finds nothing to end waits for older history to arrive."""

from collections import defaultdict

from core.atoms import Atoms
from core.language.nearest import Nearest
from core.language.words import terms
from core.projects import Projects
from core.runs import Operation
from core.standing import order
from core.types import Atom
from engine.compile.models.schemas import ENDED

UNMATCHED = "unmatched"
SHARED = 3  # The words that an ending and a claim must have in common, or half of a short ending's.


def is_ending(atom: Atom) -> bool:
    return atom.kind == ENDED


def unmatched(atom: Atom, by: str) -> Operation:
    return Operation("discard", atom.id, fate=UNMATCHED, by=by)


def overtaking(store: Atoms, projects: Projects, claims: list[Atom]) -> list[Atom]:
    """The unmatched endings that were said after one of these claims, and about the same thing."""
    waiting = {fate.atom for fate in store.fates().values() if fate.fate == UNMATCHED} if claims else set()
    endings: dict[str | None, dict[str, Atom]] = defaultdict(dict)
    for atom in store.all().values() if waiting else ():
        if atom.id in waiting:
            endings[projects.current(atom.project)][atom.id] = atom
    nearest = {project: Nearest((a.id, a.text) for a in found.values()) for project, found in endings.items()}
    offered = {}
    for claim in claims:
        if not is_ending(claim) and (project := projects.current(claim.project)) in nearest:
            near = (endings[project][name] for name in nearest[project].to(claim.text, 3))
            offered.update({ending.id: ending for ending in near if _may_end(ending, claim)})
    given = {claim.id for claim in claims}
    return [ending for ending in offered.values() if ending.id not in given]


def _may_end(ending: Atom, claim: Atom) -> bool:
    words = terms(ending.text)
    enough = len(words & terms(claim.text)) >= min(SHARED, len(words) / 2)
    return enough and max(map(order, ending.receipts)) > max(map(order, claim.receipts))
