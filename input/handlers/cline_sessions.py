"""Cline from version 3 of its command line on: a folder for each session, with its messages and a manifest."""

import re
from collections.abc import Iterator

from core.files import Json
from core.types import Session
from input.handlers.common import (
    answered,
    dig,
    objects,
    plain_remote,
    say,
    string,
    text_of,
    unknown_layout,
    without_elements,
)
from input.source import Source

_INPUT = re.compile(r"</?user_input\b[^<>]{0,200}>")
_WRAPPERS = ("mode_notice", "file_content", "environment_details")


def claims(source: Source) -> bool:
    return {"version", "agent", "sessionId", "messages"} <= source.keys


def read(source: Source) -> Iterator[Session]:
    whole = source.document()
    if whole.get("agent") != "lead":
        return  # A subagent or a teammate, whose prompts a model wrote.
    messages = objects(whole, "messages")
    if messages and not any("role" in message and "content" in message for message in messages):
        raise unknown_layout("Cline")
    manifest = source.json_near(source.path.name.replace(".messages.", "."))
    session = Session("cline", string(whole, "sessionId"), title=string(manifest, "metadata", "title") or None)
    session.cwd = string(manifest, "cwd") or string(manifest, "workspace_root") or None
    session.remote = plain_remote(string(manifest, "metadata", "git", "url"))
    session.branch = string(manifest, "metadata", "git", "branch") or None
    questions: dict[str, str] = {}
    for message in messages:
        when = message.get("ts") or dig(manifest, "started_at")
        _tools(session, objects(message, "content"), questions, when)
        text = text_of(message.get("content"))
        if message.get("role") == "assistant":
            say(session, "assistant", text, when)
        elif message.get("role") == "user" and not _is_clients(message.get("metadata")):
            say(session, "user", _INPUT.sub("", without_elements(text, *_WRAPPERS)), when)
    yield session


def _is_clients(metadata: object) -> bool:
    shown_as = dig(metadata, "displayRole") or "user"
    return dig(metadata, "userRunSpan") == 0 or shown_as != "user" or bool(dig(metadata, "kind"))


def _tools(session: Session, blocks: list[Json], questions: dict[str, str], when: object) -> None:
    for block in blocks:
        if block.get("name") == "ask_question" and block.get("type") == "tool_use":
            questions[string(block, "id")] = string(block, "input", "question")
        elif block.get("name") == "editor" and (path := string(block, "input", "path")):
            session.files.append(path)
        elif (question := questions.get(string(block, "tool_use_id"))) and not block.get("is_error"):
            answered(session, question, text_of(block.get("content")), when)
