"""A session's start."""

import os

from core.hook_events import Call
from engine.recall.hooks import prebuilt
from engine.recall.hooks.session import Session
from engine.recall.hooks.wire import text_at

_COARSE_NS = 2 * 10**9  # How far a file's time can lag the clock.


def started(root: str, origin: str, call: Call) -> str:
    """The whole output, in the client's form."""
    entry = prebuilt.entry_for(root, origin, call)
    is_current = prebuilt.is_current(entry) and isinstance(entry.get("output"), str)
    if not (entry := _with_handoff(root, origin, call, entry) if is_current else {}):
        from engine.recall.hooks.rebuild import built_entry

        entry = built_entry(root, origin, call)
    if call.session and entry.get("recalls"):
        try:
            session = Session(root, call.session, call.subagent)
            session.begin(prebuilt.texts(entry, "shown") * (not call.subagent), call.source in ("resume", "fork"))
        except OSError:
            pass  # Recall is then silent too, and the start is worth having alone.
    return text_at(entry, "output")


def _with_handoff(root: str, origin: str, call: Call, entry: prebuilt.Entry) -> prebuilt.Entry:
    """The hand-off goes stale with every line of a transcript. Only a start minds, so it is watched apart."""
    handoff = entry.get("handoff")
    if not isinstance(handoff, dict) or not prebuilt.is_current(handoff, 0):
        return {}
    changed = (path for path, seen in handoff["watched"].items() if prebuilt.signature(path) != seen)
    if all(_gained_only(path, call.session, handoff.get("made", 0)) for path in changed):
        return entry
    if not handoff.get("lines"):
        return {}
    from engine.recall.handoff.renewing import renewed

    return renewed(root, origin, entry)


def _gained_only(folder: str, session: str, since: int) -> bool:
    """Whether all that is new in a folder is this session's transcript, which some clients begin before the hook."""
    try:
        new = [each for each in os.scandir(folder) if each.stat().st_mtime_ns > since - _COARSE_NS]
    except OSError:
        return False
    others = (each for each in new if not f"-{each.name.partition('.')[0]}".endswith(f"-{session}"))
    return bool(session and new) and all(_gained_only(each.path, session, since) for each in others)
