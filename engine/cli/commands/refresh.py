"""refresh: distil what is queued, and extract atoms."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.model_options import options_of, stage_arguments
from engine.cli.output import Console
from engine.cli.summary import summarise
from engine.cycle.running import running


def arguments(parser: ArgumentParser) -> None:
    stage_arguments(parser)


def run(home: Home, args: Namespace) -> int:
    with running(home, options_of(args), Console(), "refresh") as pipeline:
        pipeline.refresh(args.retry)
        pipeline.describe_images(args.retry)
    return summarise(home, pipeline.report, args.json)
