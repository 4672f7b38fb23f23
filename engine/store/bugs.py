"""How a run sets input aside: never for a damaged file, which has its own remedy, and never without a word."""

import os
import traceback

from core.home import Home
from core.set_aside import Entry, SetAside, describe_bug
from engine.progress import Progress
from engine.store.damage.finding import explain

MOST_NAMED = 5


def setting_aside(home: Home, progress: Progress) -> SetAside:
    reported: list[Entry] = []

    def report(entry: Entry, error: Exception) -> None:
        if not reported:  # It reads all of state/.
            explain(home, error)
        reported.append(entry)
        if len(reported) <= MOST_NAMED:
            _trace(error, progress)
            progress.warn(f"Set aside {entry.kind} {entry.name}: {entry.error}. The rest goes on; see `status`.")

    return SetAside(home, report)


def cause_of(home: Home, progress: Progress, error: Exception) -> str:
    """For a history file, which the inbox keeps with its cause. Raises the error again if it is not a bug."""
    cause = describe_bug(error)
    explain(home, error)
    _trace(error, progress)
    return cause


def _trace(error: Exception, progress: Progress) -> None:
    if os.environ.get("MEM_DEBUG"):
        progress.warn("".join(traceback.format_exception(error)))
