"""What hooks need in one folder, kept in the cache with the state of every file that it was made from."""

import os
import time

from core.hook_events import Call
from core.locate import CODE
from engine.recall.hooks.wire import read_object

FOLDER = os.path.join("state", "cache", "start")
LAYOUT = 2
WATCHED_BY_HOOKS = 300  # Files, the most telling first. Each run of the pipeline checks the rest.

Entry = dict[str, object]


def entry_for(root: str, origin: str, call: Call) -> Entry:
    """Empty if there is none. It may be stale."""
    key = key_of(root, origin, call)
    entry = read_object(path_of(root, key))
    return entry if entry.get("key") == key and entry.get("layout") == LAYOUT else {}


def key_of(root: str, origin: str, call: Call) -> list[str]:
    """All that shapes the output, apart from files. Recall cannot follow a session that has no id."""
    variables = (os.environ.get(name, "") for name in ("CLAUDE_PLUGIN_DATA", "CLAUDE_CONFIG_DIR"))
    return [call.agent, call.cwd, root, CODE, str(origin == "--home"), *variables, "id" * bool(call.session)]


def path_of(root: str, key: list[str]) -> str:
    return os.path.join(root, FOLDER, f"{file_name(*key)}.json")


def file_name(*parts: str) -> str:
    number = int.from_bytes("\0".join(parts).encode("utf-8", "replace"), "big") % (2**64 - 59)  # No import needed.
    return f"{number:016x}"


def is_current(entry: Entry, most: int | None = WATCHED_BY_HOOKS) -> bool:
    watched, expires = entry.get("watched"), entry.get("expires")
    if not isinstance(watched, dict) or not isinstance(expires, int) or expires < time.time():
        return False
    return all(signature(path) == seen for path, seen in list(watched.items())[:most])


def texts(entry: Entry, key: str) -> list[str]:
    value = entry.get(key)
    return value if isinstance(value, list) else []


def signature(path: str) -> str:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"
