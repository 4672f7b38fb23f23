"""The options of the commands that may call a model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from core.backends import BACKEND_CHOICES
from core.errors import Waiting
from engine.cli.output import complain, has_terminal
from engine.cycle.running import Options


def model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--backend", choices=BACKEND_CHOICES, help="the backend for every phase")
    parser.add_argument("--yes", action="store_true", help="count as attended, and ask nothing; the daily cap stays")
    parser.add_argument("--max-calls", type=int, metavar="N", help="allow this many calls in place of the daily cap")
    parser.add_argument(
        "--fallback", choices=("rules", "session"), default="rules", help="what auto takes when it finds no model"
    )


def stage_arguments(parser: ArgumentParser) -> None:
    model_arguments(parser)
    parser.add_argument("--retry", action="store_true", help="try parked work again")


def answering_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--answering", action="store_true", help="exit 0, not 3, while task files wait for answers")


def answering(args: Namespace, work: Callable[[], int]) -> int:
    """A client shows any other exit code as a failure, and waiting is the normal course of its agent's work."""
    try:
        return work()
    except Waiting as waiting:
        if not args.answering:
            raise
        complain(str(waiting))
        return 0


def options_of(args: Namespace) -> Options:
    given = {name: value for name, value in vars(args).items() if name in ("backend", "max_calls", "fallback", "retry")}
    return Options(attended=args.yes or has_terminal(), background=bool(getattr(args, "background", False)), **given)
