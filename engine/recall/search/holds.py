"""Results of search that an agent is not given. For the user, those that are held back are marked."""

from core.files import Json
from core.held_back import HeldBack, Hold
from core.home import Home
from core.projects.off_limits import OffLimits


def mark_held_back(home: Home, hits: list[Json], scope: str = "") -> None:
    held = HeldBack(home, scope)
    for hit in (hit for hit in hits if hit["type"] == "fact"):
        hold = _hold(home, held, hit)
        hit.update(held_back=hold and hold.reason, missing_files=list(hold.gone) if hold else [])


def for_an_agent(home: Home, hits: list[Json], scope: str = "") -> list[Json]:
    """Without what is held back, the turns that state it or a deleted fact, and other projects that are excluded."""
    from core.tombstones import Tombstones  # The user's own search does not pay for these.
    from core.types import Anchor

    held, excluded, tombstones = HeldBack(home, scope), OffLimits(home), Tombstones(home.knowledge, strict=False)
    turns = held.turns()

    def is_withheld(hit: Json) -> bool:
        if hit["type"] == "turn":
            return hit["id"] in turns or bool(tombstones.covers([Anchor(hit["id"], 0, len(hit["text"]))]))
        return bool(_hold(home, held, hit)) or (
            hit["scope"] != scope and excluded.holds_notes(hit["scope"], hit["project"])
        )

    return [hit for hit in hits if not is_withheld(hit)]


def _hold(home: Home, held: HeldBack, hit: Json) -> Hold | None:
    """A linked project's decision answers to that project's repository."""
    return (HeldBack(home, hit["scope"]) if hit.get("linked") else held).of_hit(hit)
