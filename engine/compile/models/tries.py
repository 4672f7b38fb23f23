"""Counts failures, so that input which keeps failing is parked instead of being paid for again and again."""

from core import state_files
from core.files import read_cache, write_json
from core.home import Home

MAX_TRIES = 3


def exhausted(home: Home, failed: list[str]) -> set[str]:
    """Count one more failure for each key, and return those that have had their last try."""
    if not failed:
        return set()
    path = home.file(state_files.TRIES)
    tries = read_cache(path)
    for key in failed:
        tries[key] = tries.get(key, 0) + 1
    write_json(path, {key: number for key, number in tries.items() if number < MAX_TRIES})
    return {key for key in failed if tries[key] >= MAX_TRIES}
