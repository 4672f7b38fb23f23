"""What an agent hears from a hook or an MCP tool, without a new interpreter for each call."""

import json
from unittest import mock

from support.repositories import WithRepositories


class Listening(WithRepositories):
    def remember(self, text, *flags, **where):
        self.mem("remember", text, *flags, **where)
        return next(fact["id"] for fact in self.facts() if fact["text"] == text)

    def hook(self, event, agent="claude-code", **payload):
        written = bytearray()
        with (
            mock.patch("engine.recall.hooks.wire.read_payload", lambda: {"cwd": str(self.project), **payload}),
            mock.patch("engine.cli.hook.os.write", lambda _, data: written.extend(data) or len(data)),
        ):
            self.assertEqual(self.mem("hook", agent, event).stderr, "")
        return written.decode()

    def tool(self, name, **arguments):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        return json.loads(self.mem("mcp", stdin=json.dumps(call) + "\n").stdout)["result"]["content"][0]["text"]
