"""GitHub Copilot CLI."""

import json
from pathlib import Path

from adapters.agent.places import Place, folder
from adapters.agent.wiring import NAME, Launcher, Part, hook_line, mcp, own_file, server
from core.hook_events import events_of


def _home() -> Path:
    return folder("COPILOT_HOME", "~/.copilot")


def history() -> list[Place]:
    return [(_home() / "session-state", "*/events.jsonl"), (_home() / "session-state", "*.jsonl")]


def traces() -> list[Path]:
    return [_home()]


def instruction_files(cwd: str) -> list[Path]:
    names = ("AGENTS.md", ".github/copilot-instructions.md")
    in_project = (above / name for above in (Path(cwd), *Path(cwd).parents) for name in names)
    return [_home() / "copilot-instructions.md", *in_project]


def hook_output(context: str, notice: str) -> str:
    return json.dumps({"additionalContext": context} if context else {}, ensure_ascii=False) + "\n"


def _entry(launcher: Launcher, event: str) -> dict[str, str]:
    """A hook that fails before a tool refuses that tool, so neither line can fail."""
    line = hook_line(launcher, "copilot-cli", event).removesuffix(" || true")
    return {"type": "command", "bash": f"{line} || true", "powershell": f"& {line}; exit 0"}


def wiring(launcher: Launcher) -> list[Part]:
    events = events_of("copilot-cli")
    hooks = {event: [_entry(launcher, name)] for event, name in events.items()}
    return [
        own_file(
            "hook", _home() / "hooks" / f"{NAME}.json", json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"
        ),
        mcp(_home() / "mcp-config.json", {"type": "local", **server(launcher), "tools": ["*"]}),
    ]
