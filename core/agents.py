"""The agents that we know. Each has an adapter in adapters/agent, and its history a handler in input/handlers."""

from typing import NamedTuple

GENERIC = "generic"  # Any folder and any file that the config names. It needs no adapter.


class Agent(NamedTuple):
    module: str
    folders: tuple[str, ...] = ()  # Its own, by name. What is in one and is no history is no document either.
    variables: tuple[str, ...] = ()  # They move its history, so a scheduled job is given them.
    aliases: tuple[str, ...] = ()  # What else people call it.
    saved_twice: bool = False  # A session can reach us in a second form, which shares no ids with the first.


AGENTS = {
    "claude-code": Agent("claude_code", (".claude",), ("CLAUDE_CONFIG_DIR",), ("claude",), saved_twice=True),
    "codex": Agent("codex", (".codex",), ("CODEX_HOME",), saved_twice=True),
    "gemini-cli": Agent("gemini_cli", (".gemini",), ("GEMINI_CLI_HOME",), ("gemini",), saved_twice=True),
    "antigravity": Agent("antigravity", aliases=("agy",)),
    "opencode": Agent("opencode", variables=("XDG_CONFIG_HOME", "XDG_DATA_HOME")),
    "copilot-cli": Agent("copilot_cli", (".copilot",), ("COPILOT_HOME",), ("copilot",)),
    "cursor": Agent("cursor", (".cursor",), saved_twice=True),
    "vscode-copilot": Agent("vscode_copilot", (".vscode", ".vscode-server"), aliases=("vscode",), saved_twice=True),
    "cline": Agent("cline", (".cline",), ("CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"), saved_twice=True),
    "roo": Agent("roo", (".roo",), aliases=("roo-code",), saved_twice=True),
    "continue": Agent("continue_dev", (".continue",), ("CONTINUE_GLOBAL_DIR",)),
    "pi": Agent("pi", (".pi",), ("PI_CODING_AGENT_DIR",)),
    "aider": Agent("aider", (".aider",)),
    "specstory": Agent("specstory", (".specstory",)),
    "windsurf": Agent("windsurf", (".codeium",)),
}


def is_saved_twice(name: str) -> bool:
    return name in AGENTS and AGENTS[name].saved_twice
