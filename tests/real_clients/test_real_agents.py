"""Facts travel between the real clients. Each runs headless against the stand-in API.

.ci/steps/60-agents.sh installs the clients. With MEM_CI_ALL_AGENTS=1 it adds pi, opencode 2 and Aider.
"""

import json
import os
import subprocess
import time

from support.clients import DUMMY_KEY
from support.other_clients import OtherClients

TOLD_TO_CLAUDE = "The staging server listens on port 8443."
TOLD_TO_OTHER = "The nightly backups are stored in the bucket kelp-archive."


class Agents(OtherClients):
    def learned(self, text):
        """No command is run here: the session's end has to start the cycle."""
        deadline = time.monotonic() + 60
        while text not in self.texts():
            self.assertLess(time.monotonic(), deadline, f"no hook had this learned: {text}")
            time.sleep(0.3)
        self.settle()

    def settle(self):
        """Wait for the background cycle, which holds this lock for as long as it lives."""
        import fcntl

        with open(self.home / "state/started.lock", "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)

    def exchange(self, agent, command, env, mcp=True):
        self.configure(model={phase: {"backend": "rules"} for phase in ("extract", "route", "merge")})
        self.mem("integrations", "setup", agent)
        self.addCleanup(self.settle)
        self.mem("install", "--yes")
        self.session(TOLD_TO_CLAUDE)
        self.learned(TOLD_TO_CLAUDE)

        sent = self.sent_by(*command, stdin=TOLD_TO_OTHER, env=env)
        self.assertIn(TOLD_TO_CLAUDE, "".join(request.text for request in sent))
        if mcp:
            self.assertIn("recent_sessions", json.dumps([request.body for request in sent]))
        self.learned(TOLD_TO_OTHER)
        self.assertIn(TOLD_TO_OTHER, self.session("Hello there"))

        self.mem("cycle", "--yes")
        sources = {
            fact["text"]: [r["session"].partition(":")[0] for r in fact["receipts"]] for fact in self.facts(None)
        }
        self.assertEqual(sources, {TOLD_TO_CLAUDE: ["claude-code"], TOLD_TO_OTHER: [agent]})
        stored = "".join(path.read_text() for path in (self.home / "state/evidence" / agent).iterdir())
        self.assertNotIn("8443", stored)
        self.mem("integrations", "check")

    def test_codex(self):
        command, env = self.codex()
        wait = ("-c", "mcp_servers.memory-agent.required=true")  # Or a busy machine's first request goes without it.
        self.exchange("codex", [*command, *wait, "-"], env)

        self.transcript().user("I always use uv, never pip.")
        self.backfill()
        [untrusted] = self.sent_by(*command[:-1], "Hello", env=env)
        self.assertEqual([words in untrusted.text for words in ("never pip", TOLD_TO_CLAUDE)], [True, False])

    def test_gemini_cli(self):
        self.exchange("gemini-cli", *self.gemini())

    def test_opencode(self):
        self.exchange("opencode", *self.opencode())

    def test_opencode_2(self):
        self.exchange("opencode", *self.opencode(2), mcp=False)  # It connects servers after its first request.

    def test_copilot_cli(self):
        self.exchange("copilot-cli", *self.copilot())

    def test_aider(self):
        """It has no hook: it gets what holds everywhere, and a scheduled cycle finds its history in a known project."""
        if not (program := os.environ.get("MEM_TEST_AIDER")):
            self.skipTest("Aider is not installed")
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)
        self.link("aider", program)
        self.transcript().user("I always use uv, never pip.")
        self.backfill()
        self.mem("integrations", "setup", "aider")
        env = {
            "OPENAI_API_BASE": f"{self.api.url}/v1",
            "OPENAI_API_KEY": DUMMY_KEY,
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }
        quiet = (
            "--no-check-update",
            "--no-analytics",
            "--no-show-model-warnings",
            "--no-show-release-notes",
            "--yes-always",
        )
        sent = self.sent_by("aider", "--model", "openai/x", *quiet, "-m", TOLD_TO_OTHER, env=env)
        self.assertIn("never pip", sent[-1].text)
        self.mem("cycle", "--backend", "rules", cwd=self.root)
        self.assertEqual(
            {fact["text"]: len(fact["receipts"]) for fact in self.facts()},
            {"I always use uv, never pip.": 1, TOLD_TO_OTHER: 1},
        )

    def test_pi(self):
        command, env = self.pi()
        self.exchange("pi", command, env, mcp=self.client("pi", "--version", env=env).stdout >= "1")
