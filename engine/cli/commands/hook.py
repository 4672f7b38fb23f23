"""hook, when it is given options. `main` spares a plain call the parser."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from core.hook_events import EVENTS
from engine.cli.hook import respond


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help="an adapter, such as claude-code")
    parser.add_argument("event", metavar="EVENT", help=f"{', '.join(EVENTS)}; the agent's payload comes on stdin")


def run(home: Home, args: Namespace) -> int:
    return respond(args.home, args.agent, args.event)
