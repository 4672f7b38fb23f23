"""`backfill --adopt` at a terminal, and how any first run ends."""

import os
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from core.errors import MemError
from core.home import Home
from core.text import count, shorten
from core.types import Fact
from engine.cli.output import Console, complain, confirm, say
from engine.cli.plans import apply_changes, show_changes
from engine.cli.setup_questions import pick
from engine.cli.summary import summarise
from engine.compile.estimate import cost
from engine.compile.pipeline import Report
from engine.connect import keeping_fresh
from engine.connect.choices import usable
from engine.connect.survey import Survey, standing_rules, survey
from engine.cycle.first_run import Quote, compile_history, has_chosen_a_model, parts_of, quote
from engine.cycle.running import Options
from engine.upkeep.projects import stranded_memory

RULES_SHOWN = 15


def guide(home: Home, given: Options) -> int:
    """Every question comes before the long part. With `--backend` or `--max-calls` there is no new one."""
    console, asks = Console(), not given.backend and given.max_calls is None
    found = survey(home, os.getcwd(), console)
    _show_found(found)
    picked = _pick_model(home, found, given) if asks and not has_chosen_a_model(home, given) else None
    options = replace(given, backend=picked or given.backend)
    if given.max_calls is None:
        price = quote(home, found.history, options)
        if not (picked or agrees_to(price)):
            return 0
        options = replace(options, max_calls=price.allowance)
    code, reports, shown = 0, list[Report](), set[str]()
    for report in compile_history(home, parts_of(found, "all"), options, console):
        code = max(code, summarise(home, report, False))
        rules = [(where, fact) for where, fact in standing_rules(home, found.first) if fact.id not in shown]
        shown.update(fact.id for _, fact in rules)
        if rules or not reports:
            show_rules(home, rules)
        if asks and not reports:
            code = max(code, _offer_to_keep_fresh(home, picked))
        reports.append(report)
    conclude(home, reports, given, [])
    return code


def agrees_to(price: Quote) -> bool:
    """Asks only if text would leave the machine."""
    sessions, calls = count(price.estimate.sessions, "session"), cost(price.estimate)
    return not price.remote or confirm(f"Send {sessions} to {price.remote}: {calls}, at most {price.allowance} calls?")


def show_rules(home: Home, rules: list[tuple[str, Fact]]) -> None:
    if not rules:
        say("\nNo standing rules were found yet. State one in a session, and it is remembered.")
        return
    say("\nThese standing rules were found:", "bold")
    for where, fact in rules[:RULES_SHOWN]:
        say(f"  {fact.id}  {shorten(fact.text, 160)} ({where})")
    more = f"There are {len(rules) - RULES_SHOWN} more. " if len(rules) > RULES_SHOWN else ""
    say(f"{more}To correct one, edit or delete its line under {home.knowledge}, or: {home.command} forget ID")


def conclude(home: Home, reports: list[Report], given: Options, paths: list[Path]) -> None:
    """On stderr, so that --json stays as it is."""
    show_stranded(home)
    readers = {report.backends["extract"].backend for report in reports if "extract" in report.backends}
    if readers == {"rules"} and given.backend != "rules":
        command = " ".join([home.command, "backfill", *(shlex.quote(str(path)) for path in paths), "--adopt"])
        if offers := usable(home):
            how = f"For good notes, have it read by {offers[0].label}:\n  {command} --backend {offers[0].backend}"
        else:
            how = f"For good notes, log in to Claude Code or Codex, or start a local model server. Then:\n  {command}"
        complain(f"\nNo model read this history, so only its plainest statements were kept.\n{how}")


def show_stranded(home: Home) -> None:
    if stranded := stranded_memory(home):
        complain("\n".join(["", *stranded]))


def _show_found(found: Survey) -> None:
    projects = len({each.project for each in found.history.sessions} - {None})
    where = f" in {count(projects, 'project')}" if projects else ""
    say(f"Found {count(found.count('all'), 'session')}{where}.", "bold")


def _pick_model(home: Home, found: Survey, options: Options) -> str | None:
    """A bare Enter never sends text off the machine."""
    if not any(each.turns for each in found.history.sessions):
        return None
    offers, choices = usable(home), {}
    for offer in offers:
        price = quote(home, found.history, replace(options, backend=offer.backend))
        limit = f"; at most {price.allowance} calls" if price.allowance else ""
        advice = " Recommended." * (offer is offers[0])
        choices[offer.backend] = f"Use {offer.label}.{advice}\n     It takes {cost(price.estimate)}{limit}."
    choices["rules"] = "Use no model. This keeps only the plainest statements, and misses most."
    private = next((offer.backend for offer in offers if not offer.model.remote), "rules")
    return pick("Which model may read them?", choices, private) if offers else "rules"


def _offer_to_keep_fresh(home: Home, picked: str | None) -> int:
    try:
        offer = keeping_fresh.offer(home, picked)
    except MemError as error:  # An agent's broken settings are no reason to leave the rest of the history unread.
        complain(str(error))
        return 1
    if not offer:
        return 0
    say(f"\n{offer.promise}", "bold")
    show_changes([replace(c, what=c.what.replace(f" {Path.home()}{os.sep}", " ~/")) for c in offer.changes], False)
    _skip_idle_enters()
    if confirm("Keep memory fresh?", default=True):
        if not (failed := apply_changes(offer.changes)):
            say("Set up. You can start a session now.", "green")
        return int(failed)
    say(f"Nothing was set up. To do it later: {home.command} setup")
    return 0


def _skip_idle_enters() -> None:
    """Enter, pressed while waiting for the model, must not agree to a question that was not on the screen yet."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
