"""Results of search that are held back: marked for the user, and left out for an agent."""

from core.files import Json
from core.held_back import HeldBack, Hold
from core.home import Home


def mark_held_back(home: Home, hits: list[Json], scope: str = "") -> None:
    held = HeldBack(home, scope)
    for hit in (hit for hit in hits if hit["type"] == "fact"):
        hold = _hold(home, held, hit)
        hit.update(held_back=hold and hold.reason, missing_files=list(hold.gone) if hold else [])


def for_an_agent(home: Home, hits: list[Json], scope: str = "") -> list[Json]:
    """Without the facts that are held back, and without the turns that they were read from."""
    held = HeldBack(home, scope)
    turns = held.turns()
    return [hit for hit in hits if not (_hold(home, held, hit) or (hit["type"] == "turn" and hit["id"] in turns))]


def _hold(home: Home, held: HeldBack, hit: Json) -> Hold | None:
    """A linked project's decision answers to that project's repository."""
    return (HeldBack(home, hit["scope"]) if hit.get("linked") else held).of_hit(hit)
