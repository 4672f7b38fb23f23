"""One writer at a time. The system frees the lock when its holder dies, so it is never stale."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from core.errors import Busy
from core.home import Home

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextlib.contextmanager
def locked(home: Home, wait: float = 10, name: str = "lock") -> Iterator[None]:
    home.create()
    with holding(home, wait, name):
        if not home.exists:  # The last holder moved it out of a clone, and this says where to.
            home.create()
        yield


@contextlib.contextmanager
def holding(home: Home, wait: float, name: str) -> Iterator[None]:
    descriptor = os.open(home.state / name, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + wait
        while not _taken(descriptor):
            if time.monotonic() >= deadline:
                raise Busy(f"Another memory-agent process is working in {home.root}. Try again when it has finished.")
            time.sleep(0.05)
        yield
    finally:
        os.close(descriptor)


def _taken(descriptor: int) -> bool:
    try:
        _take(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    return True
