"""status: what is stored, what is queued and which model is used."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

from core.files import Json
from core.home import Home
from core.text import count
from engine.cli.output import emit, has_terminal, table
from engine.compile.models.choice import Chooser
from engine.upkeep import status as state


def run(home: Home, args: Namespace) -> int:
    found = state.status(home, Chooser(home, attended=has_terminal()))
    if args.json:
        emit(found)
    else:
        table(_status_rows(found))
    return 0


def _status_rows(found: Json) -> Iterator[tuple[str, str]]:
    facts, queue, parked, today = found["facts"], found["queue"], found["parked"], found["today"]
    yield "Home", f"{found['home']} ({found['home_from']})"
    yield "Config", found["paths"]["config"]
    yield "Logs", found["paths"]["logs"]
    yield (
        "Notes",
        f"{found['notes']:,} in {count(found['projects'], 'project')}, from {count(found['sessions'], 'session')}, "
        f"in {found['paths']['notes']}",
    )
    yield "Facts", ", ".join(f"{number:,} {name}" for name, number in facts.items())
    waiting = (count(queue["files"], "file"), count(queue["sessions"], "session"), count(queue["atoms"], "claim"))
    yield "Queue", "{} to read, {} to extract, {} to merge".format(*waiting)
    if parked["sessions"] or parked["atoms"]:
        work = f"{count(len(parked['sessions']), 'session')} and {count(parked['atoms'], 'claim')}"
        yield "Parked", f"{work} failed three times. `cycle --retry` tries again"
    yield from _aside_rows(found["set_aside"])
    if found["staged_runs"]:
        yield "Staged", f"run {', '.join(map(str, found['staged_runs']))}. `adopt` promotes"
    for entry in found["unreadable"]:
        yield "Unreadable", f"{entry['path']}: {entry['error']}"
    previous = None
    for phase, choice in found["backends"].items():
        name = " ".join(filter(None, [choice["backend"] or "none", choice["model"]]))
        yield phase.capitalize(), "the same" if choice == previous else f"{name}: {choice['why']}"
        previous = choice
    unattended = dict.fromkeys(choice["backend"] for choice in found["background"]["backends"].values())
    using = "with no model, so work stays queued" if None in unattended else f"with {' and '.join(unattended)}"
    yield "Background", f"on, {using}" if found["background"]["enabled"] else "off"
    tokens = count(today["tokensIn"] + today["tokensOut"], "token")
    yield (
        "Today",
        f"{today['remoteCalls']} of {today['cap']} capped calls; {count(today['calls'], 'call')} and {tokens} in all",
    )
    yield "Last success", found["last_success"] or "never"
    if found["trouble"]:
        yield "Trouble", f"since {found['trouble']['since']}: {found['trouble']['message']}"
    if found["sync_trouble"]:
        yield "Sync", found["sync_trouble"]


def _aside_rows(entries: list[Json]) -> Iterator[tuple[str, str]]:
    for (kind, error), group in groupby(sorted((e["kind"], e["error"], e["name"]) for e in entries), lambda e: e[:2]):
        first, *others = (name for _, _, name in group)
        yield "Set aside", f"{kind} {first}{f' and {len(others):,} more' * bool(others)}: {error}"
    if entries:
        yield "", "That is a bug: please report it. An upgrade tries again, and so does `cycle --retry`"
