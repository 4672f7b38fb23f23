"""A turn without an id of its own is named by its redacted text, and a newer release redacts differently."""

import re
from collections import defaultdict
from dataclasses import replace

from core.evidence import Evidence
from core.tombstones import ERASED
from core.types import Session, Turn
from input.redact import MARK, redact

_GAP = rf"(?:{re.escape(MARK)}|{ERASED})+"


def under_stored_ids(evidence: Evidence, session: Session) -> list[Turn]:
    """A turn that is stored with other gaps keeps that id, so it neither doubles nor brings text back."""
    info = evidence.session(session.key)
    earlier = (turn for turn in session.turns if info and (MARK in turn.text or (turn.at or "") < (info.last or "~")))
    if not (unknown := [turn for turn in earlier if not evidence.locate(turn.id)]):
        return session.turns
    read, stored = {turn.id for turn in session.turns}, defaultdict(list)
    for turn in evidence.turns(session.key):
        if turn.id not in read:
            stored[turn.role, turn.at].append(turn)
    ids = {}
    gapped = {key: _with_gaps(stored[key]) for key in {(turn.role, turn.at) for turn in unknown}}
    for turn in unknown:
        candidates = gapped[turn.role, turn.at]
        if twin := next((name for name, text in candidates.items() if _fills(turn, text)), None):
            ids[turn.id] = twin
            del candidates[twin]
    return [replace(turn, id=ids[turn.id]) if turn.id in ids else turn for turn in session.turns]


def _with_gaps(turns: list[Turn]) -> dict[str, str]:
    return {turn.id: text for turn in turns if re.search(_GAP, text := redact(turn.text))}


def _fills(turn: Turn, stored: str) -> bool:
    """Without a time, a turn that only resembles a forgotten one may well be news."""
    if not (turn.at or MARK in turn.text or MARK in stored) or not (turn.at or re.sub(_GAP, "", stored).strip()):
        return False
    first, *middle, last = re.split(_GAP, stored)
    position = len(first)
    for piece in middle:
        if (position := turn.text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return turn.text.startswith(first) and turn.text.endswith(last, position)
