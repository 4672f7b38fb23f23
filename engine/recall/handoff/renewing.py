"""Puts a new hand-off into a start's text that is otherwise current. This is most starts, and it loads no notes."""

import contextlib
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from core import sentinels
from core.files import Json, write_atomic
from core.home import Home
from engine.recall.handoff.asking import at_start
from engine.recall.hooks import prebuilt

if TYPE_CHECKING:
    from core.notes.knowledge import Knowledge

LEAST_ROOM = 700  # Bytes. With less, facts must make way, or the hand-off would be cut too short to be of use.


def renewed(root: str, origin: str, entry: Json) -> Json:
    """Empty if the whole text has to be built: there is no hand-off now, it does not fit, or something failed."""
    home, (agent, cwd), old = Home(Path(root), origin), entry["key"][:2], entry["handoff"]
    before = _written(old["lines"])
    room = _size(old["lines"]) + old["spare"]
    if room < LEAST_ROOM or entry["output"].count(before) != 1:
        return {}
    try:
        new = at_start(home, entry["project"], cwd, agent, lambda key: _citing(home, cwd, key), room)
    except Exception:  # The full build meets it again, and reports it.
        return {}
    if not new.lines or (spare := room - _size(new.lines)) < 0:
        return {}
    entry = {**entry, "output": entry["output"].replace(before, _written(new.lines)), "handoff": new.record(spare)}
    path = prebuilt.path_of(root, entry["key"])
    with contextlib.suppress(OSError):  # A read-only home is only slower.
        write_atomic(Path(path), json.dumps(entry, ensure_ascii=False).encode("utf-8", "backslashreplace"))
        if not prebuilt.is_current(entry):  # `forget` may have swept the cache meanwhile.
            os.unlink(path)
    return entry


def _size(lines: list[str]) -> int:
    return len("\n".join(map(sentinels.defuse, lines)).encode())


def _written(lines: list[str]) -> str:
    """As they stand in the JSON that a client is given."""
    return json.dumps("\n".join(map(sentinels.defuse, lines)), ensure_ascii=False)[1:-1]


def _citing(home: Home, cwd: str, session: str) -> "Knowledge":
    from engine.recall.inject.holdings import Holdings

    with Holdings(home, cwd, [], hurried=True) as holdings:
        return holdings.citing(session)
