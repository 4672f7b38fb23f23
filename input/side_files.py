"""Which files are no history and no document, going by their path."""

import re
from itertools import pairwise
from pathlib import Path

from core.agents import AGENTS
from input.source import Source

CREDENTIALS = "credentials"
OUR_OWN = "a memory home's own files"
SIDE_FILES = "settings, logs and other side files"

_SECRET = re.compile(
    r"(?i)\.env(?:\..*)?|.*\.(?:env|pem|key|p12|pfx|kdbx|jks|keystore|gpg)|id_(?:rsa|dsa|ecdsa|ed25519).*|\.(?:netrc|npmrc"
    r"|pypirc|pgpass|git-credentials)|\.?(?:[\w-]*[_-])?(?:credentials?|creds|secrets?|passwords?|auth|tokens?)"
    r"(?:\.(?:json|txt|ya?ml|toml|ini|csv))?"
)
_SECRET_FOLDERS = {".ssh", ".gnupg", ".aws", ".kube", ".password-store"}
_TOOL_FOLDERS = {
    *(folder for agent in AGENTS.values() for folder in agent.folders),
    "globalStorage", "workspaceStorage",
    "session-state", "tool-results", "tool-outputs", "tool-output", "agent-tools", "subagents", "shell-snapshots",
    "file-history", "dalle-generations", "Takeout", "__MACOSX",
}  # fmt: skip
_TOOL_PAIRS = {("share", "opencode"), ("state", "opencode"), ("Code", "User"), ("Cursor", "User")}
_PROGRAMS_DATA = (("Library", "Application Support"), ("Library", "Caches"), ("AppData", "Roaming"))
# Where a tool keeps its conversations, an unknown layout is news.
_CONVERSATION = re.compile(
    r".*/(?:(?:projects/[^/]+|sessions(?:/.+)?|chats|chatSessions|agent-transcripts(?:/[^/]+)?)/[^/]+\.jsonl(?:\.zst)?"
    r"|(?:chats|chatSessions|\.continue/sessions)/[^/]+\.json|events\.jsonl|(?:ui_|[^/]+\.)messages\.json"
    r"|opencode\.db|\.system_generated/logs/transcript(?:_full)?\.jsonl"
    r"|\.specstory/history/[^/]+\.md|(?:Gemini[ -]Apps/[^/]+|MyActivity)\.json)"
)
_SIDE_NAME = re.compile(
    r"(?i)\..*|~\$.*|.*(?:~|-wal|-shm|-journal|\.(?:log|lock|tmp|bak|pyc|part|crdownload|meta\.json|record))|thumbs\.db"
    r"|(?:.*[.-])?(?:settings|config|package|lock|tsconfig|manifest|sessions-index|task_metadata|history_item)\.json"
    r"|(?:light_metadata|projects|memories|frames)-\d{3}\.zip"  # The other parts of a Claude.ai export.
)
_EXPORT_SIDE = re.compile(
    r"chat\.html|file[-_].*|(?:users?|projects|memories|message_feedback|model_comparisons|shared_conversations|sora"
    r"|shopping|group_chats|export_manifest|user_settings)\.json"
)


def never_opened(path: Path) -> str | None:
    if _SECRET.fullmatch(path.name) or not _SECRET_FOLDERS.isdisjoint(path.parts):
        return CREDENTIALS
    stores = (folder for folder in path.parents if folder.name in ("knowledge", "state"))
    return OUR_OWN if any((folder.parent / "state" / "format").is_file() for folder in stores) else None


def holds_conversations(path: Path) -> bool:
    return bool(_CONVERSATION.fullmatch(path.as_posix())) and in_tool_folder(path)


def in_tool_folder(path: Path) -> bool:
    parts = path.parts[:-1]
    if "worktrees" in parts:  # Some tools keep checkouts in their own folder.
        parts = parts[parts.index("worktrees") :]
    return not (_TOOL_FOLDERS.isdisjoint(parts) and _TOOL_PAIRS.isdisjoint(pairwise(parts)))


def is_side_file(source: Source) -> bool:
    """Asked only of files that no handler claims."""
    path = source.path
    if _SIDE_NAME.fullmatch(path.name) or (path.name == "sessions.json" and "dateCreated" in source.keys):
        return True
    if path.name == "chat.html" and "<title>ChatGPT Data Export" in source.head:
        return True
    if _EXPORT_SIDE.fullmatch(path.name):
        names = ("conversations.json", "conversations-000.json")
        if any(source.near(name, up) for name in names for up in range(3)):
            return True
    if source.tool and source.opener:
        return False
    if source.watched:
        below = path.relative_to(source.watched)
        return any(name.startswith(".") for name in below.parts) or in_tool_folder(below)
    # JSON there may be the history of a tool that we do not know, unless the folder is that of one that we do.
    return (in_tool_folder(path) or (_in_programs_data(path) and not source.opener)) and not holds_conversations(path)


def _in_programs_data(path: Path) -> bool:
    """The hidden folders of the user's home belong to programs."""
    home = Path.home().resolve()
    top = path.relative_to(home).parts[:-1] if path.is_relative_to(home) else ()
    return bool(top) and "worktrees" not in top and (top[0].startswith(".") or top[:2] in _PROGRAMS_DATA)
