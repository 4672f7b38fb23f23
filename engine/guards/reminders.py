"""Which `--once` guards have spoken in a session: an empty file for each."""

import os
import time

from core.hook_events import Call

FOLDER = os.path.join("state", "cache", "reminded")
KEPT_SECONDS = 7 * 86400  # For sessions that never said that they had ended.


def mark_of(root: str, call: Call, record: dict[str, object]) -> str:
    guard = f"{record.get('fact')} {record.get('words')} {record.get('path')}"
    return os.path.join(root, FOLDER, f"{_number(call.session)}-{_number(guard)}")


def is_first(root: str, call: Call, record: dict[str, object]) -> bool:
    """True for one caller, however many run at once; and for none if it cannot be recorded, or it would never end."""
    try:
        os.makedirs(os.path.join(root, FOLDER), exist_ok=True)
        os.close(os.open(mark_of(root, call, record), os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return False
    return True


def clear(root: str, session: str) -> None:
    try:
        for entry in list(os.scandir(os.path.join(root, FOLDER))):
            if entry.name.startswith(_number(session)) or entry.stat().st_mtime < time.time() - KEPT_SECONDS:
                os.unlink(entry.path)
    except OSError:
        return


def _number(text: str) -> str:
    return f"{int.from_bytes(text.encode('utf-8', 'replace'), 'big') % (2**64 - 59):016x}"
