"""mcp: serves until the client closes stdin."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from core.home import Home
from engine.mcp.server import Server
from engine.mcp.tools import Tools
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cwd", metavar="DIR", help="the project's folder (default: where the client starts it)")


def run(home: Home, args: Namespace) -> int:
    answer_stdin(home, absolute(args.cwd or os.environ.get("CLAUDE_PROJECT_DIR") or "."))
    return 0


def answer_stdin(home: Home, folder: str, memory: Callable[[], str] | None = None) -> None:
    """What `memory` returns goes out with the server's instructions."""
    server = Server(Tools(home, folder))
    for line in iter(sys.stdin.readline, ""):
        if line.strip() and (reply := server.answer(line)):
            if memory and isinstance(reply, dict) and "instructions" in reply.get("result", ()):
                reply["result"]["instructions"] += f"\n\n{memory()}"
            print(json.dumps(reply, separators=(",", ":")), flush=True)
