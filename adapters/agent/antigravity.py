"""Antigravity, as an editor and as a command line. Only its history is read."""

from pathlib import Path

from adapters.agent.places import Place
from adapters.agent.wiring import Launcher, Part, step


def traces() -> list[Path]:
    return [Path.home() / ".gemini" / name for name in ("antigravity-cli", "antigravity", "antigravity-ide")]


def history() -> list[Place]:
    return [(folder / "brain", "*/.system_generated/logs/transcript*.jsonl") for folder in traces()]


def wiring(launcher: Launcher) -> list[Part]:
    return [step("Antigravity's history is captured. To let it search memory, add `mem mcp` to its MCP servers.")]
