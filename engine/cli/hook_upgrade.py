"""Tells those whose hooks an earlier version installed how to get the rest. We change no client's files unasked."""

import json
from pathlib import Path

from core import hook_files
from core.home import Home


def outdated_hooks(home: Home) -> list[str]:
    return [_advice(home, agent) for agent in hook_files.AGENTS if hook_files.has_only_old_hooks(agent)]


def with_advice(root: str, origin: str, agent: str, output: str) -> str:
    """A session start's output. Where the client shows the person nothing, the model passes it on."""
    advice = _advice(Home(Path(root), origin), agent)
    if agent == "pi":
        return f"{output}\nTell the user: {advice}\n"
    said = json.loads(output)
    key = {"copilot-cli": "additionalContext", "cursor": "additional_context"}.get(agent)
    key, advice = (key, f"Tell the user: {advice}") if key else ("systemMessage", advice)
    return json.dumps({**said, key: f"{said.get(key, '')} {advice}".strip()}) + "\n"


def _advice(home: Home, agent: str) -> str:
    command = "install" if agent == "claude-code" else f"integrations setup {agent}"
    return f"Recall in mid-session and guards need new hooks in {agent}. To get them: {home.command} {command}"
