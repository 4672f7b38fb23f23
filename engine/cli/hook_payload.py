"""Reads any client's payload as a Call. Every tool call loads this, so it imports next to nothing."""

import os

from core.hook_events import BEFORE_TOOL, DELEGATE, EVENTS, PROMPT, SUBAGENT, Call
from engine.recall.hooks.wire import parse_object, text_at

Payload = dict[str, object]

_DELEGATING = {"agent", "task", "spawn_agent", "invoke_agent", "subagent"}
_SHELLS = {"bash", "powershell", "shell", "run_shell_command", "exec_command", "shell_command", "local_shell"}
_WRITING = {
    "write", "edit", "multiedit", "notebookedit", "write_file", "replace", "create", "str_replace", "strreplace",
    "str_replace_editor", "delete", "apply_patch", "patch",
}  # fmt: skip
_READING = {"read", "read_file", "view"}
_PATH_KEYS = ("file_path", "path", "filePath", "notebook_path", "absolute_path", "target_file")
_PATCH_LINES = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def client_of(agent: str, payload: Payload) -> str:
    """Who is really calling. Cursor runs Claude Code's hooks, and Copilot and Codex can install its plugin."""
    if agent != "claude-code":
        return agent
    if "cursor_version" in payload:
        return "cursor"
    if os.path.basename(text_at(payload, "transcript_path")).startswith("rollout-") or "turn_id" in payload:
        return "codex"
    # Claude Code inherits the variable if Copilot's shell started it, and only Claude Code names a transcript this way.
    is_claude = text_at(payload, "transcript_path").endswith(f"{text_at(payload, 'session_id') or '?'}.jsonl")
    return "copilot-cli" if os.environ.get("COPILOT_CLI") and not is_claude else agent


def parse(agent: str, event: str, payload: Payload) -> Call:
    """`event` is our name for it, as on the command line."""
    call = Call(agent, EVENTS[event][0], _folder(payload))
    call.session = _first(payload, "session_id", "sessionId", "conversation_id")
    if agent == "copilot-cli":  # Inside a subagent, its session is that subagent's id.
        call.session = _first(payload, "parentAgentId", "parent_agent_id") or call.session
    call.subagent = _first(payload, "agent_id", "agentId", "subagent_id")
    call.role = _first(payload, "agent_type", "agentName", "subagent_type")
    call.source = text_at(payload, "source")
    if call.event in (PROMPT, SUBAGENT):
        call.text = _first(payload, "prompt", "task")
    elif tool := _first(payload, "tool_name", "toolName").lower():
        _take_tool(call, tool, _arguments(payload))
    return call


def _take_tool(call: Call, tool: str, arguments: Payload) -> None:
    if tool in _SHELLS:
        call.command = _first(arguments, "command", "cmd")
    elif tool in _WRITING or tool in _READING:
        named = [_first(arguments, *_PATH_KEYS), *_patched(_first(arguments, "command", "input", "patch", "patchText"))]
        call.paths = [os.path.normpath(os.path.join(call.cwd, os.path.expanduser(path))) for path in named if path]
        call.writes = tool in _WRITING and arguments.get("command") != "view"
    elif tool in _DELEGATING and call.event == BEFORE_TOOL:
        call.event, call.text = DELEGATE, _first(arguments, "prompt", "message", "task")
        call.role = _first(arguments, "subagent_type", "agent_type", "agent_name", "agent")


def _arguments(payload: Payload) -> Payload:
    given = payload.get("tool_input", payload.get("toolArgs"))
    if isinstance(given, str):  # Copilot has sent JSON as text, and sends a patch bare.
        return parse_object(given.encode("utf-8", "replace")) or {"patch": given}
    return given if isinstance(given, dict) else {}


def _patched(patch: str) -> list[str]:
    return [line.partition(": ")[2].strip() for line in patch.split("\n") if line.startswith(_PATCH_LINES)]


def _folder(payload: Payload) -> str:
    roots = payload.get("workspace_roots")  # Cursor's name for it.
    first = text_at({"": roots[0]}, "") if isinstance(roots, list) and roots else ""
    return text_at(payload, "cwd") or first or os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()


def _first(payload: Payload, *keys: str) -> str:
    for key in keys:
        if value := text_at(payload, key):
            return value
    return ""
