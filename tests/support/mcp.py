"""What an MCP client sends."""

import json

from support.model import Asked, add_all, every_user_line, one_topic


def request(method, number=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params})


def meta(revision="2026-07-28", **more):
    said = {"protocolVersion": revision, "clientCapabilities": {}, **more}
    return {f"io.modelcontextprotocol/{key}": value for key, value in said.items() if value is not None}


def answer_to(task_id, text):
    """As the scripted model would answer a task of `read_task`."""
    phase = task_id.partition("-")[0]
    script = {"extract": every_user_line, "route": one_topic, "merge": add_all}
    return json.dumps(script[phase](Asked(phase, text)))
