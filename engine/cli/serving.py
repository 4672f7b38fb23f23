"""The MCP server on stdio: plain, or standing in for the hooks of a client that has none."""

import contextlib
import json
import os
import re
import signal
import sys
from collections.abc import Callable

from adapters.agent import opencode
from core.home import Home
from core.hook_events import START, Call
from engine.cycle.session_end import session_ended
from engine.mcp.server import Server
from engine.mcp.tools import Tools
from engine.recall.hooks.start import started


def serve_in_place_of_hooks(home: Home, agent: str) -> int:
    """The project's memory goes out with the server's instructions, and the client's exit starts a cycle."""
    cwd = os.getcwd()
    where = str(home.root), home.origin

    def memory(hello: str) -> str:
        """Unless our plugin for this version of opencode brings it."""
        version = 2 if re.search(r'"version": ?"2\.', hello) else 1
        return "" if opencode.plugin_file(version).exists() else started(*where, Call(agent, START, cwd))

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        answer_stdin(home, cwd, memory)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        with contextlib.suppress(OSError):
            session_ended(*where, agent, cwd, "")
    return 0


def answer_stdin(home: Home, folder: str, memory: Callable[[str], str] | None = None) -> None:
    """What `memory` returns for the client's first message goes out with the server's instructions."""
    server = Server(Tools(home, folder))
    for line in iter(sys.stdin.readline, ""):
        if line.strip() and (reply := server.answer(line)):
            if memory and isinstance(reply, dict) and "instructions" in reply.get("result", ()):
                reply["result"]["instructions"] += f"\n\n{memory(line)}"
            print(json.dumps(reply, separators=(",", ":")), flush=True)
