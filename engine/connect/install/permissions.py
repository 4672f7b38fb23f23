"""Rules that let Claude Code search memory and read the notes without asking. None of them can change anything."""

import re
from pathlib import Path

from core import jsonc
from core.home import Home
from core.jsonc_edit import with_value, without

READING_TOOLS = ("search", "context", "read_note", "why", "recent_sessions", "handoff")

_SERVERS = {False: "mcp__memory-agent__", True: "mcp__plugin_memory-agent_memory__"}
_KEYS = ["permissions", "allow"]


def rules(home: Home, plugin: bool) -> list[str]:
    return [*(_SERVERS[plugin] + tool for tool in READING_TOOLS), f"Read(/{_as_a_pattern(home.knowledge)}/**)"]


def with_rules(text: str, home: Home, plugin: bool) -> str:
    present = _allowed(text)
    if present is None or not (missing := [rule for rule in rules(home, plugin) if rule not in present]):
        return text
    return with_value(text, _KEYS, [*present, *missing])


def without_rules(text: str, home: Home) -> str:
    present, ours = _allowed(text) or [], [*rules(home, False), *rules(home, True)]
    if (kept := [rule for rule in present if rule not in ours]) == present:
        return text
    text = with_value(text, _KEYS, kept) if kept else without(text, _KEYS)
    return text if jsonc.loads(text)["permissions"] else without(text, _KEYS[:1])


def _allowed(text: str) -> list[object] | None:
    """None if the settings hold something else there, which is left alone."""
    permissions = jsonc.loads(text or "{}").get("permissions", {})
    allowed = permissions.get("allow", []) if isinstance(permissions, dict) else None
    return allowed if isinstance(allowed, list) else None


def _as_a_pattern(folder: Path) -> str:
    """The client reads it as a line of .gitignore, and spells `C:\\` as `/c/`."""
    path = re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", folder.absolute().as_posix())
    return re.sub(r"[*?\[\]]", r"\\\g<0>", path)
