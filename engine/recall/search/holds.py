"""Results of search that are held back: marked for the user, and left out for an agent."""

from core.files import Json
from core.held_back import HeldBack
from core.home import Home


def mark_held_back(home: Home, hits: list[Json], scope: str = "") -> None:
    held = HeldBack(home, scope)
    for hit in (hit for hit in hits if hit["type"] == "fact"):
        hold = held.of_hit(hit)
        hit.update(held_back=hold and hold.reason, missing_files=list(hold.gone) if hold else [])


def for_an_agent(home: Home, hits: list[Json], scope: str = "") -> list[Json]:
    """Without the facts that are held back, and without the turns that they were read from."""
    held = HeldBack(home, scope)
    turns = held.turns()
    return [hit for hit in hits if not (held.of_hit(hit) or (hit["type"] == "turn" and hit["id"] in turns))]
