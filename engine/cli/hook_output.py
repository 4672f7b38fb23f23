"""What a hook prints in mid-session, in the form that each client reads."""

from core.hook_events import EVENTS

try:
    from _json import encode_basestring_ascii as _quoted  # The `json` package takes as long to load as Python itself.
except ImportError:
    from json.encoder import encode_basestring_ascii as _quoted

Output = dict[str, object]


def context(agent: str, event: str, text: str) -> str:
    if not text:
        return ""
    if agent == "cursor":
        return _dumps({"additional_context": text})
    return _enveloped(agent, event, {"additionalContext": text})


def decision(agent: str, verdict: str, reason: str) -> str:
    """`verdict` is "deny" or "ask". None is ever "allow", which would pass over the user's own permissions."""
    if agent == "gemini-cli":
        return _dumps({"decision": verdict, "reason": reason})
    if agent == "cursor":
        return _dumps({"permission": verdict, "user_message": reason, "agent_message": reason})
    return _enveloped(agent, "pre-tool-use", {"permissionDecision": verdict, "permissionDecisionReason": reason})


def new_task(arguments: object, task: str) -> str:
    """For Gemini, which lets a hook replace a tool's arguments, and has no event for a subagent's start."""
    import json

    given = arguments if isinstance(arguments, dict) else {}
    return json.dumps({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": {**given, "prompt": task}}})


def _enveloped(agent: str, event: str, fields: Output) -> str:
    """Copilot reads only top-level keys, as our scripts do. Codex drops an output that has them."""
    if agent in ("copilot-cli", "pi", "opencode"):
        return _dumps(fields)
    names = EVENTS[event][1]
    return _dumps({"hookSpecificOutput": {"hookEventName": names.get(agent) or names["claude-code"], **fields}})


def _dumps(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_quoted(key)}: {_dumps(item)}" for key, item in value.items()) + "}"
    return _quoted(str(value))
