"""integrations serve: the MCP server, standing in for the hooks of a client that has none."""

import contextlib
import os
import signal
import sys

from core.home import Home
from engine.cli.commands.mcp import answer_stdin
from engine.cycle.session_end import session_ended
from engine.recall.hooks import prebuilt
from engine.recall.hooks.rebuild import session_started


def serve(home: Home, agent: str) -> int:
    """The project's memory goes out with the server's instructions, and the client's exit starts a cycle."""
    cwd = os.getcwd()
    session = str(home.root), home.origin, agent, cwd
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        answer_stdin(home, cwd, lambda: prebuilt.read(*session) or session_started(*session))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        with contextlib.suppress(OSError):
            session_ended(*session, "")
    return 0
