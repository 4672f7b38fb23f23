"""Codex rollouts. Speech is read from the events, since only the `response_item` stream holds injected text."""

import copy
import re
from collections.abc import Iterator
from dataclasses import replace

from core.files import Json
from core.text import digest
from core.types import Session, Turn
from core.vocabulary import Role
from input.dates import any_time
from input.handlers.common import (
    ROLES,
    dig,
    objects,
    patched_files,
    plain_remote,
    string,
    text_of,
    texts,
    unknown_layout,
    without_elements,
)
from input.json_stream import json_cell
from input.source import Source
from input.speech.answers import answer_text

REWIND_DEPTH = 200
_SIGNATURE = re.compile(r'"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)"')
_SPEAKERS: dict[str, Role] = {
    "user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant",
}  # fmt: skip
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_NOTE = re.compile(r"^(?:user_note: |None of the above$)", re.MULTILINE)
_INJECTED = re.compile(r"\s*(?:# AGENTS\.md instructions|<(?:[a-z]+_[a-z_]+|skill|image|/image|INSTRUCTIONS)[ >])")
_WRAPPERS = ("environment_context", "user_instructions", "subagent_notification", "turn_aborted", "user_shell_command")
_BULK = re.compile(rb'"payload":\{"type":"(?:\w+_call|\w+_output|reasoning|token_count|exec_command_end)"')
_TELLING = re.compile(rb'\*\*\* Begin Patch|"request_user_input"|"\{\\"answers\\"')


def claims(source: Source) -> bool:
    if {"type", "payload"} <= source.keys:
        return bool(_SIGNATURE.search(source.head))
    return {"id", "timestamp"} <= source.keys and '"record_type"' in source.head  # Before lines had an envelope.


def read(source: Source) -> Iterator[Session]:
    records = source.new_records(lambda line: not _BULK.search(line, 0, 160) or bool(_TELLING.search(line, 0, 600)))
    before = copy.deepcopy(source.cursor)
    reader = _Reader(source.cursor)
    for record in records:
        reader.take(record)
    cursor = source.cursor
    if "remote" not in cursor:  # From the header, which an earlier read may have passed.
        header = next(source.records(), {})
        meta = header.get("payload", header)
        cursor["remote"] = plain_remote(string(meta, "git", "repository_url"))
        cursor.update(
            commit=string(meta, "git", "commit_hash") or None, headless=dig(meta, "source") in ("exec", "mcp")
        )
    if cursor.get("subagent"):
        return
    turns = reader.events if cursor.get("events") else reader.items
    if reader.misshapen and not (turns or cursor.get("events")):
        raise unknown_layout("Codex")
    name = cursor.get("id") or source.path.stem[-36:]
    session = Session("codex", name, turns, cursor.get("cwd"), cursor.get("branch"), None, reader.files, reader.rewinds)
    yield replace(session, remote=cursor["remote"], commit=cursor.get("commit"), headless=bool(cursor.get("headless")))
    if reader.forms:  # A cursor holds no text, so the next read has to see the open question again.
        cursor.clear()
        cursor.update(before)


class _Reader:
    def __init__(self, cursor: Json) -> None:
        self.cursor = cursor
        self.events: list[Turn] = []
        self.items: list[Turn] = []  # Used only for a file that has no events.
        self.files: list[str] = []
        self.rewinds: list[tuple[str, str]] = []
        self.forms: dict[str, list[Json]] = {}  # The questions of each call that has no answer yet.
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
        elif dig(payload, "name") == "request_user_input" and "arguments" in payload:
            self.forms[string(payload, "call_id")] = objects(json_cell(payload["arguments"]), "questions")
        elif string(payload, "call_id") in self.forms and "output" in payload:
            self._answers(payload, record)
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
                    self.forms.clear()
                    self.rewinds += [(first, turn.id) for first in self.cursor.pop("rolled_back", [])]
                    prompts[:] = [*prompts[-REWIND_DEPTH:], turn.id]
        elif kind == "thread_rolled_back" and isinstance(number := event.get("num_turns"), int) and number > 0:
            self.cursor["rolled_back"] = prompts[-number:][:1]
            del prompts[-number:]
        elif kind in ("FileChange", "patch_apply_end") and isinstance(event.get("changes"), dict):
            self.files += event["changes"]

    def _answers(self, result: Json, record: Json) -> None:
        at, answers = any_time(record.get("timestamp")), json_cell(result.get("output")).get("answers")
        for number, asked in enumerate(self.forms.pop(result["call_id"])):
            words = _NOTE.sub("", answer_text(dig(answers, string(asked, "id"))))
            said: dict[Role, str] = {"assistant": string(asked, "question"), "user": words}
            for role, text in said.items() if words and not asked.get("isSecret") else ():
                turn = Turn(role, text, at, digest("codex", result["call_id"], number, role, text, length=20))
                self.events.append(turn)
                self.items.append(turn)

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
