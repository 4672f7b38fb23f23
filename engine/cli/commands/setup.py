"""setup: three choices, an estimate, the backfill, and a review of what it found."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict, replace

from adapters.agent import claude_code
from adapters.agent.claude_code import client
from core import jsonc
from core.backends import BACKEND_CHOICES
from core.config import Config
from core.errors import Unavailable, UsageError
from core.files import write_atomic
from core.home import Home
from core.text import count, shorten
from engine.cli import setup_questions as questions
from engine.cli.model_options import options_of
from engine.cli.output import Console, confirm, emit, has_terminal, say
from engine.cli.plans import apply_changes, schedule_argument, show_changes
from engine.cli.summary import summarise
from engine.compile.estimate import calls_to_allow, cost, estimate
from engine.connect.choices import config_text
from engine.connect.install import plan
from engine.connect.install.changes import PlannedChange
from engine.connect.survey import Survey, standing_rules, survey
from engine.cycle.first_run import compile_history
from engine.cycle.running import Options

RULES_SHOWN = 15


def arguments(parser: ArgumentParser) -> None:
    backends = [name for name in BACKEND_CHOICES if name != "stub"]
    parser.add_argument("--history", choices=("project", "all", "none"), help="which past sessions to read")
    parser.add_argument("--backend", choices=backends, help="which model may read them")
    parser.add_argument("--background", action=BooleanOptionalAction, help="whether to keep memory fresh unattended")
    parser.add_argument("--cap", type=int, metavar="N", help="the most calls a day that may leave this machine")
    parser.add_argument("--agents", nargs="*", metavar="NAME", help="other agents to hand memory to")
    parser.add_argument("--max-calls", type=int, metavar="N", help="allow the backfill this many calls, cap or no cap")
    parser.add_argument("--no-install", action="store_true", help="change nothing outside the memory home")
    schedule_argument(parser)
    parser.add_argument("--dry-run", action="store_true", help="show the preview and the estimate, and store nothing")
    parser.add_argument(
        "--yes", action="store_true", help="ask nothing: this project's history, and settings as they are"
    )


def run(home: Home, args: Namespace) -> int:
    asks = not (args.yes or args.dry_run)
    if asks and (args.json or not has_terminal()):
        raise UsageError(
            "There is no terminal to ask on. Give the answers as flags with --yes, or look with --dry-run."
        )
    if (args.cap or 0) < 0:
        raise UsageError("--cap must be 0 or more.")
    home = plan.home_to_use(home)
    found = survey(home, os.getcwd(), Console())
    if asks or args.dry_run:
        models = questions.show_overview(home, found, args.json)
        if asks:
            questions.ask(home, args, found, models)
    args.history = args.history or "project"
    if args.backend == "subscription" and (problem := client.login_problem(home)):
        raise Unavailable(f"{problem} Start `claude`, and run /login. Nothing was changed.")
    config = config_text(home, args.backend, args.background, args.cap)
    home.config = Config(jsonc.loads(config))  # The estimate and the plan are those of the new choices.
    args.backend = "session" if args.backend == "session" else None
    allowance, changes = _show_estimate(home, args, found), _changes(home, args)
    show_changes(changes, args.json)
    if args.dry_run or (asks and not confirm("Go ahead?")):
        return 0
    if asks and args.max_calls is None:
        args.max_calls = allowance
    write_atomic(home.config_file, config)
    del home.config
    failed = apply_changes(changes)
    reports = compile_history(home, found, args.history, _options(args), Console())
    code = max((summarise(home, report, args.json) for report in reports), default=0)
    _review(home, found, args.json)
    return code or int(failed)


def _options(args: Namespace) -> Options:
    """Here `--background` is a choice for later cycles, and this run is attended."""
    return replace(options_of(args), background=False)


def _show_estimate(home: Home, args: Namespace, found: Survey) -> int | None:
    """Returns how many calls to allow, if any would leave the machine."""
    try:
        reader, merger = (
            _options(args).chooser(home, never_queue=True).choose(phase) for phase in ("extract", "merge")
        )
    except Unavailable as error:
        raise Unavailable(f"{error} Nothing was changed.") from error
    guess = estimate(home, found.files(args.history), reader.model, Console())
    remote = guess.sessions and any(choice.model and choice.model.remote for choice in (reader, merger))
    allowance = calls_to_allow(guess) if remote else None
    labels = " and ".join(dict.fromkeys([reader.label, merger.label]))
    if args.json:
        spent = {} if reader.model else {"calls": 0, "tokens": 0}
        emit({"estimate": {**asdict(guess), **spent, "backend": reader.backend, "max_calls": allowance}})
    else:
        price = cost(guess) if reader.model and guess.sessions else "no calls"
        say(f"\nEstimate: {count(guess.sessions, 'session')} to read, with {labels}: {price}.", "bold")
        if allowance and args.max_calls is None:
            lifts = (
                f"--max-calls {allowance}" if args.yes or args.dry_run else f"Going ahead allows {allowance} calls, and"
            )
            say(f"That text leaves this machine. {lifts} lets this run pass the daily cap.")
    return allowance


def _changes(home: Home, args: Namespace) -> list[PlannedChange]:
    if args.no_install:
        return []
    uses_claude = claude_code.config_folder().is_dir() or bool(client.find(home))
    changes = plan.installation(home, args.schedule if home.config["background.enabled"] else "none", uses_claude)
    return changes + plan.integrations(home, args.agents or [])


def _review(home: Home, found: Survey, as_json: bool) -> None:
    rules = standing_rules(home, found.project)
    if as_json:
        emit({"rules": [{"id": fact.id, "text": fact.text, "holds_in": where} for where, fact in rules]})
    elif rules:
        say("\nNew sessions will be told to follow these standing rules:", "bold")
        for where, fact in rules[:RULES_SHOWN]:
            say(f"  {fact.id}  {shorten(fact.text, 160)} ({where})")
        more = f"There are {len(rules) - RULES_SHOWN} more. " if len(rules) > RULES_SHOWN else ""
        say(f"{more}To correct one, edit or delete its line under {home.knowledge}, or: {home.command} forget ID")
    else:
        say("\nSet up. No standing rules were found yet; state one in a session, and it is remembered.")
