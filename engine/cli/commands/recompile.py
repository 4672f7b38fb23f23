"""recompile: rebuild the notes from the stored conversations."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.model_options import model_arguments, options_of
from engine.cli.output import Console
from engine.cli.summary import summarise
from engine.compile import recompile as deep_clean
from engine.cycle.running import running


def arguments(parser: ArgumentParser) -> None:
    model_arguments(parser)
    parser.add_argument("--adopt", action="store_true", help="promote the run at once")


def run(home: Home, args: Namespace) -> int:
    with running(home, options_of(args), Console(), "recompile", never_queue=True) as pipeline:
        deep_clean.recompile(pipeline, args.adopt)
    return summarise(home, pipeline.report, args.json)
