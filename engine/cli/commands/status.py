"""status: what is stored, what is queued and which model is used."""

from argparse import Namespace
from collections.abc import Iterator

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
    facts, queue, today = found["facts"], found["queue"], found["today"]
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
    for problem in found["problems"]:
        fix = f" Run `{problem['command']}`." if problem["command"] else ""
        yield problem["about"], problem["message"] + fix
