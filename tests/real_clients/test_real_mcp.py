"""The server against two real clients: the official Python SDK, and Claude Code."""

import asyncio
import importlib.util
import re
import sys
import unittest

from engine.mcp.schemas import TOOLS
from support import REPO
from support.clients import RealClaude
from support.mcp import answer_to
from support.sandbox import Sandbox
from support.vendor_api import Request, ToolCall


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
        ("handoff", {}, "staging database"),
        ("remember", {"text": "The nightly job needs 2 GB of memory."}, "marked as reported"),
    ]


@unittest.skipUnless(importlib.util.find_spec("mcp"), "the MCP SDK is not installed: pip install mcp")
class OfficialSdk(Sandbox):
    def test_the_newest_revision(self):
        self.converse("auto", "2026-07-28")

    def test_a_revision_with_a_handshake(self):
        self.converse("legacy", "2025-11-25")

    def converse(self, mode, revision):
        from mcp import Client, StdioServerParameters

        server = StdioServerParameters(
            command=sys.executable, args=[str(REPO / "mem.py"), "mcp"], env=self.env, cwd=self.project
        )

        async def talk():
            async with Client(server, mode=mode) as client:
                self.assertEqual(client.protocol_version, revision)
                await self.call_every_tool(client)
                await self.refresh(client)

        asyncio.run(asyncio.wait_for(talk(), 120))

    async def call_every_tool(self, client):
        calls = calls_on(self)
        listed = {tool.name for tool in (await client.list_tools()).tools}
        self.assertEqual(listed, {tool["name"] for tool in TOOLS})
        for name, arguments, wanted in calls:
            result = await client.call_tool(name, arguments)
            self.assertFalse(result.is_error)
            self.assertIn(wanted, result.content[0].text)
        stored = next(fact for fact in self.facts() if fact["by"] == "agent")
        self.assertIn("retired", (await client.call_tool("retire", {"id": stored["id"]})).content[0].text)

    async def refresh(self, client):
        self.mem("capture")
        self.transcript().user("Releases are cut on Tuesdays.")
        self.assertEqual([prompt.name for prompt in (await client.list_prompts()).prompts], ["handoff", "refresh"])
        self.assertIn("read_task", (await client.get_prompt("refresh")).messages[0].content.text)
        shown = (await client.call_tool("read_task")).content[0].text
        while task := re.match(r"Task (\S+),", shown):
            answer = {"id": task[1], "answer": answer_to(task[1], shown)}
            shown = (await client.call_tool("answer_task", answer)).content[0].text
        self.assertIn("Releases are cut on Tuesdays.", self.texts())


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

    def test_its_agent_is_the_model_when_the_user_picks_the_refresh_prompt(self):
        def answer(request):
            last = Request("", {"messages": request.body["messages"][-2:]}, {}).text
            if task := re.findall(r"Task (\S+), part", last):
                return ToolCall("mcp__memory__answer_task", {"id": task[-1], "answer": answer_to(task[-1], last)})
            begins = request.tools and "Bring my memory up to date" in request.text and "No task is left." not in last
            return ToolCall("mcp__memory__read_task", {}) if begins else "Done."

        self.mem("capture")
        self.transcript().user("Releases are cut on Tuesdays.")
        self.claude("mcp", "add", "-s", "user", "memory", "--", "python3", REPO / "mem.py", "mcp")
        self.api.answer = answer
        self.session("/mcp__memory__refresh", "--allowedTools", "mcp__memory__*")
        self.assertEqual(self.texts(), ["Releases are cut on Tuesdays."])
        self.backfill()
        self.assertEqual(self.files_holding("read every part"), [])
