"""Hooks that one client runs for another, hooks from an earlier version, and hooks whose program is gone."""

import json
import subprocess

from support import REPO
from support.sandbox import Sandbox

FACT = "The staging server listens on port 8443."


class Clients(Sandbox):
    def setUp(self):
        super().setUp()
        self.mem("remember", FACT)

    def start(self, agent="claude-code", env=None, **payload):
        payload = json.dumps({"cwd": str(self.project), **payload})
        return self.mem("hook", agent, "session-start", stdin=payload, env=env).stdout

    def test_claude_codes_hook_gives_way_only_to_the_callers_own(self):
        callers = {
            "cursor": {"cursor_version": "3.11.0"},
            "codex": {"transcript_path": "/sessions/rollout-1.jsonl"},
            "copilot-cli": {"env": {"COPILOT_CLI": "1"}},
        }
        self.assertEqual([FACT in self.start(**signs) for signs in callers.values()], [True] * 3)
        self.mem("integrations", "setup", *callers)
        self.assertEqual([self.start(**signs) for signs in callers.values()], [""] * 3)
        self.assertIn(FACT, self.start("cursor", **callers["cursor"]))
        in_copilots_shell = self.start(session_id="s1", transcript_path="/app/s1.jsonl", **callers["copilot-cli"])
        self.assertIn(FACT, json.loads(in_copilots_shell)["hookSpecificOutput"]["additionalContext"])

    def test_an_old_install_is_told_once_how_to_get_the_new_hooks(self):
        old = {"type": "command", "command": f"python3 {REPO}/mem.py hook claude-code session-start"}
        settings = self.folder("home/.claude") / "settings.json"
        settings.write_text(json.dumps({"hooks": {"SessionStart": [{"hooks": [old]}]}}))
        self.assertNotIn("new hooks", self.start(env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}))
        first, second = (json.loads(self.start()) for _ in range(2))
        self.assertRegex(first["systemMessage"], r"new hooks .* install$")
        self.assertNotIn("new hooks", second["systemMessage"])
        self.assertEqual(first["hookSpecificOutput"], second["hookSpecificOutput"])

    def test_a_hook_whose_program_is_gone_blocks_no_tool(self):
        self.mem("integrations", "setup", "codex", "gemini-cli")
        for name, event in ((".codex/hooks.json", "PreToolUse"), (".gemini/settings.json", "BeforeTool")):
            line = json.loads((self.user_home / name).read_text())["hooks"][event][0]["hooks"][0]["command"]
            done = subprocess.run(line.replace("mem.py", "gone.py"), shell=True, env=self.env, capture_output=True)
            self.assertEqual((done.returncode, b"gone.py" in done.stderr), (0, True))
