"""One module per history format. A handler recognises a file by its content, then returns its sessions."""

import importlib
from collections.abc import Iterator
from typing import Protocol, cast

from core.types import Session
from input.side_files import is_side_file
from input.source import Source

# By how a file opens, so that only the handlers that could claim it are loaded. What none claims goes to
# `generic` if it is JSON, and else to `document`.
_JSON = ("claude_code", "codex", "gemini_cli", "copilot_cli", "pi", "cursor_transcript", "vscode_copilot", "cline",
         "cline_sessions", "continue_dev", "opencode_files", "chatgpt", "claude_ai", "gemini_takeout",
         "antigravity")  # fmt: skip
_DATABASES = ("opencode", "cursor")
_TEXT = ("claude_memory", "specstory", "aider", "cursor_transcript", "gemini_takeout", "labelled_text")
HANDLERS = tuple(dict.fromkeys(_JSON + _DATABASES + _TEXT))
SQLITE = b"SQLite format 3\0"


class Handler(Protocol):
    def claims(self, source: Source) -> bool:
        """Whether the file is in this format. No two handlers claim one file."""

    def read(self, source: Source) -> Iterator[Session]:
        """The sessions, not yet redacted. Raises Unreadable rather than pass off an unknown layout as empty."""


def load(name: str) -> Handler:
    return cast(Handler, importlib.import_module(f"input.handlers.{name}"))


def handler_for(source: Source) -> Handler | None:
    """The handler that the config names for the file's folder, or else the one that recognises the file."""
    if source.format == "generic" and source.opener and not is_side_file(source):
        return load("generic")
    names = _DATABASES if source.raw_head.startswith(SQLITE) else _JSON if source.opener else _TEXT
    named = [name for name in names if source.format and name.startswith(source.format)]
    claimed = next((handler for handler in map(load, named or names) if handler.claims(source)), None)
    return claimed or (load(named[0]) if named and not is_side_file(source) else None)
