"""Gemini CLI."""

from pathlib import Path

from adapters.agent.places import Place, folder
from adapters.agent.wiring import Launcher, Part, mcp, nested_hooks, server


def _home() -> Path:
    return folder("GEMINI_CLI_HOME", "~") / ".gemini"


def history() -> list[Place]:
    return [(_home() / "tmp", "*/chats/session-*.json*")]


def traces() -> list[Path]:
    return [_home()]


def instruction_files(cwd: str) -> list[Path]:
    return [above / "GEMINI.md" for above in (_home(), Path(cwd), *Path(cwd).parents)]


def wiring(launcher: Launcher) -> list[Part]:
    settings = _home() / "settings.json"
    return [*nested_hooks(settings, launcher, "gemini-cli", 10_000, powershell=True), mcp(settings, server(launcher))]
