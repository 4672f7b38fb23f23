"""The hook events: what each does, and what each client calls it. Hooks import this, so it imports nothing."""

START, END, ALLOW = "start", "end", "allow"
PROMPT, BEFORE_TOOL, AFTER_TOOL, SUBAGENT = "prompt", "before tool", "after tool", "subagent"
DELEGATE = "delegate"  # Before the tool that hands a task to a subagent, whose own start may not name the task.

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
    "user-prompt-submit": (PROMPT, {"claude-code": "UserPromptSubmit"}),
    "pre-tool-use": (BEFORE_TOOL, {"claude-code": "PreToolUse"}),
    "post-tool-use": (AFTER_TOOL, {"claude-code": "PostToolUse"}),
    "subagent-start": (SUBAGENT, {"claude-code": "SubagentStart"}),
    "skill-command": (ALLOW, {}),  # Our skills register this one themselves.
}


def events_of(agent: str, kinds: tuple[str, ...] = (START, END)) -> dict[str, str]:
    """The client's name for each event that it has, and ours."""
    return {names[agent]: event for event, (kind, names) in EVENTS.items() if agent in names and kind in kinds}


class Call:
    """One call of a hook, the same for every client. What a client does not say is empty."""

    def __init__(self, agent: str, event: str, cwd: str, session: str = "", text: str = "") -> None:
        self.agent = agent
        self.event = event  # One of the kinds above.
        self.cwd = cwd
        self.session = session  # As the client sent it, so it is not safe as a file's name.
        self.text = text  # The prompt, or a subagent's task.
        self.subagent = ""  # The id of the subagent that starts, or in which this happens.
        self.role = ""  # The type of that subagent, or of the one that a task is being handed to.
        self.paths: list[str] = []  # The files that a tool reads or changes, absolute.
        self.writes = False  # Whether it changes them.
        self.command = ""
        self.source = ""  # Of a start: "startup", "resume", "fork", "clear" or "compact".

    @property
    def after_compaction(self) -> bool:
        return self.source == "compact"
