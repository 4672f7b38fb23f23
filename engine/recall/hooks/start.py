"""A session's start."""

from core.hook_events import Call
from engine.recall.hooks import prebuilt
from engine.recall.hooks.session import Session
from engine.recall.hooks.wire import text_at


def _is_fresh(entry: prebuilt.Entry) -> bool:
    """The hand-off goes stale with every line of a transcript. Only a start minds, so it is watched apart."""
    handoff = entry.get("handoff")
    return isinstance(handoff, dict) and prebuilt.is_current(handoff, None) and prebuilt.is_current(entry)


def started(root: str, origin: str, call: Call) -> str:
    """The whole output, in the client's form."""
    entry = prebuilt.entry_for(root, origin, call)
    if not (_is_fresh(entry) and isinstance(entry.get("output"), str)):
        from engine.recall.hooks.rebuild import built_entry

        entry = built_entry(root, origin, call)
    if call.session and entry.get("recalls"):
        try:
            session = Session(root, call.session, call.subagent)
            session.begin(prebuilt.texts(entry, "shown") * (not call.subagent), call.source in ("resume", "fork"))
        except OSError:
            pass  # Recall is then silent too, and the start is worth having alone.
    return text_at(entry, "output")
