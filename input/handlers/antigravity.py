"""Antigravity's step logs. Which folder a conversation was in, and whose subagent it is, are kept beside them."""

import contextlib
import re
from collections.abc import Iterator

from core.errors import Unreadable
from core.files import Json
from core.types import Session
from input.database import opened
from input.handlers.common import folder_of, inside, objects, say, string, unknown_layout
from input.source import Source

_APP_FOLDER = 4  # Above the log: APP/brain/ID/.system_generated/logs/transcript.jsonl
_SUMMARIES = "conversation_summaries"
_SUMMARY = f"SELECT workspace_uris, parent_conversation_id FROM {_SUMMARIES} WHERE conversation_id = ?"
_BLOCK = re.compile(r"\s*<[A-Z_]+>")


def claims(source: Source) -> bool:
    return {"step_index", "source", "type"} <= source.keys


def read(source: Source) -> Iterator[Session]:
    parts = source.path.parts
    if "chunks" in parts[-3:] or (source.path.name == "transcript.jsonl" and source.near("transcript_full.jsonl")):
        return  # Copies of the full log, in pieces or with long texts cut.
    session = Session("antigravity", parts[-4] if ".system_generated" in parts[-3:] else source.path.stem)
    workspace, parent = _summary(source, session.id)
    if parent:
        return
    worked_in = [folder for step in source.records() for folder in _take(session, step)]
    session.cwd = _typed_in(source, session) or workspace or next(iter(worked_in), None)
    yield session


def _take(session: Session, step: Json) -> list[str]:
    """Returns the folders that its commands ran in."""
    kind, text, when = (step.get("source"), step.get("type")), string(step, "content"), step.get("created_at")
    if kind == ("USER_EXPLICIT", "USER_INPUT"):
        if "content" not in step and "media" not in step:
            raise unknown_layout("Antigravity")
        say(session, "user", "\n".join(inside(text, "USER_REQUEST")) if _BLOCK.match(text) else text, when)
    elif kind == ("MODEL", "PLANNER_RESPONSE") and step.get("status") != "RUNNING":
        say(session, "assistant", text, when)
    return [folder for call in objects(step, "tool_calls") if (folder := string(call, "args", "Cwd").strip('"'))]


def _summary(source: Source, name: str) -> tuple[str | None, str]:
    """Its first workspace, and the conversation that started it."""
    if summaries := source.near(f"{_SUMMARIES}.db", _APP_FOLDER):
        with contextlib.suppress(Unreadable), opened(summaries, (_SUMMARIES,)) as db:
            for workspaces, parent in db.execute(_SUMMARY, (name,)):
                first = re.search(r'file://[^",]+', str(workspaces))
                return folder_of(first[0]) if first else None, parent or ""
    return None, ""


def _typed_in(source: Source, session: Session) -> str | None:
    """By the command line's list of prompts, in which a conversation's first has no id yet."""
    history = source.near("history.jsonl", _APP_FOLDER)
    prompts = list(history.records()) if history else []
    opening = session.turns[0].text if session.turns else None
    own = [prompt for prompt in prompts if prompt.get("conversationId") == session.id]
    own = own[:1] or [prompt for prompt in prompts if string(prompt, "display").strip() == opening]
    folders = {string(prompt, "workspace") for prompt in own}
    return (folders.pop() or None) if len(folders) == 1 else None
