"""The hooks, commands and MCP server for Claude Code, as the plugin has them but without the plugin."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from adapters.agent import claude_code
from adapters.agent.claude_code import client, settings
from core.errors import MemError
from core.files import Json, read_cache, read_text, write_atomic
from core.home import Home, is_enabled
from engine.connect import edits
from engine.connect.install import permissions
from engine.connect.install.changes import PlannedChange, removed, written
from engine.connect.install.program import SCRIPT

SERVER = "memory-agent"
FILES = ("skills/memory-setup/SKILL.md", "skills/memory-refresh/SKILL.md", "agents/memory-tasks.md")

_IN_THE_PLUGIN = 'python3 "${CLAUDE_PLUGIN_ROOT}/mem.py"'
_MARK = "<!-- Written by memory-agent's install, which also replaces and removes this file. -->"


def is_in_use(home: Home) -> bool:
    return is_enabled(home, "claude-code") and (claude_code.config_folder().is_dir() or bool(client.find(home)))


def is_connected() -> bool:
    found = settings.read_settings()[1]
    return settings.has_plugin(found) or bool(settings.our_commands(found))


def plan(home: Home, allow_reading: bool = False) -> list[PlannedChange]:
    text, found = settings.read_settings()
    plugin = bool(settings.has_plugin(found) or claude_code.plugin_data_folder())
    hooked = _without_hooks(text) if plugin else _with_hooks(text, found)
    after = permissions.with_rules(hooked, home, plugin) if allow_reading else hooked
    steps = ["take our hooks out" if plugin else "add our hooks"] * (hooked != text)
    steps += ["allow searching and reading memory with no prompt"] * (after != hooked)
    changes = _settings_change(text, after, f"{' and '.join(steps).capitalize()}, in")
    changes += [PlannedChange("For no permission rules: setup --no-allow-reading")] * (after != hooked)
    if plugin:
        return [PlannedChange("The plugin already provides the hooks, commands and MCP server"), *changes, *_rest(home)]
    for name in FILES:
        path = claude_code.config_folder() / name
        foreign = path.exists() and not _is_ours(path)
        changes += (
            [PlannedChange(f"{path} is someone else's, and is left alone")]
            if foreign
            else written(path, _own_copy(name))
        )
    return changes + _registration(home)


def removal(home: Home) -> list[PlannedChange]:
    text, _ = settings.read_settings()
    after = permissions.without_rules(_without_hooks(text), home)
    return _settings_change(text, after, "Take our hooks and permission rules out of") + _rest(home)


def _rest(home: Home) -> list[PlannedChange]:
    """Removes what `install` puts outside the settings."""
    changes = []
    for path in (claude_code.config_folder() / name for name in FILES):
        changes += removed(path) if _is_ours(path) else []
    return changes + (_mcp(home, "remove") if registered_server() else [])


def registered_server() -> Json:
    """The client keeps this in a file that it rewrites while it runs, so we read it and never write it."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or "~"
    match read_cache(Path(folder, ".claude.json").expanduser()).get("mcpServers"):
        case {"memory-agent": dict(server)}:
            return server
    return {}


def _with_hooks(text: str, found: Json) -> str:
    present = settings.our_commands(found)
    for event, part in settings.hook_parts(program_line("-IS")).items():
        if present.get(event) != part["value"]["hooks"][0]["command"]:  # A time-out that the user changed stays.
            text = edits.put(text, part)
    return text


def _without_hooks(text: str) -> str:
    for event, part in settings.hook_parts("").items():
        text = edits.take(text, part, made=[["hooks"], ["hooks", event]])
    return text


def _registration(home: Home) -> list[PlannedChange]:
    server = registered_server()
    if (server.get("command"), server.get("args")) == (sys.executable, [SCRIPT, "mcp"]):
        return []
    return (_mcp(home, "remove") if server else []) + _mcp(home, "add", "--", sys.executable, SCRIPT, "mcp")


def _mcp(home: Home, verb: str, *rest: str) -> list[PlannedChange]:
    arguments, program = ("mcp", verb, "-s", "user", SERVER, *rest), client.find(home)
    shown = " ".join(["claude", *map(_quoted, arguments)])
    if not program:
        return [PlannedChange(f"Claude Code was not found, so the MCP server is yours to {verb}: {shown}")]

    def run() -> None:
        code, said = client.ask(program, *arguments)
        if code:
            raise MemError(f"`{shown}` failed: {said}")

    return [PlannedChange(f"Run {shown}", run)]


def _settings_change(before: str, after: str, verb: str) -> list[PlannedChange]:
    """The backup sits beside the file and not in the home, since settings can hold keys."""
    path = settings.settings_file()
    backup = path.with_name(f"{path.name}.before-memory-agent")

    def apply() -> None:
        text, found = settings.read_settings()
        if text != before:
            raise MemError(f"{path} changed meanwhile, and was left alone. Run the command again.")
        if path.exists() and len(after) > len(before) and not settings.our_commands(found):
            shutil.copy2(path, backup)
        if backup.exists() and settings.same_settings(read_text(backup), after):
            write_atomic(path, backup.read_bytes())
            backup.unlink()
        elif json.loads(after) or backup.exists():
            write_atomic(path, after)
        else:
            path.unlink()  # We made it, and nothing else has come to live in it.

    kept = f" (backup: {backup.name})" if path.exists() and len(after) > len(before) else ""
    return [PlannedChange(f"{verb} {path}{kept}", apply, path)] if after != before else []


def _own_copy(name: str) -> str:
    """A plugin file, with this interpreter and this folder in it."""
    text = (Path(claude_code.__file__).parent / name).read_text(encoding="utf-8")
    head, _, body = text.replace("memory-agent:memory-tasks", "memory-tasks").partition("\n---\n")
    head = head.replace(_IN_THE_PLUGIN, program_line().replace("'", "''"))
    if name.startswith("agents/"):  # The client ignores this in a plugin's agent, so the plugin has it in hooks.json.
        guard = {"type": "command", "command": f"{program_line('-IS')} hook claude-code pre-tool-use"}
        head += f"\nhooks: {json.dumps({'PreToolUse': [{'matcher': 'Read|Write', 'hooks': [guard]}]})}"
    return f"{head}\n---\n{body.replace(_IN_THE_PLUGIN, program_line())}\n{_MARK}\n"


def _is_ours(path: Path) -> bool:
    return path.is_file() and _MARK in read_text(path)


def program_line(*options: str) -> str:
    return " ".join(map(_quoted, [sys.executable, *options, SCRIPT]))


def _quoted(word: str) -> str:
    """For a POSIX shell, which is what the client uses on Windows too."""
    word = word.replace("\\", "/") if sys.platform == "win32" else word
    return word if re.fullmatch(r"[\w/.:+-]+", word) else '"' + re.sub(r'(["$`\\])', r"\\\1", word) + '"'
