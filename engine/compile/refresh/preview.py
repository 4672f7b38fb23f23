"""What files hold, each session once, with nothing stored."""

from array import array
from collections.abc import Sequence
from dataclasses import replace

from core.types import Session


def _unseen(session: Session, shown: dict[str, Sequence[int]]) -> Session | None:
    """Of a session that an earlier file held too, only what that one lacked. Packed hashes keep memory flat."""
    earlier = shown.get(session.key)
    marks = [hash((turn.role, " ".join(turn.text.split()))) for turn in session.turns]
    known = set(earlier or ())
    turns = [turn for turn, mark in zip(session.turns, marks, strict=True) if mark not in known]
    if not (turns or (session.path and earlier is None)):
        return None
    shown[session.key] = array("q", known.union(marks))
    return replace(session, turns=turns)


def _joined(first: Session | None, second: Session) -> Session:
    return replace(first, turns=first.turns + second.turns, cwd=first.cwd or second.cwd) if first else second
