"""The MCP server on stdio: plain, or standing in for the hooks of a client that has none."""

import contextlib
import json
import os
import signal
import sys
from collections.abc import Callable

from core.home import Home
from engine.cycle.session_end import session_ended
from engine.mcp.server import Server
from engine.mcp.tools import Tools
from engine.recall.hooks import prebuilt
from engine.recall.hooks.rebuild import session_started


def serve_in_place_of_hooks(home: Home, agent: str) -> int:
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


def answer_stdin(home: Home, folder: str, memory: Callable[[], str] | None = None) -> None:
    """What `memory` returns goes out with the server's instructions."""
    server = Server(Tools(home, folder))
    for line in iter(sys.stdin.readline, ""):
        if line.strip() and (reply := server.answer(line)):
            if memory and isinstance(reply, dict) and "instructions" in reply.get("result", ()):
                reply["result"]["instructions"] += f"\n\n{memory()}"
            print(json.dumps(reply, separators=(",", ":")), flush=True)
