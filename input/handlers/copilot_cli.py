"""Copilot CLI's event logs."""

import re
from collections.abc import Iterator

from core.files import Json
from core.types import Session
from core.vocabulary import Role
from input.handlers.common import dig, patched_files, plain_remote, say, string, unknown_layout, without_elements
from input.source import Source

_SIGNATURE = re.compile(r'"type"\s*:\s*"(?:session\.(?:start|resume|info)|(?:user|assistant)\.message)"')
_SPEAKERS: dict[str, Role] = {"user.message": "user", "assistant.message": "assistant"}
_WRAPPERS = ("reminder", "system_reminder", "system_notification", "current_datetime", "skill-context")
_WANTED = re.compile(rb'\.message"|"session\.|"tool\.execution_start"|"content": ?"User (?:selected|responded): ')
_ANSWER = re.compile(r"User (?:selected|responded): (.*)", re.DOTALL)
_EDITING = ("edit", "create", "str_replace", "insert")


def claims(source: Source) -> bool:
    return {"type", "data"} <= source.keys and bool(_SIGNATURE.search(source.head))


def read(source: Source) -> Iterator[Session]:
    records = source.new_records(lambda line: bool(_WANTED.search(line)))
    cursor, path = source.cursor, source.path
    session = Session("copilot-cli", cursor.get("id") or (path.parent.name if path.stem == "events" else path.stem))
    misshapen = 0
    for record in records:
        data = record.get("data")
        if record.get("type") == "session.start":
            session.id = cursor["id"] = string(data, "sessionId") or session.id
            cursor.update(cwd=string(data, "context", "cwd"), branch=string(data, "context", "branch"))
        elif record.get("type") == "tool.execution_start":
            session.files += _edited(data, cursor.get("cwd"))
            if dig(data, "toolName") == "ask_user":
                cursor["forms"] = [*cursor.get("forms", [])[-9:], string(data, "toolCallId")]
                question = string(data, "arguments", "question") or string(data, "arguments", "message")
                say(session, "assistant", question, record.get("timestamp"))
        elif string(data, "toolCallId") in cursor.get("forms", ()):
            answer = _ANSWER.match(string(data, "result", "content"))
            say(session, "user", answer[1] if answer else "", record.get("timestamp"))
        role = _SPEAKERS.get(string(record, "type"))
        # Subagents, skills and the autopilot write under the same two types.
        scripted = record.get("agentId") or dig(data, "parentToolCallId") or dig(data, "isAutopilotContinuation")
        if role and not scripted and dig(data, "source") in (None, "", "user"):
            misshapen += not isinstance(dig(data, "content"), str)
            say(session, role, without_elements(string(data, "content"), *_WRAPPERS), record.get("timestamp"))
    if misshapen and not session.turns:
        raise unknown_layout("Copilot CLI")
    session.cwd, session.branch = cursor.get("cwd") or None, cursor.get("branch") or None
    if "remote" not in cursor:  # From the header, which an earlier read may have passed.
        context = dig(next(source.records(), {}), "data", "context")
        cursor.update(remote=_remote(context), commit=string(context, "headCommit") or None)
    session.remote, session.commit = cursor["remote"], cursor.get("commit")
    yield session


def _remote(context: Json) -> str | None:
    host = string(context, "repositoryHost") or ("github.com" if dig(context, "hostType") == "github" else "")
    return plain_remote(f"https://{host}/{string(context, 'repository')}") if host else None


def _edited(call: object, folder: str | None) -> list[str]:
    tool, path = string(call, "arguments", "command") or string(call, "toolName"), string(call, "arguments", "path")
    if tool == "apply_patch":
        return patched_files(string(call, "arguments") or string(call, "arguments", "input"), folder)
    return [path] if path and tool in _EDITING else []
