"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from core.home import Home
from core.settings import BACKENDS
from engine.cli.output import has_terminal
from engine.compile.models.choice import Chooser


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text[:7]) <= 100_000:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 to 100000")
    return int(text)


def place_arguments(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cwd", metavar="DIR", help="as seen from this folder (default: the current one)")
    where.add_argument("--project", metavar="NAME", help="only this project; also `user` or `general`")
    where.add_argument("--all", action="store_true", help="every project")
    parser.add_argument("--agent", metavar="NAME", help="only what was said with this agent, such as codex")
    parser.add_argument("--since", metavar="DATE", help="2026-03-14, 2026-03, or an age such as 7d")
    parser.add_argument("--until", metavar="DATE", help="up to and including this date")


def model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--backend", choices=BACKENDS, help="the backend for every phase")
    parser.add_argument("--yes", action="store_true", help="count as attended, and ask nothing; the daily cap stays")
    parser.add_argument("--max-calls", type=int, metavar="N", help="allow this many calls in place of the daily cap")
    parser.add_argument(
        "--fallback", choices=("rules", "session"), default="rules", help="what auto takes when it finds no model"
    )


def stage_arguments(parser: ArgumentParser) -> None:
    model_arguments(parser)
    parser.add_argument("--retry", action="store_true", help="try parked work again")


def chooser_for(home: Home, args: Namespace, never_queue: bool = False) -> Chooser:
    fallback, background = getattr(args, "fallback", "rules"), getattr(args, "background", False)
    return Chooser(home, args.backend, args.yes or has_terminal(), never_queue, fallback, background)


ID_HELP = "a fact's id, or the start of it"
