"""Whether memory is still updating, so that an outage shows in `status` and at the next session start."""

import math
import time
from datetime import datetime
from pathlib import Path

from core import clock, state_files
from core.files import Json, read_cache, write_json
from core.home import Home
from core.text import shorten

PATIENCE_DAYS = 3  # Work may wait this long for a model before that counts as an outage.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 300, 6 * 3600


def files(home: Home) -> list[Path]:
    """What `outage` depends on. A run that goes well leaves these alone, so prebuilt text stays good."""
    return [_trouble_file(home), home.file(state_files.SYNC)]


def read_health(home: Home) -> Json:
    return {**read_cache(home.file(state_files.HEALTH)), "trouble": _trouble(home) or None}


def record_success(home: Home) -> None:
    write_json(home.file(state_files.HEALTH), {"lastSuccess": clock.now()})
    _trouble_file(home).unlink(missing_ok=True)


def record_trouble(home: Home, message: str, waiting: bool = False) -> None:
    """`waiting` means that nothing is broken, but no model was allowed to take the work."""
    before, message = _trouble(home), _tidied(message)
    if waiting and before and not before["failures"] and before["message"] == message:
        return
    failures = 0 if waiting else before.get("failures", 0) + 1
    pause = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 16), LONGEST_PAUSE_SECONDS) if failures else 0
    since, retry = before.get("since", clock.now()), clock.parse_time(time.time() + pause)
    trouble = {"since": since, "at": clock.now(), "failures": failures, "message": message, "retryAt": retry}
    write_json(_trouble_file(home), trouble)


def record_limit(home: Home, message: str, until: float | None) -> None:
    """The run stopped at a limit, not a fault. Without a time at which it lifts, it is one that the user set."""
    if trouble := _trouble(home):
        lifts = {"retryAt": clock.parse_time(until)} if until else {"retryAt": None, "failures": 0}
        write_json(_trouble_file(home), {**trouble, **lifts, "limit": True, "message": _tidied(message)})


def was_recorded(home: Home, message: str) -> bool:
    return _trouble(home).get("message") == _tidied(message)


def stopped_at_limit(home: Home) -> bool:
    return bool(_trouble(home).get("limit"))


def resting(home: Home) -> str | None:
    """Why an unattended cycle asks no model now. A change to config.json may be the fix, so it ends the pause."""
    trouble = _trouble(home)
    if not trouble or str(trouble.get("retryAt") or "") <= clock.now():
        return None
    if home.config_file.exists() and home.config_file.stat().st_mtime > _trouble_file(home).stat().st_mtime:
        return None
    return f"{trouble['message']} Unattended runs try again after {trouble['retryAt']}; `cycle --retry` tries now."


def is_waiting(home: Home) -> bool:
    return _trouble(home).get("failures") == 0


def patience_ends(home: Home) -> float:
    """When waiting will turn into an outage, in seconds since the epoch."""
    if not is_waiting(home):
        return math.inf
    ends = datetime.fromisoformat(_trouble(home)["since"].replace("Z", "+00:00")).timestamp() + PATIENCE_DAYS * 86400
    return ends if ends > time.time() else math.inf


def outage(home: Home) -> str | None:
    return " ".join(filter(None, [_stalled(home), sync_trouble(home)])) or None


def _stalled(home: Home) -> str | None:
    trouble = _trouble(home)
    if not trouble or patience_ends(home) < math.inf:
        return None
    return f"Memory has not updated since {trouble['since'][:10]}, and new work stays queued. {trouble['message']}"


def _tidied(message: str) -> str:
    from input.redact import redact  # A start that has nothing to report does not pay for it.

    return shorten(redact(message), 400)


def _trouble(home: Home) -> Json:
    match read_cache(_trouble_file(home)):
        case {"since": str(since), "failures": int(), "message": str()} as trouble if clock.parse_time(since) == since:
            return trouble
    return {}


def _trouble_file(home: Home) -> Path:
    return home.file(state_files.TROUBLE)


def sync_state(home: Home) -> Json:
    return read_cache(home.file(state_files.SYNC))


def update_sync_state(home: Home, **values: object) -> None:
    """None removes a key."""
    state = sync_state(home)
    changed = {key: value for key, value in {**state, **values}.items() if value is not None}
    if changed != state:
        write_json(home.file(state_files.SYNC), changed)


def sync_trouble(home: Home) -> str | None:
    """A sentence for `status` and the next session start, for as long as syncing fails."""
    match sync_state(home).get("trouble"):
        case {"since": str(since), "message": str(message)}:
            return f"Sync has failed since {since[:10]}. {message}"
    return None
