"""mcp: serves until the client closes stdin."""

import os
from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.serving import answer_stdin
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cwd", metavar="DIR", help="the project's folder (default: where the client starts it)")


def run(home: Home, args: Namespace) -> int:
    answer_stdin(home, absolute(args.cwd or os.environ.get("CLAUDE_PROJECT_DIR") or "."))
    return 0
