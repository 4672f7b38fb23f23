"""The server against two real clients: the official Python SDK, and Claude Code."""

import asyncio
import importlib.util
import sys
import unittest

from support import REPO
from support.clients import RealClaude
from support.sandbox import Sandbox
from support.vendor_api import ToolCall


def calls_on(test):
    """Each tool with its arguments, and a word of its answer."""
    test.transcript().user("The staging database listens on port 5432.")
    test.backfill()
    return [
        ("search", {"query": "staging", "limit": 3}, "port 5432"),
        ("context", {"task": "connect to the staging database"}, "Memory for this task"),
        ("read_note", {"note": "_unfiled"}, "# Unfiled"),
        ("why", {"id": test.facts()[0]["id"]}, "said once by the user"),
        ("recent_sessions", {}, "1 turn"),
        ("remember", {"text": "The nightly job needs 2 GB of memory."}, "marked as reported"),
    ]


@unittest.skipUnless(importlib.util.find_spec("mcp"), "the MCP SDK is not installed: pip install mcp")
class OfficialSdk(Sandbox):
    def test_it_lists_and_calls_every_tool(self):
        from mcp import Client, StdioServerParameters

        calls = calls_on(self)
        server = StdioServerParameters(
            command=sys.executable, args=[str(REPO / "mem.py"), "mcp"], env=self.env, cwd=self.project
        )

        async def converse():
            async with Client(server) as client:
                listed = await client.list_tools()
                return listed.tools, [await client.call_tool(name, arguments) for name, arguments, _ in calls]

        tools, results = asyncio.run(asyncio.wait_for(converse(), 120))
        self.assertEqual([tool.name for tool in tools], [name for name, _, _ in calls])
        for (_, _, wanted), result in zip(calls, results, strict=True):
            self.assertFalse(result.is_error)
            self.assertIn(wanted, result.content[0].text)


class ClaudeCode(RealClaude):
    def test_it_lists_and_calls_every_tool_of_the_plugin(self):
        calls = calls_on(self)
        self.configure(background={"enabled": False})  # Or the session's end starts a cycle that outlives the test.
        self.claude("plugin", "marketplace", "add", REPO)
        self.claude("plugin", "install", "memory-agent")
        prefix = "mcp__plugin_memory-agent_memory__"
        script = [ToolCall(prefix + name, arguments) for name, arguments, _ in calls]
        self.api.answer = lambda request: script.pop(0) if script and request.tools else "Done."
        sent = self.session("Look in your memory.", "--allowedTools", prefix + "*")
        results = str(self.api.requests[-1].body["messages"])
        for name, _, wanted in calls:
            self.assertIn(prefix + name, str(self.api.requests[0].body))
            self.assertIn(wanted, results)
        self.assertIn("Long-term memory compiled", sent)
        [stored] = [fact for fact in self.facts() if fact["by"] == "agent"]
        self.assertEqual((stored["receipts"][0]["session"], stored["project"]), ("claude-code:mcp", str(self.project)))
