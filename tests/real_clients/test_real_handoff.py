"""One real client is left open in mid-task, and the other is started in the same folder."""

import os
import signal
import subprocess
import threading

from support.clients import DUMMY_KEY
from support.other_clients import OtherClients
from support.vendor_api import ToolCall

TASK, DONE, LEFT = "Build the refund endpoint.", "Add the route", "Handle partial amounts"
STEPS = {DONE: "completed", LEFT: "pending"}


class LeftOpen(OtherClients):
    def setUp(self):
        super().setUp()
        self.configure(background={"enabled": False})  # So no cycle can help.
        self.codex_command, self.codex_env = self.codex()
        self.mem("integrations", "setup", "codex")
        self.mem("install", "--yes")

    def leave_open(self, calls, name, *args, env):
        """The model makes these calls, and then never answers."""
        stuck, over, names = threading.Event(), threading.Event(), {call.name for call in calls}

        def model(request):
            if TASK not in request.text or stuck.is_set() or not request.tools:
                return "Noted."
            if calls:
                return calls.pop(0)
            stuck.set()
            over.wait(120)
            return "Too late."

        self.api.answer = model
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [self.link(name), *args, TASK]
        client = subprocess.Popen(command, cwd=self.project, env=self.env | env, start_new_session=True, **quiet)
        self.addCleanup(over.set)
        self.addCleanup(client.wait)
        self.addCleanup(os.killpg, client.pid, signal.SIGKILL)
        self.assertTrue(stuck.wait(90), f"{name} did not reach the middle of its task")
        self.assertLessEqual(names, {tool for request in self.api.requests for tool in request.tools})
        return client

    def assert_handed(self, sent, client, agent):
        self.assertIsNone(client.poll())
        first = next(request for request in sent if request.tools)
        told = first.text.partition("## Last session")[2].partition("<!-- memory-agent:end -->")[0]
        self.assertRegex(told, rf"\n{agent}:.*stopped in mid-task")
        self.assertIn(f'\nTask: "{TASK}"\n', told)
        self.assertIn(f"\nRemains: {LEFT}\n", told)

    def test_codex_takes_over_from_claude_code(self):
        calls = [ToolCall("TaskCreate", {"subject": step, "description": step}) for step in STEPS]
        calls.append(ToolCall("TaskUpdate", {"taskId": "1", "status": "completed"}))
        env = {"ANTHROPIC_API_KEY": DUMMY_KEY}
        claude = self.leave_open(calls, "claude", "--tools", "TaskCreate,TaskUpdate", "-p", env=env)
        self.assert_handed(self.sent_by(*self.codex_command, "Go on", env=self.codex_env), claude, "claude-code")

    def test_claude_code_takes_over_from_codex(self):
        plan = ToolCall("update_plan", {"plan": [{"step": step, "status": status} for step, status in STEPS.items()]})
        codex = self.leave_open([plan], *self.codex_command, "-c", "tools.update_plan.enabled=true", env=self.codex_env)
        sent = self.sent_by("claude", "-p", "Go on", env={"ANTHROPIC_API_KEY": DUMMY_KEY})
        self.assert_handed(sent, codex, "codex")
