"""Codex rollouts. Speech is read from the events, since only the `response_item` stream holds injected text."""

import re
from collections.abc import Iterator

from core.files import Json
from core.text import digest
from core.types import Session, Turn
from core.vocabulary import Role
from input.dates import any_time
from input.handlers.common import (
    ROLES,
    dig,
    patched_files,
    plain_remote,
    string,
    text_of,
    texts,
    unknown_layout,
    without_elements,
)
from input.source import Source

REWIND_DEPTH = 200
_SIGNATURE = re.compile(r'"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)"')
_SPEAKERS: dict[str, Role] = {
    "user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant",
}  # fmt: skip
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_INJECTED = re.compile(r"\s*(?:# AGENTS\.md instructions|<(?:[a-z]+_[a-z_]+|skill|image|/image|INSTRUCTIONS)[ >])")
_WRAPPERS = ("environment_context", "user_instructions", "subagent_notification", "turn_aborted", "user_shell_command")
_BULK = re.compile(rb'"payload":\{"type":"(?:\w+_call|\w+_output|reasoning|token_count|exec_command_end)"')
_PATCH = b"*** Begin Patch"


def claims(source: Source) -> bool:
    if {"type", "payload"} <= source.keys:
        return bool(_SIGNATURE.search(source.head))
    return {"id", "timestamp"} <= source.keys and '"record_type"' in source.head  # Before lines had an envelope.


def read(source: Source) -> Iterator[Session]:
    records = source.new_records(lambda line: not _BULK.search(line, 0, 160) or _PATCH in line[:600])
    reader = _Reader(source.cursor)
    for record in records:
        reader.take(record)
    cursor = source.cursor
    if "remote" not in cursor:  # From the header, which an earlier read may have passed.
        header = next(source.records(), {})
        cursor["remote"] = plain_remote(string(header.get("payload", header), "git", "repository_url"))
    if cursor.get("subagent"):
        return
    turns = reader.events if cursor.get("events") else reader.items
    if reader.misshapen and not (turns or cursor.get("events")):
        raise unknown_layout("Codex")
    name = cursor.get("id") or source.path.stem[-36:]
    place = cursor.get("cwd"), cursor.get("branch")
    yield Session("codex", name, turns, *place, files=reader.files, rewinds=reader.rewinds, remote=cursor["remote"])


class _Reader:
    def __init__(self, cursor: Json) -> None:
        self.cursor = cursor
        self.events: list[Turn] = []
        self.items: list[Turn] = []  # Used only for a file that has no events.
        self.files: list[str] = []
        self.rewinds: list[tuple[str, str]] = []
        self.misshapen = 0

    def take(self, record: Json) -> None:
        payload, kind, cursor = record.get("payload", record), record.get("type"), self.cursor
        if turn := string(payload, "turn_id"):
            cursor["turn"] = turn
        if kind == "session_meta" or (kind is None and "id" in record):
            self._meta(payload)
        elif kind == "turn_context":
            cursor["cwd"] = cursor.get("cwd") or string(payload, "cwd") or None
        elif kind == "event_msg":
            self._event(payload["item"] if dig(payload, "type") == "item_completed" else payload, record)
        elif dig(payload, "type") == "message" and (role := ROLES.get(string(payload, "role"))):
            spoken = [text for text in texts(payload.get("content")) if role != "user" or not _INJECTED.match(text)]
            self.items += self._turn(role, "\n".join(spoken), record, "items")
        elif string(payload, "type").endswith("_call"):
            self.files += patched_files(string(payload, "input") or string(payload, "arguments"), cursor.get("cwd"))
        elif kind not in ("response_item", "compacted") and "record_type" not in record:
            self.misshapen += bool(dig(payload, "role") or dig(payload, "text") or dig(payload, "content"))

    def _meta(self, meta: Json) -> None:
        """A fork replays its parent, `session_meta` included: the first one is the file's own."""
        self.cursor["thread"] = string(meta, "id")
        if "id" not in self.cursor:
            self.cursor.update(id=string(meta, "id"), cwd=string(meta, "cwd") or None)
            self.cursor["branch"] = string(meta, "git", "branch") or None
            self.cursor["subagent"] = bool(dig(meta, "source", "subagent") or dig(meta, "source", "internal"))

    def _event(self, event: Json, record: Json) -> None:
        kind, prompts = string(event, "type"), self.cursor.setdefault("prompts", [])
        if role := _SPEAKERS.get(kind):
            self.misshapen += not ("message" in event or "content" in event)
            for turn in self._turn(role, text_of(event.get("message") or event.get("content")), record, "events"):
                if self.events and self.events[-1].id == turn.id:
                    continue  # Written in both event forms.
                self.events.append(turn)
                if role == "user":
                    self.rewinds += [(first, turn.id) for first in self.cursor.pop("rolled_back", [])]
                    prompts[:] = [*prompts[-REWIND_DEPTH:], turn.id]
        elif kind == "thread_rolled_back" and isinstance(number := event.get("num_turns"), int) and number > 0:
            self.cursor["rolled_back"] = prompts[-number:][:1]
            del prompts[-number:]
        elif kind in ("FileChange", "patch_apply_end") and isinstance(event.get("changes"), dict):
            self.files += event["changes"]

    def _turn(self, role: Role, text: str, record: Json, stream: str) -> list[Turn]:
        if role == "user":
            text = without_elements(_REQUEST.split(text, 1)[-1], *_WRAPPERS)
        if not (text := text.strip()):
            return []
        self.cursor[stream] = self.cursor.get(stream, 0) + 1
        # A replay gets new times, but keeps its turn ids and its order.
        place = self.cursor.get("turn") or self.cursor[stream]
        name = digest("codex", self.cursor.get("thread"), place, role, text, length=20)
        return [Turn(role, text, any_time(record.get("timestamp")), name)]
