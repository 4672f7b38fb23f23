"""What needs the user's attention. `status` prints this list and the viewer shows it, so the two cannot disagree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from core import clock
from core.errors import Unavailable
from core.files import Json
from core.settings import COMPILING_PHASES
from core.text import count
from engine.compile.models.choice import Chooser

STALE_DAYS = 14


class Problem(NamedTuple):
    about: str
    message: str
    command: str | None = None  # What to run about it, after the program's name.


def problems(found: Json, chooser: Chooser) -> list[Problem]:
    """From the rest of the `status` record. What stops memory from updating comes first."""
    return [*_updates(found), *_model(chooser), *_waiting(found), *_set_aside(found["set_aside"])]


def _updates(found: Json) -> Iterator[Problem]:
    trouble, last = found["trouble"], clock.parse_time(found["last_success"])
    off = "" if found["background"]["enabled"] else " Background updates are off."
    if trouble:
        yield Problem("Trouble", f"Updates are held up since {trouble['since'][:10]}. {trouble['message']}", "doctor")
    elif last and (days := int(clock.days_between(last, clock.now()))) >= STALE_DAYS:
        yield Problem("Updates", f"Memory has not updated for {days:,} days.{off}", "cycle" if off else "doctor")
    elif not last and found["sessions"]:
        yield Problem("Updates", f"No update has finished on this machine.{off}", "cycle")
    if found["sync_trouble"]:
        yield Problem("Sync", found["sync_trouble"], "sync")


def _model(chooser: Chooser) -> Iterator[Problem]:
    """As the next update will find it: in the background, or else at a terminal."""
    background = chooser.home.config["background.enabled"]
    chooser = replace(chooser, attended=not background, background=background)
    if why := next(filter(None, (_lack_of_model(chooser, phase) for phase in COMPILING_PHASES)), None):
        yield Problem("Model", f"No model is usable{' in the background' * background}. {why}", "setup")


def _lack_of_model(chooser: Chooser, phase: str) -> str | None:
    """To name the rules, or the agent's own session, is a choice and no lack."""
    if chooser.home.config[f"model.{phase}"]["backend"] in ("rules", "session"):
        return None
    try:
        backend = chooser.choose(phase).backend
    except Unavailable as error:
        return str(error)
    return {None: "New sessions stay queued.", "rules": "`cycle` reads by rules, which find little."}.get(backend)


def _waiting(found: Json) -> Iterator[Problem]:
    if staged := found["staged_runs"]:
        runs = f"{count(len(staged), 'staged run')} ({', '.join(map(str, staged))})"
        yield Problem("Staged", f"{runs} to accept or reject. Until then, no agent is told of it.", "review")
    if (parked := found["parked"])["sessions"] or parked["atoms"]:
        work = f"{count(len(parked['sessions']), 'session')} and {count(parked['atoms'], 'claim')}"
        yield Problem("Parked", f"{work} failed three times.", "cycle --retry")
    for entry in found["unreadable"]:
        yield Problem("Unreadable", f"{entry['path']}: {entry['error']}")


def _set_aside(entries: list[Json]) -> Iterator[Problem]:
    for (kind, error), group in groupby(sorted((e["kind"], e["error"], e["name"]) for e in entries), lambda e: e[:2]):
        first, *others = (name for _, _, name in group)
        what = f"{kind} {first}{f' and {len(others):,} more' * bool(others)}: {error}"
        yield Problem("Set aside", f"{what}. That is a bug: please report it. An upgrade tries again.", "cycle --retry")
