"""Gemini CLI chats: one JSON document, or a log of changes to it."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from core.files import Json
from core.types import Session
from input.handlers.common import answered, dig, objects, say, string, texts, unknown_layout, without_elements
from input.json_stream import json_cell
from input.source import Source

_NOT_SPEECH = ("I ran the following shell command:", "System: Please continue.", "This is the Gemini CLI. We are")
_ATTACHED = "--- Content from referenced files ---"
_KINDS = ("user", "gemini", "info", "warning", "error")


def claims(source: Source) -> bool:
    replied = "messages" in source.keys and re.search(r'"type"\s*:\s*"gemini"', source.head)
    return "projectHash" in source.keys or bool(replied)


def read(source: Source) -> Iterator[Session]:
    whole = "messages" in source.keys and source.opener == "{"
    header, messages, rewinds = _replayed([source.document()] if whole else source.records())
    if header.get("kind") == "subagent":
        return
    if messages and not any(message.get("type") in _KINDS and "content" in message for message in messages.values()):
        raise unknown_layout("Gemini CLI")
    session = Session("gemini-cli", string(header, "sessionId") or source.path.stem, cwd=_folder(source, header))
    said = {name: _say(session, message) for name, message in messages.items()}
    order = list(said)
    for first, resumed in rewinds:
        gone = [said[name] for name in order[first:resumed] if said[name]]
        if replacement := next((said[name] for name in order[resumed:] if said[name]), None):
            session.rewinds += [(turn, replacement) for turn in gone[:1]]
        else:
            session.turns = [turn for turn in session.turns if turn.id not in gone]
    yield session


def _replayed(records: Iterable[Json]) -> tuple[Json, dict[str, Json], list[tuple[int, int]]]:
    """`$patch` only changes what the model is shown, so it takes nothing back."""
    header: Json = {}
    messages: dict[str, Json] = {}
    rewinds = []
    for record in records:
        if is_header := "projectHash" in record or "messages" in record:
            header = header or record
        if (target := string(record, "$rewindTo")) in messages:
            rewinds.append((list(messages).index(target), len(messages)))
        is_message = not (is_header or any(key.startswith("$") for key in record))
        for message in [record] if is_message else objects(record, "messages") + objects(record, "$set", "messages"):
            messages[string(message, "id") or f"#{len(messages)}"] = message
    return header, messages, rewinds


def _say(session: Session, message: Json) -> str:
    when, name = message.get("timestamp"), message.get("id") or "message"
    for call in objects(message, "toolCalls"):
        if call.get("name") in ("write_file", "replace") and (path := string(call, "args", "file_path")):
            session.files.append(path)
    if message.get("type") == "gemini":
        prose = without_elements("".join(texts(message.get("content"))), "state_snapshot")
        turn = say(session, "assistant", prose, when, name)
        for call in objects(message, "toolCalls"):
            _answers(session, call, call.get("timestamp") or when)
        return turn
    content = message.get("displayContent") or message.get("content")
    if message.get("type") != "user" or any("functionResponse" in part for part in objects(content)):
        return ""
    typed = "\n".join(texts(content)).partition(_ATTACHED)[0]
    typed = without_elements(typed, "session_context", "hook_context", "state_snapshot").strip()
    return "" if typed.startswith(_NOT_SPEECH) else say(session, "user", typed, when, name)


def _answers(session: Session, call: Json, when: object) -> None:
    if call.get("name") == "ask_user":
        answers = json_cell(dig(call, "result", 0, "functionResponse", "response", "output")).get("answers")
        for number, asked in enumerate(objects(call, "args", "questions")):
            answered(session, string(asked, "question"), dig(answers, str(number)), when)


def _folder(source: Source, header: Json) -> str | None:
    if marker := source.near(".project_root", 1):
        return marker.text().strip()
    known = dig(source.json_near("projects.json", 3), "projects")
    for folder, name in known.items() if isinstance(known, dict) else ():
        hashed = hashlib.sha256(folder.encode()).hexdigest()
        if name == source.path.parent.parent.name or hashed == header.get("projectHash"):
            return str(folder)
    return None
