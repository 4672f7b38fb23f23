"""Cursor."""

import json
from pathlib import Path

from adapters.agent.places import Place, editor_data
from adapters.agent.wiring import Launcher, Part, hook, hook_line, mcp, server
from core.hook_events import events_of


def history() -> list[Place]:
    projects = Path.home() / ".cursor" / "projects"
    transcripts = [(projects, f"*/agent-transcripts/{name}") for name in ("*.txt", "*.jsonl", "*/*.jsonl")]
    return [(editor_data("Cursor") / "globalStorage", "state.vscdb"), *transcripts]


def traces() -> list[Path]:
    return [Path.home() / ".cursor", editor_data("Cursor")]


def instruction_files(cwd: str) -> list[Path]:
    return [above / "AGENTS.md" for above in (Path(cwd), *Path(cwd).parents)]


def hook_output(context: str, notice: str) -> str:
    return json.dumps({"additional_context": context} if context else {}, ensure_ascii=False) + "\n"


def wiring(launcher: Launcher) -> list[Part]:
    home, events = Path.home() / ".cursor", events_of("cursor")
    commands = {event: {"command": hook_line(launcher, "cursor", name)} for event, name in events.items()}
    hooks = [hook(home / "hooks.json", event, command, {"version": 1}) for event, command in commands.items()]
    return [*hooks, mcp(home / "mcp.json", server(launcher))]
