"""Cursor's database. Its other table holds the login, so only `cursorDiskKV` may be read."""

import glob
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from core.files import Json
from core.text import digest
from core.types import Session
from core.vocabulary import Role
from input.database import has_tables, opened
from input.handlers import SQLITE
from input.handlers.common import dig, folder_of, objects, say, string, undashed, unknown_layout
from input.handlers.cursor_transcript import typed
from input.json_stream import json_cell
from input.source import Source

_TABLE = "cursorDiskKV"
_LATEST = 6
_SPEAKERS: dict[object, Role] = {1: "user", 2: "assistant"}


def claims(source: Source) -> bool:
    return source.raw_head.startswith(SQLITE) and has_tables(source, _TABLE)


def read(source: Source) -> Iterator[Session]:
    marks: Json = source.cursor.setdefault("sessions", {})
    chats = understood = 0
    with opened(source, (_TABLE,)) as db:
        query = f"SELECT key FROM {_TABLE} WHERE key > 'composerData:' AND key < 'composerData;'"
        # A chat's row is replaced whenever it changes.
        keys = (
            db.execute(f"{query} ORDER BY +rowid").fetchall()[-_LATEST:]
            if source.focus
            else db.execute(query).fetchall()
        )
        for (key,) in keys:
            name, chat = key.partition(":")[2], _value(db, key)
            chats += bool(chat)
            understood += "fullConversationHeadersOnly" in chat or "conversation" in chat
            sizes = f"SELECT count(*), max(rowid) FROM {_TABLE} WHERE key > ? AND key < ?"
            mark = digest(chat, db.execute(sizes, (f"bubbleId:{name}:", f"bubbleId:{name};")).fetchone())
            if marks.get(name) != mark and not (chat.get("subagentInfo") or name.startswith("task-")):
                if source.focus:
                    source.focus.records[name] = [{"composerId": name, "todos": chat.get("todos")}]
                yield _session(db, name, chat)
                marks[name] = mark
    if chats and not understood:
        raise unknown_layout("Cursor")


def _value(db: sqlite3.Connection, key: str) -> Json:
    return json_cell(dig(list(db.execute(f"SELECT value FROM {_TABLE} WHERE key = ?", (key,)).fetchone() or ()), 0))


def _session(db: sqlite3.Connection, name: str, chat: Json) -> Session:
    uri = dig(chat, "workspaceIdentifier", "uri")
    folder = string(uri, "fsPath") or string(uri, "path") or string(chat, "trackedGitRepos", 0, "repoPath")
    session = Session("cursor", name, cwd=folder_of(folder), title=string(chat, "name") or None)
    headers = objects(chat, "fullConversationHeadersOnly")
    stored = (_value(db, f"bubbleId:{name}:{header.get('bubbleId')}") for header in headers)
    for number, bubble in enumerate(stored if headers else objects(chat, "conversation")):
        folder = string(bubble, "workspaceUris", 0) or string(json_cell(dig(bubble, "toolFormerData", "params")), "cwd")
        session.cwd = session.cwd or folder_of(folder)
        if (role := _SPEAKERS.get(bubble.get("type"))) and not bubble.get("isThought"):
            when = bubble.get("createdAt") or dig(bubble, "timingInfo", "clientStartTime") or chat.get("createdAt")
            text = string(bubble, "text")
            say(session, role, typed(text) if role == "user" else text, when, f"{name}/{number}")
    session.cwd = session.cwd or _transcript_folder(name)
    return session


def _transcript_folder(name: str) -> str | None:
    """Where the database names no folder, the place of the same session's transcript does."""
    transcripts = (Path.home() / ".cursor" / "projects").glob(f"*/agent-transcripts/{glob.escape(name)}*")
    return next((undashed(path.parts[-3]) for path in transcripts), None)
