"""Tool calls and their results, in each client's shape."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.files import Json
from input.handlers.common import dig, string, text_of
from input.json_stream import json_cell

_HOLDERS = ("payload", "item", "data", "message", "messages", "info", "content", "parts", "toolCalls", "requests",
            "response", "toolFormerData")  # fmt: skip
_CALLS = ("tool_use", "function_call", "custom_tool_call", "toolCall", "tool")
_SHELL = re.compile(r"(?i)bash|shell|terminal|(?:exec|execute|run)_command")
_EXIT = re.compile(r"(?i)(?:exit code:?|exited with code|\"exit_code\\?\":) ?(-?\d+)")
_SCRIPTED = re.compile(r"tools\.(exec_command|update_plan)\(")
_FIELD = re.compile(r'\b(cmd|step|status)"?\s*:\s*("(?:[^"\\\n]|\\.)*")')


class Call(NamedTuple):
    id: str
    name: str
    arguments: Json


def parts_of(record: Json, depth: int = 6) -> Iterator[Json]:
    """A record and the objects in it that can be words, calls or results. A result is not looked into."""
    yield record
    if depth and "tool_use_id" not in record and record.get("role") != "toolResult":
        for held in filter(None, map(record.get, _HOLDERS)):
            for part in held if isinstance(held, list) else [held]:
                if isinstance(part, dict):
                    yield from parts_of(part, depth - 1)


def call_in(part: Json) -> Call | None:
    name = string(part, "name") or string(part, "toolName") or string(part, "tool")
    if not name or not (part.get("type") in _CALLS or not part.keys().isdisjoint(("args", "arguments", "rawArgs"))):
        return None
    given = next(filter(None, map(part.get, ("input", "arguments", "args", "rawArgs"))), dig(part, "state", "input"))
    call_id = _id(part)
    if name == "exec" and isinstance(given, str):
        return _scripted(call_id, given)
    return Call(call_id, name, given if isinstance(given, dict) else json_cell(given))


def command_of(call: Call) -> str:
    given = call.arguments.get("command") or call.arguments.get("cmd") if _SHELL.search(call.name) else ""
    words = [str(word) for word in given] if isinstance(given, list) else [string(given)]
    return words[-1] if words[1:2] in (["-c"], ["-lc"]) else " ".join(words)


def target_of(call: Call) -> str:
    keys = ("file_path", "filePath", "path", "description", "skill", "pattern", "url")
    return next(filter(None, (string(call.arguments, key) for key in keys)), "")


def result_id(part: Json) -> str:
    """Of the call that this answers. Some clients keep a call and its result in one object."""
    has_result = not part.keys().isdisjoint(("tool_use_id", "output", "result", "exit_code", "success", "isError"))
    return _id(part) if has_result or dig(part, "state", "status") in ("completed", "error") else ""


def failed(result: Json) -> bool | None:
    """None if it is still running, or the client does not say."""
    codes = (
        result.get("exit_code"),
        dig(result, "state", "metadata", "exit"),
        dig(result, "shellExecution", "exitCode"),
    )
    if (code := next((code for code in codes if isinstance(code, int)), None)) is not None:
        return code != 0
    output = text_of(result.get("content") or result.get("output")) or str(result.get("result") or "")
    if "tool_use_id" in result:  # Without a code it was refused, and never ran.
        return (output.startswith("Exit code") or None) if result.get("is_error") else False
    if found := _EXIT.search(output[:300]) or _EXIT.search(output[-200:]):
        return found[1] != "0"
    if "isError" in result or "status" in result:
        return bool(result.get("isError")) or result.get("status") == "error"
    return None


def _id(part: Json) -> str:
    return next(
        filter(None, (string(part, key) for key in ("tool_use_id", "call_id", "toolCallId", "callID", "id"))), ""
    )


def _scripted(call_id: str, script: str) -> Call:
    """Codex can call its tools from a script, with the arguments as literals."""
    tools = _SCRIPTED.findall(script)
    fields = [(name, string(json_cell(f'{{"":{text}}}'), "")) for name, text in _FIELD.findall(script)]
    steps, states, commands = ([text for name, text in fields if name == key] for key in ("step", "status", "cmd"))
    if "update_plan" in tools and steps:
        plan = [{"step": step, "status": status} for step, status in zip(steps, states, strict=False)]
        return Call(call_id, "update_plan", {"plan": plan})
    return Call(call_id, "exec_command", {"cmd": "; ".join(commands)})
