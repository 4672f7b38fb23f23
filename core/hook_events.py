"""The hook events: what each does, and what each client calls it. Hooks import this, so it imports nothing."""

START, END, ALLOW = "start", "end", "allow"
PROMPT, BEFORE_TOOL, AFTER_TOOL, SUBAGENT = "prompt", "before tool", "after tool", "subagent"
DELEGATE = "delegate"  # Before the tool that hands a task to a subagent, whose own start may not name the task.


def _names(*names: str) -> dict[str, str]:
    clients = ("claude-code", "codex", "gemini-cli", "copilot-cli", "cursor")
    return {client: name for client, name in zip(clients, names, strict=False) if name}


EVENTS: dict[str, tuple[str, dict[str, str]]] = {
    "session-start": (START, _names("SessionStart", "SessionStart", "SessionStart", "sessionStart", "sessionStart")),
    "session-end": (END, _names("SessionEnd", "SessionEnd", "SessionEnd", "sessionEnd", "sessionEnd")),
    # Gemini's PreCompress fires before every request, whether or not anything is compressed.
    "pre-compact": (END, _names("PreCompact", "", "", "preCompact", "preCompact")),
    "stop": (END, {}),
    "user-prompt-submit": (
        PROMPT,
        _names("UserPromptSubmit", "UserPromptSubmit", "BeforeAgent", "userPromptSubmitted", "beforeSubmitPrompt"),
    ),
    "pre-tool-use": (BEFORE_TOOL, _names("PreToolUse", "PreToolUse", "BeforeTool", "preToolUse", "preToolUse")),
    "post-tool-use": (AFTER_TOOL, _names("PostToolUse", "PostToolUse", "AfterTool", "postToolUse", "postToolUse")),
    "tool-failure": (AFTER_TOOL, _names("PostToolUseFailure", "", "", "", "postToolUseFailure")),
    "subagent-start": (SUBAGENT, _names("SubagentStart", "SubagentStart", "", "subagentStart", "subagentStart")),
    "skill-command": (ALLOW, {}),  # Our skills register this one themselves.
}

# Each client's tools that run commands or touch files, and those that start a subagent. No other tool costs a process.
_TOOLS = {
    "claude-code": ("Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit", "Agent|Task"),
    "codex": ("Bash|apply_patch", "spawn_agent"),
    "gemini-cli": ("run_shell_command|read_file|write_file|replace", "invoke_agent"),
}


def events_of(agent: str) -> dict[str, str]:
    """The client's name for each event that it has, and ours."""
    return {names[agent]: event for event, (_, names) in EVENTS.items() if agent in names}


def is_in_mid_session(event: str) -> bool:
    return EVENTS[event][0] not in (START, END)


def matcher_of(agent: str, event: str) -> dict[str, str]:
    """What a group of hooks holds beside them."""
    tools, delegating = _TOOLS[agent]
    pattern = {BEFORE_TOOL: f"{tools}|{delegating}", AFTER_TOOL: tools}.get(EVENTS[event][0])
    return {"matcher": pattern} if pattern else {}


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
