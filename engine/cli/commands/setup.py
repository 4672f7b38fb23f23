"""setup: three choices, an estimate, the backfill, and a review of what it found."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict, replace

from core import jsonc
from core.backends import BACKEND_CHOICES, PLANS
from core.config import Config
from core.errors import Unavailable, UsageError
from core.files import write_atomic
from core.home import Home
from core.text import count
from engine.cli import first_run
from engine.cli import setup_questions as questions
from engine.cli.guard_review import review_suggestions
from engine.cli.model_options import answering, answering_argument, options_of
from engine.cli.output import Console, confirm, emit, has_terminal, say
from engine.cli.plans import apply_changes, schedule_argument, show_changes
from engine.cli.summary import summarise
from engine.compile.estimate import cost
from engine.connect.choices import config_text, obstacle
from engine.connect.install import plan
from engine.connect.survey import Survey, standing_rules, survey
from engine.cycle.first_run import compile_history, parts_of, quote
from engine.cycle.running import Options


def arguments(parser: ArgumentParser) -> None:
    backends = [name for name in BACKEND_CHOICES if name != "stub"]
    parser.add_argument("--history", choices=("project", "all", "none"), help="which past sessions to read")
    parser.add_argument("--backend", choices=backends, help="which model may read them")
    parser.add_argument("--background", action=BooleanOptionalAction, help="whether to keep memory fresh unattended")
    parser.add_argument("--cap", type=int, metavar="N", help="the most calls a day that may leave this machine")
    parser.add_argument("--agents", nargs="*", metavar="NAME", help="other agents to hand memory to")
    parser.add_argument("--no-allow-reading", action="store_true", help="add no permission rules to Claude Code")
    parser.add_argument("--max-calls", type=int, metavar="N", help="allow the backfill this many calls, cap or no cap")
    parser.add_argument("--no-install", action="store_true", help="change nothing outside the memory home")
    schedule_argument(parser)
    answering_argument(parser)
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
    console = Console()
    found = survey(home, os.getcwd(), console)
    if asks or args.dry_run:
        models = questions.show_overview(home, found, args.json)
        if asks:
            questions.ask(home, args, found, models)
    args.history = args.history or "project"
    if args.backend in PLANS and (problem := obstacle(home, args.backend)):
        raise Unavailable(f"{problem} Nothing was changed.")
    config = config_text(home, args.backend, args.background, args.cap)
    home.config = Config(jsonc.loads(config))  # The estimate and the plan are those of the new choices.
    allowance = _show_estimate(home, args, found)
    others, allows = args.agents or [], not args.no_allow_reading
    changes = [] if args.no_install else plan.connection(home, args.schedule, others, allows)
    show_changes(changes, args.json)
    if args.dry_run or (asks and not confirm("Go ahead?", default=not allowance)):
        return 0
    if asks and args.max_calls is None:
        args.max_calls = allowance
    write_atomic(home.config_file, config)
    del home.config
    failed = apply_changes(changes)
    return answering(args, lambda: _compile(home, args, found, console)) or int(failed)


def _compile(home: Home, args: Namespace, found: Survey, console: Console) -> int:
    code = 0
    for report in compile_history(home, parts_of(found, args.history), _options(args), console):
        code = max(code, summarise(home, report, args.json))
    rules = standing_rules(home, found.first)
    if args.json:
        emit({"rules": [{"id": fact.id, "text": fact.text, "holds_in": where} for where, fact in rules]})
    else:
        first_run.show_rules(home, rules)
    review_suggestions(home, asks=not args.yes, as_json=args.json)
    first_run.show_stranded(home)
    return code


def _options(args: Namespace) -> Options:
    """Here `--background` is a choice for later cycles. The config can hold every backend but `session`."""
    return replace(options_of(args), background=False, backend="session" if args.backend == "session" else None)


def _show_estimate(home: Home, args: Namespace, found: Survey) -> int | None:
    """Returns how many calls to allow, if any would leave the machine."""
    try:
        price = quote(home, found.chosen(args.history), _options(args))
    except Unavailable as error:
        raise Unavailable(f"{error} Nothing was changed.") from error
    reader, merger, guess, allowance = price.reader, price.merger, price.estimate, price.allowance
    labels = " and ".join(dict.fromkeys([reader.label, merger.label]))
    if args.json:
        spent = {} if reader.model else {"calls": 0, "tokens": 0}
        emit({"estimate": {**asdict(guess), **spent, "backend": reader.backend, "max_calls": allowance}})
    else:
        calls = cost(guess) if reader.model and guess.sessions else "no calls"
        say(f"\nEstimate: {count(guess.sessions, 'session')} to read, with {labels}: {calls}.", "bold")
        if allowance and args.max_calls is None:
            lifts = (
                f"--max-calls {allowance}" if args.yes or args.dry_run else f"Going ahead allows {allowance} calls, and"
            )
            say(f"That text leaves this machine. {lifts} lets this run pass the daily cap.")
    return allowance
