"""A session start's output, kept in the cache with the state of every file that it was made from."""

import os
import time

from core.locate import CODE
from engine.recall.hooks.wire import read_object

FOLDER = os.path.join("state", "cache", "start")
BUSY = "busy"  # Exists while a run may be changing the notes. The run rebuilds what it made stale.
BUSY_SECONDS = 900
WATCHED_AT_START = 300  # Files, the most telling first. Each run of the pipeline checks the rest.


def read(root: str, origin: str, agent: str, cwd: str) -> str | None:
    """None if the output has to be built again."""
    key = key_of(root, origin, agent, cwd)
    entry = read_object(path_of(root, key))
    output = entry.get("output")
    if entry.get("key") != key or not isinstance(output, str):
        return None
    return output if is_current(entry, WATCHED_AT_START) or (entry.get("large") and _busy(root)) else None


def key_of(root: str, origin: str, agent: str, cwd: str) -> list[str]:
    """All that shapes the output, apart from files."""
    variables = (os.environ.get(name, "") for name in ("CLAUDE_PLUGIN_DATA", "CLAUDE_CONFIG_DIR"))
    return [agent, cwd, root, CODE, str(origin == "--home"), *variables]


def path_of(root: str, key: list[str]) -> str:
    number = int.from_bytes("\0".join(key).encode("utf-8", "replace"), "big") % (2**64 - 59)  # No import needed.
    return os.path.join(root, FOLDER, f"{number:016x}.json")


def is_current(entry: dict[str, object], most: int | None = None) -> bool:
    watched, expires = entry.get("watched"), entry.get("expires")
    if not isinstance(watched, dict) or not isinstance(expires, int) or expires < time.time():
        return False
    return all(signature(path) == seen for path, seen in list(watched.items())[:most])


def signature(path: str) -> str:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def _busy(root: str) -> bool:
    try:
        return time.time() - os.stat(os.path.join(root, FOLDER, BUSY)).st_mtime < BUSY_SECONDS
    except OSError:
        return False
