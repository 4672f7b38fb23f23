"""backfill: compile old history."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from adapters.history import places
from core.home import Home
from core.text import count
from engine.cli import first_run
from engine.cli.model_options import model_arguments, options_of
from engine.cli.output import Console, emit, has_terminal, say
from engine.cli.summary import summarise
from engine.compile import capture
from engine.compile.estimate import cost, estimate, look_at
from engine.connect.survey import history_on_this_machine
from engine.cycle.first_run import leaves_the_machine, quote
from engine.cycle.running import running
from input.distill import find_files


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: all history on this machine")
    model_arguments(parser)
    parser.add_argument("--adopt", action="store_true", help="promote the run at once")
    parser.add_argument("--dry-run", action="store_true", help="estimate sessions, calls and tokens, and store nothing")


def run(home: Home, args: Namespace) -> int:
    files = find_files(path.expanduser() for path in args.paths) if args.paths else history_on_this_machine(home)
    if not files:
        return _no_history(home, args)
    if args.dry_run:
        return _dry_run(home, args, files)
    if has_terminal() and args.adopt and not (args.paths or args.yes or args.json):
        return first_run.guide(home, options_of(args))
    return _compile(home, args, files)


def _compile(home: Home, args: Namespace, files: list[Path]) -> int:
    options, console = options_of(args), Console()
    if has_terminal() and not args.yes and args.max_calls is None and leaves_the_machine(home, options):
        price = quote(home, look_at(home, files, console), options)
        if not first_run.agrees_to(price):
            return 0
        options = replace(options, max_calls=price.allowance)
    if not args.paths:
        capture.ensure_baseline(home)  # Whatever changes after this backfill is the next cycle's to read.
    with running(home, options, console, f"backfill {args.paths}", never_queue=True) as pipeline:
        pipeline.backfill(files, args.adopt)
        if options.max_calls == args.max_calls:  # A price that the user agreed to counted no image.
            pipeline.describe_images()
    code = summarise(home, pipeline.report, args.json)
    first_run.conclude(home, [pipeline.report], options, args.paths)
    return 1 if args.paths and not pipeline.report.ingested.files else code


def _no_history(home: Home, args: Namespace) -> int:
    looked = [str(path) for path in args.paths] or list(dict.fromkeys(str(top) for top, _ in places(home)))
    if args.json:
        emit({"files": 0, "sessions": 0, "looked_in": looked})
        return 0
    more = f" or {count(len(looked) - 1, 'other place')} (--json lists them)" if looked[1:] else ""
    say(f"No history was found in {looked[0]}{more}." if looked else "No history was found: every agent is turned off.")
    say(f"To read an export or a folder: {home.command} backfill PATH --adopt")
    say(f"To see it work on a sample: {home.command} demo")
    return 0


def _dry_run(home: Home, args: Namespace, files: list[Path]) -> int:
    choice = options_of(args).chooser(home, never_queue=True).choose("extract")
    found = estimate(look_at(home, files, Console()), choice.model)
    if args.json:
        with_model = {"model_calls": found.calls, "model_tokens": found.tokens}
        emit(
            {
                **asdict(found),
                **({} if choice.model else {"calls": 0, "tokens": 0}),
                **with_model,
                "backend": choice.backend,
            }
        )
    else:
        say(f"{count(found.sessions, 'session')} in {count(found.projects, 'project')}, {found.turns:,} new turns.")
        say(
            f"{choice.label}: {cost(found)}." if choice.model else f"rules: no calls. A model would take {cost(found)}."
        )
    return 0
