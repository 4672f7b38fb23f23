"""Continue's sessions. Messages have no time, so each gets the session's from the index beside it."""

from collections.abc import Iterator

from core.types import Session
from input.handlers.common import ROLES, dig, folder_of, objects, say, string, text_of, unknown_layout
from input.source import Source


def claims(source: Source) -> bool:
    return source.opener == "{" and {"sessionId", "history"} <= source.keys


def read(source: Source) -> Iterator[Session]:
    chat = source.document()
    folder, title = folder_of(string(chat, "workspaceDirectory")), string(chat, "title") or None
    session = Session("continue", string(chat, "sessionId") or source.path.stem, cwd=folder, title=title)
    listed = (entry for entry in objects(source.json_near("sessions.json")) if entry.get("sessionId") == session.id)
    when = dig(next(listed, chat), "dateCreated")
    history = objects(chat, "history")
    if history and not any(dig(item, "message", "role") for item in history):
        raise unknown_layout("Continue")
    for item in history:
        if role := ROLES.get(string(item, "message", "role")):
            say(session, role, text_of(dig(item, "message", "content")), when)
    yield session
