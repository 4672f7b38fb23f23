"""Facts travel between the real clients. Each runs headless against the stand-in API.

.ci/steps/60-agents.sh installs the clients. With MEM_CI_ALL_AGENTS=1 it adds pi and Aider.
"""

import json
import os
import subprocess
import time
from pathlib import Path

from support.clients import CLIENTS, DUMMY_KEY, RealClaude

TOLD_TO_CLAUDE = "The staging server listens on port 8443."
TOLD_TO_OTHER = "The nightly backups are stored in the bucket kelp-archive."


class Agents(RealClaude):
    def write(self, name, content):
        path = self.user_home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def sent_by(self, *command, **options):
        before = len(self.api.requests)
        self.client(*command, **options)
        return self.api.requests[before:]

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

    def exchange(self, agent, *command, mcp=True, **options):
        self.configure(model={phase: {"backend": "rules"} for phase in ("extract", "route", "merge")})
        self.mem("integrations", "setup", agent)
        self.addCleanup(self.settle)
        self.mem("install", "--yes")
        self.session(TOLD_TO_CLAUDE)
        self.learned(TOLD_TO_CLAUDE)

        sent = self.sent_by(*command, stdin=TOLD_TO_OTHER, **options)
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
        provider = f'name = "m"\nbase_url = "{self.api.url}/v1"\nenv_key = "M_KEY"\nwire_api = "responses"\n'
        self.write(".codex/config.toml", f'model = "m"\nmodel_provider = "m"\n\n[model_providers.m]\n{provider}')
        # The flag stands in for the person, who trusts the hooks at an interactive start.
        flags = ("--skip-git-repo-check", "--dangerously-bypass-hook-trust")
        wait = ("-c", "mcp_servers.memory-agent.required=true")  # Or a busy machine's first request goes without it.
        self.exchange("codex", "codex", "exec", *flags, *wait, "-", env={"M_KEY": DUMMY_KEY})

        self.transcript().user("I always use uv, never pip.")
        self.backfill()
        [untrusted] = self.sent_by("codex", "exec", flags[0], "Hello", env={"M_KEY": DUMMY_KEY})
        self.assertEqual([words in untrusted.text for words in ("never pip", TOLD_TO_CLAUDE)], [True, False])

    def test_gemini_cli(self):
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-flash"}}
        self.write(".gemini/settings.json", settings)
        self.write(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        env = {"GOOGLE_GEMINI_BASE_URL": self.api.url, "GEMINI_API_KEY": DUMMY_KEY}
        # Headless, it offers the model only the tools that need no approval.
        self.exchange("gemini-cli", "gemini", "--approval-mode", "yolo", "-p", "", env=env)

    def test_opencode(self):
        options = {"baseURL": f"{self.api.url}/v1", "apiKey": DUMMY_KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"x": {}}}
        self.write(".config/opencode/opencode.json", {"model": "m/x", "provider": {"m": provider}})
        self.exchange(
            "opencode", "opencode", "run", env={"OPENCODE_DISABLE_MODELS_FETCH": "1", "PWD": str(self.project)}
        )

    def test_copilot_cli(self):
        env = {"COPILOT_PROVIDER_BASE_URL": f"{self.api.url}/v1", "COPILOT_MODEL": "m", "COPILOT_OFFLINE": "true"}
        self.exchange("copilot-cli", "copilot", "-s", env=env)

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
        if not Path(CLIENTS, "node_modules/.bin/pi").exists():
            self.skipTest("pi is not installed")
        provider = {
            "baseUrl": f"{self.api.url}/v1",
            "api": "openai-completions",
            "apiKey": "k",
            "models": [{"id": "x"}],
        }
        self.write(".pi/agent/models.json", {"providers": {"m": provider}})
        self.exchange("pi", "pi", "-p", "--model", "m/x", mcp=False, env={"PI_OFFLINE": "1"})
