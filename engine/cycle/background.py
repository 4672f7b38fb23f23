"""`cycle --background`, as hooks and schedules run it: one at a time, within a time limit, and into a log."""

import contextlib
import itertools
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator

from adapters.model import child
from core import clock
from core.errors import Busy, MemError
from core.home import Home
from core.inbox import Inbox
from core.lock import locked
from engine import health
from engine.progress import Progress

LOG_BYTES, OLD_LOGS = 256 * 1024, 2
CALLING_SHARE = 0.8  # Of the time limit. The rest lets the last call finish, and the run be written.


def in_background(home: Home, cycle: Callable[[float], int], progress: Progress) -> int:
    """`cycle` is given the time after which it must start no call."""
    if not home.root.is_dir():  # It may be on a disk that is not mounted.
        raise MemError(f"{home.root} is missing, and a background cycle does not start a new home. Run `setup`.")
    with contextlib.suppress(Busy), locked(home, wait=0, name="background.lock"), _logged(home):
        try:
            return _repeat(home, cycle, progress) if home.config["background.enabled"] else _switched_off(progress)
        except Busy as error:
            progress.say(str(error))
        except Exception as error:  # Nobody is watching, so the next session start has to say it.
            known = isinstance(error, MemError | OSError)
            progress.say(str(error) if known else traceback.format_exc())
            if not (isinstance(error, MemError) and health.was_recorded(home, str(error))):
                health.record_trouble(home, str(error) if known else f"A cycle crashed: see {home.logs / 'cycle.log'}.")
            return 1
    return 0


def _switched_off(progress: Progress) -> int:
    progress.say("background.enabled is false, so nothing was done.")
    return 0


def _repeat(home: Home, cycle: Callable[[float], int], progress: Progress) -> int:
    """A session that ends meanwhile starts no cycle of its own."""
    seconds = home.config["background.timeLimitSeconds"]
    deadline = time.monotonic() + seconds * CALLING_SHARE
    watchdog = threading.Timer(seconds, _give_up, (home, seconds, progress))
    watchdog.daemon = True
    watchdog.start()
    try:
        while True:
            code = cycle(deadline)
            if time.monotonic() > deadline or all(pointer.error for pointer in Inbox(home).pointers()):
                return code
            time.sleep(1)
    finally:
        watchdog.cancel()


def _give_up(home: Home, seconds: int, progress: Progress) -> None:
    """Every write is safe to interrupt, and the system frees the locks."""
    try:
        message = f"A cycle was stopped after {seconds} s. Check the model, or raise background.timeLimitSeconds."
        health.record_trouble(home, message)
        progress.say(message)
    finally:
        child.end_all()
        os._exit(1)


@contextlib.contextmanager
def _logged(home: Home) -> Iterator[None]:
    home.logs.mkdir(exist_ok=True)
    logs = [home.logs / "cycle.log", *(home.logs / f"cycle.{number}.log" for number in range(1, OLD_LOGS + 1))]
    if logs[0].exists() and logs[0].stat().st_size > LOG_BYTES:
        for newer, older in reversed([*itertools.pairwise(logs)]):
            with contextlib.suppress(FileNotFoundError):
                newer.replace(older)
    with (
        open(logs[0], "a", buffering=1, encoding="utf-8", errors="replace") as log,
        contextlib.redirect_stdout(log),
        contextlib.redirect_stderr(sys.stdout),
    ):
        log.write(f"== {clock.now()}\n")
        yield
