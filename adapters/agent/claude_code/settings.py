"""Our hooks in the user's settings.json."""

import json
import re
from pathlib import Path
from typing import Any

from adapters.agent.claude_code import config_folder
from adapters.agent.wiring import Part, hook
from core.errors import MemError
from core.files import Json, read_text
from core.hook_events import events_of, is_in_mid_session, matcher_of

EVENTS = events_of("claude-code")
RETENTION_DAYS = 30

_OURS = re.compile(r"mem\.py['\"]? hook claude-code ")


def settings_file() -> Path:
    return config_folder() / "settings.json"


def read_settings() -> tuple[str, Json]:
    """The text, and what it holds. Raises MemError for a file that we could not change safely."""
    path = settings_file()
    text = read_text(path) if path.exists() else ""
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise MemError(
            f"{path}, line {error.lineno}: not valid JSON ({error.msg}). Fix it; it was left alone."
        ) from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in EVENTS):
        raise MemError(f'{path} must be an object, whose "hooks" has a list for each event. Fix it; it was left alone.')
    return text, settings


def has_plugin(settings: Json) -> bool:
    plugins = settings.get("enabledPlugins")
    return isinstance(plugins, dict) and any(on and name.startswith("memory-agent@") for name, on in plugins.items())


def our_commands(settings: Json) -> dict[str, str]:
    """By event."""
    groups = ((event, group) for event in EVENTS for group in settings.get("hooks", {}).get(event, []))
    return {event: each["command"] for event, group in groups for each in _hooks_in(group) if _is_ours(each)}


def hook_parts(program: str) -> dict[str, Part]:
    """By event. Python exits 2 if the script is gone, and to the client a 2 means "block this"."""

    def group(name: str) -> Json:
        fallback, timeout = ("true", 10) if is_in_mid_session(name) else ("exit 1", 30)
        entry = {"type": "command", "command": f"{program} hook claude-code {name} || {fallback}", "timeout": timeout}
        return {**matcher_of("claude-code", name), "hooks": [entry]}

    return {event: hook(settings_file(), event, group(name)) for event, name in EVENTS.items()}


def same_settings(one: str, other: str) -> bool:
    """Whether two texts differ only in layout, and in empty lists of hooks and permissions."""

    def meaning(text: str) -> Json:
        settings = json.loads(text.strip() or "{}")
        sections = {name: settings.get(name, {}) for name in ("hooks", "permissions")}
        return {**settings, **{name: {k: v for k, v in held.items() if v != []} for name, held in sections.items()}}

    try:
        return meaning(one) == meaning(other)
    except (ValueError, TypeError, AttributeError):
        return False


def _hooks_in(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and bool(_OURS.search(str(entry.get("command"))))
