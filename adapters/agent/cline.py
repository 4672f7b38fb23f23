"""Cline, in an editor or a terminal."""

from pathlib import Path

from adapters.agent.places import Place, existing, extension_data, folder
from adapters.agent.wiring import NAME, Launcher, Part, instructions, mcp, server


def _data() -> Path:
    return folder("CLINE_DATA_DIR", str(folder("CLINE_DIR", "~/.cline") / "data"))


def history() -> list[Place]:
    tasks = [(data / "tasks", "*/ui_messages.json") for data in traces()]
    return [*tasks, (folder("CLINE_SESSION_DATA_DIR", str(_data() / "sessions")), "*/*.messages.json")]


def traces() -> list[Path]:
    return [*extension_data("saoudrizwan.claude-dev"), _data()]


def wiring(launcher: Launcher) -> list[Part]:
    own = existing([Path.home() / "Documents" / "Cline", Path.home() / "Cline"])[0]
    servers = [mcp(data / "settings" / "cline_mcp_settings.json", server(launcher)) for data in existing(traces())]
    return [instructions(own / "Rules" / f"{NAME}.md"), *servers]
