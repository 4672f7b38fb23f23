"""backfill: compile old history."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from core.home import Home
from core.text import count
from engine.cli.model_options import model_arguments, options_of
from engine.cli.output import Console, confirm, emit, has_terminal, say
from engine.cli.summary import summarise
from engine.compile import capture
from engine.compile.estimate import calls_to_allow, cost, estimate
from engine.cycle.running import running
from input.distill import find_files


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: all history on this machine")
    model_arguments(parser)
    parser.add_argument("--adopt", action="store_true", help="promote the run at once")
    parser.add_argument("--dry-run", action="store_true", help="estimate sessions, calls and tokens, and store nothing")


def run(home: Home, args: Namespace) -> int:
    found = (Path(entry.path) for entry in capture.history_files(home))
    files = find_files([path.expanduser() for path in args.paths] or sorted(found))
    if not files:
        return _no_history(home, args)
    if args.dry_run:
        return _dry_run(home, args, files)
    if has_terminal() and not args.yes and args.max_calls is None and not _agreed(home, args, files):
        return 0
    if not args.paths:
        capture.ensure_baseline(home)  # Whatever changes after this backfill is the next cycle's to read.
    with running(home, options_of(args), Console(), f"backfill {args.paths}", never_queue=True) as pipeline:
        pipeline.backfill(files, args.adopt)
    code = summarise(home, pipeline.report, args.json)
    return 1 if args.paths and not pipeline.report.ingested.files else code


def _no_history(home: Home, args: Namespace) -> int:
    looked = [str(path) for path in args.paths] or list(dict.fromkeys(str(top) for top, _ in capture.places(home)))
    if args.json:
        emit({"files": 0, "sessions": 0, "looked_in": looked})
    else:
        say("No history was found. Looked in:\n" + "\n".join(f"  {place}" for place in looked))
        say(f"Name a file or folder to read, or see it work on a sample: {home.command} demo")
    return 0


def _dry_run(home: Home, args: Namespace, files: list[Path]) -> int:
    choice = options_of(args).chooser(home, never_queue=True).choose("extract")
    found = estimate(home, files, choice.model, Console())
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


def _agreed(home: Home, args: Namespace, files: list[Path]) -> bool:
    """Before text leaves the machine, show the estimate. Agreeing to it lifts the daily cap for this run."""
    chooser = options_of(args).chooser(home, never_queue=True)
    models = [chooser.choose(phase).model for phase in ("extract", "merge")]
    remote = next((model for model in models if model and model.remote), None)
    found = remote and estimate(home, files, models[0], Console())
    if not (remote and found and found.sessions):
        return True
    args.max_calls = calls_to_allow(found)
    question = (
        f"Send {count(found.sessions, 'session')} to {remote.backend}: {cost(found)}, at most {args.max_calls} calls?"
    )
    return confirm(question)
