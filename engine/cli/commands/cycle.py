"""cycle: capture, refresh and merge."""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.home import Home
from engine.cli.model_options import answering, answering_argument, options_of, stage_arguments
from engine.cli.output import Console
from engine.cli.summary import summarise
from engine.cycle.background import in_background
from engine.cycle.stages import cycle


def arguments(parser: ArgumentParser) -> None:
    stage_arguments(parser)
    answering_argument(parser)
    parser.add_argument("--background", action="store_true", help="as hooks and schedules do: time-limited, into a log")


def run(home: Home, args: Namespace) -> int:
    def once(deadline: float = math.inf) -> int:
        done = cycle(home, replace(options_of(args), deadline=deadline), Console())
        return max(summarise(home, done.report, args.json), int(not done.synced))

    return in_background(home, once, Console()) if args.background else answering(args, once)
