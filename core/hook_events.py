"""The hook events: what each does, and what each client calls it. Hooks import this, so it imports nothing."""

START, END, GUARD, ALLOW = "start", "end", "guard", "allow"

EVENTS: dict[str, tuple[str, dict[str, str]]] = {
    "session-start": (
        START,
        {
            "claude-code": "SessionStart",
            "codex": "SessionStart",
            "gemini-cli": "SessionStart",
            "copilot-cli": "sessionStart",
            "cursor": "sessionStart",
        },
    ),
    "session-end": (
        END,
        {
            "claude-code": "SessionEnd",
            "codex": "SessionEnd",
            "gemini-cli": "SessionEnd",
            "copilot-cli": "sessionEnd",
            "cursor": "sessionEnd",
        },
    ),
    "pre-compact": (END, {"claude-code": "PreCompact"}),
    "stop": (END, {}),
    "pre-tool-use": (GUARD, {"claude-code": "PreToolUse"}),
    "skill-command": (ALLOW, {}),  # Our skills register this one themselves.
}


def events_of(agent: str, kinds: tuple[str, ...] = (START, END)) -> dict[str, str]:
    """The client's name for each event that it has, and ours."""
    return {names[agent]: event for event, (kind, names) in EVENTS.items() if agent in names and kind in kinds}
