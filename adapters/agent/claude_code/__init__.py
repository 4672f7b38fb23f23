"""Claude Code."""

import contextlib
import json
import os
import re
from pathlib import Path

from core.files import read_text
from core.locate import CODE


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def history() -> list[tuple[Path, str]]:
    return [(config_folder() / "projects", "*/*.jsonl"), (config_folder() / "projects", "*/memory/*.md")]


def plugin_data_folder() -> Path | None:
    """The plugin's data folder, if this code is a copy that the client installed."""
    match Path(CODE).parts:
        case (*top, "plugins", "cache", market, plugin, _):
            return Path(*top, "plugins", "data", f"{plugin}-{market}")
    return None


def instruction_files(cwd: str) -> list[Path]:
    """The files that the client loads by itself in a folder. It takes AGENTS.md where there is no CLAUDE.md."""
    folders = [Path(cwd), *Path(cwd).parents]
    names = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
    own = [folder / name for folder in folders for name in names]
    present = [file for file in own if file.parent != config_folder() and os.path.isfile(file)]
    others = [path for file in present for path in _imported(file)] if present else [f / "AGENTS.md" for f in folders]
    return [config_folder() / "CLAUDE.md", *own, *others]


def _imported(file: Path) -> list[Path]:
    """Many a CLAUDE.md is little more than `@AGENTS.md`."""
    with contextlib.suppress(OSError):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`|<!--.*?-->", "", read_text(file))
        return [file.parent / name for name in re.findall(r"(?<!\S)@((?:\.\.?/)?AGENTS\.md)\b", prose)]
    return []


def hook_output(context: str, notice: str) -> str:
    """What a SessionStart hook prints: `context` is for the model, and `notice` for the person."""
    for_model = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}
    return json.dumps({**(for_model if context else {}), "systemMessage": notice}, ensure_ascii=False) + "\n"
