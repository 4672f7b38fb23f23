"""How memory gets into a tool, as data. engine/connect writes it, checks it and takes it out again.

`capture` loads every adapter, so this module stays light.
"""

import json
import re
import shlex
import sys
from pathlib import Path

from core.files import Json
from core.hook_events import events_of, is_in_mid_session, matcher_of

NAME = "memory-agent"

Launcher = list[str]  # The words that start this program on this home.
Part = Json  # Has a `kind` and a `channel`, and is stored as it is, so that a later version can still remove it.


def shell(launcher: Launcher, *words: str, powershell: bool = False) -> str:
    """`powershell` says that on Windows the client uses that shell, where a quoted path runs only after `&`."""
    if sys.platform != "win32":
        return shlex.join([*launcher, *words])
    slashed = [
        word.replace("\\", "/") for word in (*launcher, *words)
    ]  # These suit cmd, PowerShell and Git Bash alike.
    if powershell:  # Single quotes, or it would expand a `$` in a path.
        return " ".join(
            ["&", *(w if re.fullmatch(r"[\w/.:-]+", w) else "'" + w.replace("'", "''") + "'" for w in slashed)]
        )
    return " ".join(f'"{word}"' if " " in word else word for word in slashed)


def hook_line(launcher: Launcher, agent: str, event: str, powershell: bool = False) -> str:
    """Python exits 2 if the script is gone, which in mid-session would block every prompt and every tool."""
    if not is_in_mid_session(event):
        return shell(launcher, "hook", agent, event, powershell=powershell)
    line = shell(quick(launcher), "hook", agent, event, powershell=powershell)
    return line + (" || true" if sys.platform != "win32" else "; exit 0" if powershell else "")


def quick(launcher: Launcher) -> Launcher:
    """Without site-packages, which take a third of Python's start."""
    return [launcher[0], "-IS", *launcher[1:]]


def script(file: Path, launcher: Launcher, agent: str, *names: str) -> Part:
    """An extension in JavaScript, after the lines with which each of them calls a hook."""
    text = "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("hook_caller.js", *names))
    return own_file("hook", file, text.replace("AGENT", agent).replace("LAUNCHER", json.dumps(quick(launcher))))


def server(launcher: Launcher) -> Json:
    return {"command": launcher[0], "args": [*launcher[1:], "mcp"]}


def mcp(file: Path, value: Json, section: str = "mcpServers") -> Part:
    return {"kind": "entry", "channel": "MCP", "file": str(file), "keys": [section, NAME], "value": value}


def hook(file: Path, event: str, value: Json, beside: Json | None = None) -> Part:
    """An item in an event's list. `beside` has top-level keys that the file must hold as well."""
    return {**listed("hook", file, ["hooks", event], value), "beside": beside or {}}


def listed(channel: str, file: Path, keys: list[str], value: object) -> Part:
    return {"kind": "item", "channel": channel, "file": str(file), "keys": keys, "value": value, "beside": {}}


def nested_hooks(
    file: Path, launcher: Launcher, agent: str, timeout: int, at_end: int | None = None, powershell: bool = False
) -> list[Part]:
    """In the layout that Claude Code introduced. `at_end` is for a client that allows a session's end less time."""

    def entry(name: str) -> Json:
        command = hook_line(launcher, agent, name, powershell)
        return {"type": "command", "command": command, "timeout": (name == "session-end" and at_end) or timeout}

    groups = {event: {**matcher_of(agent, name), "hooks": [entry(name)]} for event, name in events_of(agent).items()}
    return [hook(file, event, group) for event, group in groups.items()]


def own_file(channel: str, file: Path, text: str) -> Part:
    return {"kind": "file", "channel": channel, "file": str(file), "text": text}


def lines(channel: str, file: Path, text: str, clash: str) -> Part:
    """Marked lines at the end of a TOML or YAML file, unless a line of the user's matches `clash`."""
    return {"kind": "lines", "channel": channel, "file": str(file), "text": text, "clash": clash}


def instructions(file: Path, opening: str = "", limit: int = 0) -> Part:
    """A marked block with what holds in every project. `opening` starts a new file; `limit` is in characters."""
    return {"kind": "memory", "channel": "instructions", "file": str(file), "opening": opening, "limit": limit}


def step(text: str) -> Part:
    return {"kind": "step", "channel": "by hand", "text": text}
