"""opencode's database. The same file holds credentials, so only its tables of conversation may be read."""

import sqlite3
from collections.abc import Iterator

from core.files import Json
from core.types import Session
from input.database import has_tables, opened
from input.handlers import SQLITE
from input.handlers.common import dig, objects, unknown_layout
from input.handlers.opencode_files import add_message
from input.json_stream import json_cell
from input.source import Source

_TABLES = ("session", "message", "part")
_SESSIONS = """
SELECT id, directory, title, time_updated,
  (SELECT max(time_updated) FROM message WHERE session_id = session.id),
  (SELECT count(*) FROM part WHERE session_id = session.id)
FROM session WHERE parent_id IS NULL OR parent_id = '' ORDER BY time_created, id
"""
# Version 2 has tables of its own. An upgraded database keeps the old ones, which no longer grow.
_TABLES_2 = ("session_v2", "session_message")
_SESSIONS_2 = """
SELECT id, directory, title, time_updated,
  (SELECT max(time_updated) FROM session_message WHERE session_id = session_v2.id),
  (SELECT count(*) FROM session_message WHERE session_id = session_v2.id)
FROM session_v2 WHERE parent_id IS NULL OR parent_id = '' ORDER BY time_created, id
"""


def claims(source: Source) -> bool:
    return source.raw_head.startswith(SQLITE) and (has_tables(source, *_TABLES) or has_tables(source, *_TABLES_2))


def read(source: Source) -> Iterator[Session]:
    versions = (("sessions", _TABLES, _SESSIONS, _filled), ("sessions 2", _TABLES_2, _SESSIONS_2, _filled_2))
    for key, tables, query, fill in versions:
        if not has_tables(source, *tables):
            continue
        marks: Json = source.cursor.setdefault(key, {})
        with opened(source, tables) as db:
            rows = db.execute(query).fetchall()
            if focus := source.focus:
                rows = sorted((row for row in rows if row[1] and focus.here(row[1])), key=lambda row: row[4] or 0)
            for name, folder, title, *mark in rows[-focus.MOST :] if focus else rows:
                if marks.get(name) != mark:
                    seen = focus.records.setdefault(name, []) if focus else []
                    yield fill(Session("opencode", name, cwd=folder or None, title=title), db, seen)
                    marks[name] = mark


def _filled(session: Session, db: sqlite3.Connection, seen: list[Json]) -> Session:
    query = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    messages = [(name, created, json_cell(data)) for name, created, data in db.execute(query, (session.id,))]
    if messages and not any("role" in message for _, _, message in messages):
        raise unknown_layout("opencode")
    for name, created, message in messages:
        rows = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (name,))
        parts = [json_cell(data) for (data,) in rows]
        add_message(session, message, parts, created)
        seen += [{"ts": created, "parts": parts}, message]
    return session


def _filled_2(session: Session, db: sqlite3.Connection, seen: list[Json]) -> Session:
    query = """SELECT type, time_created, data FROM session_message
    WHERE session_id = ? AND type IN ('user', 'assistant') ORDER BY seq"""
    for role, created, data in db.execute(query, (session.id,)):
        message = json_cell(data)
        if not ("text" in message or "content" in message):
            raise unknown_layout("opencode")
        parts = [{"type": "text", "text": message.get("text")}] if role == "user" else objects(message, "content")
        if role == "user" or _is_finished(message):
            add_message(session, {"role": role}, parts, created)
        seen += [{"ts": created, "parts": parts}, {"role": role, "error": message.get("error")}]
    return session


def _is_finished(reply: Json) -> bool:
    """A reply that is still streaming would be stored again once it has grown."""
    return bool(reply.get("finish") or reply.get("error") or dig(reply, "time", "completed"))
