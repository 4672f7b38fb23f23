"""What an agent did between its words: its to-do list, its commands, and how it stopped. It never becomes memory.

Clients log tool calls in a few shapes under many names, so one reader serves them all. Of a tool's output it takes
only whether the tool failed. Nothing here is redacted yet.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.files import Json
from input.activity.calls import Call, call_in, command_of, failed, parts_of, result_id, target_of
from input.activity.todos import TodoList
from input.dates import any_time
from input.handlers.common import dig, string, text_of

WORKING, INTERRUPTED, LIMIT, ERROR = "working", "interrupted", "limit", "error"

_SPEECH = ("agent_message", "AgentMessage", "user_message", "UserMessage", "user.message")
_LIMIT = re.compile(r"(?i)(?:usage|rate|your|\w+ly|hour|session)[ _-]?limit|limit reached|quota|credit|\b429\b")
_SLASH = re.compile(r"<command-name>(/[\w:.-]+)</command-name>\s*(?:<command-args>\s*</command-args>\s*)?\Z")
_APPROVED = "Implement the following plan:"


@dataclass
class Command:
    text: str
    at: str
    failed: bool | None = None  # None while it runs.


@dataclass
class Activity:
    todos: TodoList = field(default_factory=TodoList)
    plan: str = ""
    plan_at: str = ""
    commands: list[Command] = field(default_factory=list)
    orders: list[tuple[str, str]] = field(default_factory=list)  # When and what: requests that hold no speech.
    ending: str = ""  # Empty if someone's words come last.
    handed_back: bool = False  # The client says that the agent's turn is over. Not all do.
    last_call: str = ""
    last_call_at: str = ""
    at: str = ""


def activity_in(records: Iterable[Json]) -> Activity:
    reader = _Reader()
    for record in records:
        if not (record.get("isSidechain") or record.get("agentId") or dig(record, "data", "parentToolCallId")):
            for part in parts_of(record):
                reader.take(part)
            reader.end_of(record)
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found = Activity()
        self._running: dict[str, Command] = {}
        self._at, self._is_notice = "", False

    def take(self, part: Json) -> None:
        self._at = any_time(part.get("timestamp") or part.get("ts") or dig(part, "time", "created")) or self._at
        if "parentUuid" in part:
            self._is_notice = bool(part.get("isMeta")) or dig(part, "message", "model") == "<synthetic>"
        if call := call_in(part):
            self._call(call)
        if name := result_id(part):
            self._result(name, part)
        elif ending := _ending(part):
            self.found.ending, self._is_notice = ending, "parentUuid" in part
        elif not (call or self._is_notice):
            self._words(part)
        self.found.todos.take_state(part, self._at)

    def end_of(self, record: Json) -> None:
        """Claude Code and Codex say whether a message is only a remark along the way."""
        payload = record.get("payload")
        why = dig(record, "message", "stop_reason") or dig(payload, "phase") or dig(payload, "item", "phase")
        if why in ("tool_use", "commentary"):
            self.found.ending = WORKING
        elif why in ("end_turn", "final_answer") or dig(payload, "type") == "task_complete":
            self.found.handed_back = True
            self.found.ending = "" if self.found.ending == WORKING else self.found.ending

    def _call(self, call: Call) -> None:
        found = self.found
        found.ending, found.at = WORKING, self._at
        if found.todos.take_call(call, self._at):
            return
        if plan := string(call.arguments, "plan"):
            found.plan, found.plan_at = plan, self._at
        if command := command_of(call):
            found.commands.append(Command(command, self._at))
            self._running[call.id] = found.commands[-1]
        if (target := command or target_of(call)) or call.name.endswith("handoff"):
            found.last_call, found.last_call_at = command or f"{call.name} {target}".strip(), self._at

    def _result(self, name: str, part: Json) -> None:
        self.found.todos.take_result(name, part)
        if (command := self._running.get(name)) and (verdict := failed(part)) is not None:
            command.failed = verdict

    def _words(self, part: Json) -> None:
        found, kind = self.found, part.get("type")
        text = string(part, "content") if part.get("role") == "user" else string(part, "text")
        if kind == "Plan" and text:
            found.plan, found.plan_at = text, self._at
        elif text.startswith(_APPROVED):
            found.plan, found.plan_at = text.removeprefix(_APPROVED), self._at
            title = found.plan.strip().partition("\n")[0].strip("# ")
            found.orders.append((self._at, f"Implement the plan: {title.removeprefix('Plan: ')}"))
        elif text.startswith("<command-message>") and (slash := _SLASH.search(text[:400])):  # Not one of the client's.
            found.orders.append((self._at, slash[1]))
        elif text.startswith("[Request interrupted by user"):
            found.ending = INTERRUPTED
        elif _is_speech(part, text):
            found.ending, found.handed_back = "", False


def _is_speech(part: Json, text: str) -> bool:
    kind = part.get("type")
    if kind in ("gemini", "assistant.message", "user"):
        return bool(text_of(part.get("content")).strip() or string(part, "data", "content").strip())
    if kind == "text" or part.get("role") == "user":
        return bool(text.strip()) and not text.startswith("<")
    return kind in _SPEECH


def _ending(part: Json) -> str:
    kind = part.get("type")
    if kind in ("turn_aborted", "abort") or part.get("stopReason") == "aborted":
        return INTERRUPTED
    is_error = part.get("isApiErrorMessage") or kind in ("error", "session.error") or part.get("stopReason") == "error"
    if not (is_error or (part.get("error") and (kind == "task_complete" or part.get("role") == "assistant"))):
        return ""
    said = str([part.get(key) for key in ("error", "errorMessage", "codex_error_info", "content", "data", "message")])
    return INTERRUPTED if "MessageAborted" in said else LIMIT if _LIMIT.search(said[:2000]) else ERROR
