"""Recall, subagents and guards in each real client: one scripted session against the stand-in API."""

import json

from support import REPO
from support.fake_claude import Hooked
from support.other_clients import OtherClients
from support.vendor_api import ToolCall

RULE = "Never create folders named scratch."
FOR_THE_PROMPT = "The nightly kelp backups are stored in the bucket tidepool-archive."
FOR_THE_FILE = "The pricing table is stored in billing/tariffs.csv."
FOR_THE_TASK = "The walrus telemetry dashboard is hosted on the server gannet-7."
RECALLED = (FOR_THE_PROMPT, FOR_THE_FILE, FOR_THE_TASK)
PROMPT = "Find out why the nightly kelp backups fail"
TASK = "Look into the walrus telemetry dashboard"


class MidSession(Hooked, OtherClients):
    def setUp(self):
        super().setUp()
        self.configure(background={"enabled": False})
        self.transcript().on("2025-01-05").user(RULE)
        for text in RECALLED:
            self.transcript().on("2025-01-06").user(text)
        newer = self.transcript().on("2026-02-01")
        for number in range(200):  # These push the three out of the start.
            newer.user(f"The service{number}x server listens on port {7000 + number}.")
        self.backfill()
        [rule] = [fact["id"] for fact in self.facts() if fact["text"] == RULE]
        self.mem("guard", "add", rule, "--command", "mkdir scratch")
        self.file = self.folder("work/app/billing") / "tariffs.csv"
        self.file.write_text("a,b\n")

    def play(self, agent, command, env, shell, read, *delegating):
        """`shell` makes the client's call for a command line, and `read` is its call that reads the file."""
        if agent:
            self.mem("integrations", "setup", agent)
        lines = ("mkdir made && mkdir scratch", "mkdir allowed", "echo nightly kelp backups tidepool-archive")
        steps = [read, *map(shell, lines), *delegating]
        self.api.answer = lambda r: steps.pop(0) if steps and r.body.get("tools") and PROMPT in r.text else "Done."
        sent = [r.text for r in self.sent_by(*command, stdin=PROMPT, env=env) if r.body.get("tools")]
        own, subagents = ([text for text in sent if (PROMPT in text) == wanted] for wanted in (True, False))

        self.assertNotIn(FOR_THE_PROMPT, self.mem("inject").stdout)
        self.assertEqual([own[0].count(text) for text in (RULE, *RECALLED)], [1, 1, 0, 0])
        self.assertEqual([own[-1].count(text) for text in RECALLED[:2]], [1, 1])
        self.assertEqual({path.name for path in self.project.glob("[a-z]*")}, {"billing", "allowed"})
        self.assertIn(f'"{RULE}"', own[-1].replace('\\"', '"'))  # The refusal's receipt.
        if delegating:
            self.assertEqual([subagents[0].count(text) for text in (RULE, FOR_THE_TASK)], [1, 1])
        self.learns_nothing_again()

    def learns_nothing_again(self):
        self.mem("cycle", "--backend", "rules")
        stored = [path.read_text() for path in self.home.glob("state/evidence/*/*")]
        self.assertEqual([sum(text in each for each in stored) for text in (PROMPT, RULE, *RECALLED)], [1] * 5)

    def play_claude(self, *flags):
        task = {"description": "d", "prompt": TASK, "subagent_type": "general-purpose", "run_in_background": False}
        command = ["claude", "-p", "--permission-mode", "default", "--allowedTools", "Bash", *flags]
        read, env = ToolCall("Read", {"file_path": str(self.file)}), {"ANTHROPIC_API_KEY": "dummy"}
        self.play(None, command, env, calling("Bash"), read, ToolCall("Agent", task))

    def test_claude_code_installed(self):
        self.mem("install", "--yes")
        self.play_claude()
        self.session(PROMPT, "--continue")
        self.assertEqual(self.api.requests[-1].text.count(FOR_THE_PROMPT), 1)

    def test_claude_code_plugin_and_its_permission_rules(self):
        self.play_claude("--plugin-dir", REPO)
        self.write(".claude/settings.json", {"enabledPlugins": {"memory-agent@memory-agent": True}})
        calls = [
            ToolCall("Read", {"file_path": str(self.note_holding(FOR_THE_TASK))}),
            ToolCall("mcp__plugin_memory-agent_memory__search", {"query": "gannet"}),
            ToolCall("mcp__plugin_memory-agent_memory__remember", {"text": "The moon is made of cheese."}),
        ]

        def denied():
            steps = list(calls)
            self.api.answer = lambda request: steps.pop(0) if steps and request.tools else "Done."
            flags = ("--plugin-dir", REPO, "--permission-mode", "default", "--output-format", "json")
            done = json.loads(self.claude("-p", *flags, stdin="Hello").stdout)
            return [each["tool_name"] for each in done["permission_denials"]]

        self.assertEqual(denied(), [call.name for call in calls])
        self.mem("setup", "--yes", "--history", "none", "--backend", "rules")
        self.assertEqual(denied(), [calls[-1].name])

    def test_codex(self):
        (command, env), shell = self.codex(), lambda line: ToolCall("exec_command", {"cmd": line})
        spawn = ToolCall("spawn_agent", {"message": TASK}, "multi_agent_v1")
        wait = shell("python3 -c 'import time; time.sleep(4)'")
        command += ["-s", "danger-full-access", "-"]
        self.play("codex", command, env, shell, shell("cat billing/tariffs.csv"), spawn, wait)

    def test_gemini_cli(self):
        read = ToolCall("read_file", {"file_path": "billing/tariffs.csv"})
        task = ToolCall("invoke_agent", {"agent_name": "generalist", "prompt": TASK})
        self.play("gemini-cli", *self.gemini(), calling("run_shell_command"), read, task)

    def test_copilot_cli_with_the_plugin_as_well(self):
        (command, env), read = self.copilot(), ToolCall("view", {"path": str(self.file)})
        task = ToolCall("task", {"agent_type": "general-purpose", "prompt": TASK, "description": "d", "name": "n"})
        self.play("copilot-cli", [*command, "--plugin-dir", REPO], env, calling("bash"), read, task)

    def test_opencode(self):
        package = {"dependencies": {"@opencode-ai/plugin": "1.19.5"}}  # As its first start with a network leaves it.
        self.write(".config/opencode/package.json", package)
        self.write(".config/opencode/package-lock.json", {"packages": {"": package}})
        self.write(".config/opencode/node_modules/@opencode-ai/plugin/package.json", {"version": "1.19.5"})
        task = ToolCall("task", {"description": "d", "prompt": TASK, "subagent_type": "general"})
        self.play("opencode", *self.opencode(), calling("bash"), ToolCall("read", {"filePath": str(self.file)}), task)

    def test_opencode_2(self):
        task = ToolCall("subagent", {"description": "d", "prompt": TASK, "agent": "general"})
        self.play("opencode", *self.opencode(2), calling("shell"), ToolCall("read", {"path": str(self.file)}), task)

    def test_pi(self):
        self.play("pi", *self.pi(), calling("bash"), ToolCall("read", {"path": "billing/tariffs.csv"}))


def calling(tool):
    return lambda line: ToolCall(tool, {"command": line, "description": "d"})
