"""Where each client keeps the hooks that we installed, and which are there. Hooks import this, so it stays light."""

import os

# The variable that moves the client's folder, that folder, and the file under it.
_FILES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", "settings.json"),
    "codex": ("CODEX_HOME", "~/.codex", "hooks.json"),
    "gemini-cli": ("GEMINI_CLI_HOME", "~", ".gemini/settings.json"),
    "copilot-cli": ("COPILOT_HOME", "~/.copilot", "hooks/memory-agent.json"),
    "cursor": ("", "~", ".cursor/hooks.json"),
    "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", "extensions/memory-agent.js"),
}
AGENTS = tuple(_FILES)


def hook_file(agent: str) -> str:
    if agent not in _FILES:
        return ""
    variable, folder, name = _FILES[agent]
    return os.path.join(os.path.expanduser(os.environ.get(variable) or folder), name)


def has_hook(agent: str, event: str) -> bool:
    """In the client's own files. The plugin's hooks do not count."""
    return _holds(agent, f'hook("{event}"' if agent == "pi" else f" hook {agent} {event}")


def has_only_old_hooks(agent: str) -> bool:
    """Whether an earlier version set it up, so that memory reaches it only at a session's start."""
    if not has_hook(agent, "session-start") or has_hook(agent, "user-prompt-submit"):
        return False
    return not (agent == "claude-code" and _holds(agent, '"memory-agent@memory-agent": true'))


def _holds(agent: str, text: str) -> bool:
    try:
        with open(hook_file(agent), "rb") as file:
            return text.encode() in file.read()
    except OSError:
        return False
