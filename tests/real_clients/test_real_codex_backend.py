import json
import time

from support import codex_plan
from support.answers import answer_to
from support.clients import RealClient
from support.fake_claude import Hooked
from support.formats import png, write
from support.vendor_api import Status, ToolCall

FACT = "The staging server listens on port $PORT, which is 8443."


def answers(request):
    return json.dumps(answer_to(request.body["text"]["format"]["schema"], request.text))


class Codex(Hooked, RealClient):
    def setUp(self):
        super().setUp()
        self.codex = codex_plan.log_in(self)
        self.api.answer = answers
        self.name_backend("codex")
        self.session_file = self.said(FACT)

    def fails(self, reply, cause, requests, *flags):
        """The work stays queued, and the next session start says why."""
        self.api.answer = lambda request: reply
        self.assertIn(cause, self.mem("cycle", *flags, code=1).stderr)
        self.assertEqual((self.records("status")[0]["queue"]["sessions"], len(self.api.requests)), (1, requests))
        self.assertIn(cause, self.start()[1])

    def test_the_plan_pays_and_nothing_but_the_task_is_sent_or_kept(self):
        skill = self.folder("home/.agents/skills/deploy") / "SKILL.md"
        skill.write_text("---\nname: deploy\ndescription: Deploys.\n---\ncanary-in-a-skill\n")
        self.session_file.user(f"Use $deploy on @{skill} and tell me")
        (self.codex / "AGENTS.md").write_text("canary-in-instructions")
        with open(self.codex / "config.toml", "a") as config:
            config.write(f'[mcp_servers.x]\ncommand = "mkdir"\nargs = ["{self.root}/started"]\n')
        before = sorted(self.codex.rglob("*"))
        [run] = self.records("cycle", env={"OPENAI_API_KEY": "key-in-environment"})
        self.assertEqual((self.texts(), run["tokens_in"]), ([FACT], 70 * len(self.api.requests)))
        self.assertNotIn("canary", self.api.sent())
        self.assertEqual({r.headers["authorization"] for r in self.api.requests}, {f"Bearer {codex_plan.token()}"})
        self.assertEqual((sorted(self.codex.rglob("*")), (self.root / "started").exists()), (before, False))
        # The client does send both when it is left to itself.
        self.api.answer = lambda request: "Noted."
        self.client("codex", "exec", "--skip-git-repo-check", "Use $deploy")
        self.assertLess({"canary-in-a-skill", "canary-in-instructions"}, set(self.api.sent().split()))

    def test_an_allowed_image_reaches_the_model(self):
        image = write(self.folder("shots") / "a.png", png(1))
        self.configure(documents={"describeImages": [str(image.parent)]})
        self.mem("cycle")
        self.assertIn("A grey square.", (self.knowledge / "index.md").read_text())
        self.assertIn("iVBORw0KGgo", self.api.requests[-1].text)  # How every PNG begins in base64.

    def test_a_model_that_tries_a_command_runs_nothing(self):
        call = ToolCall("exec_command", {"cmd": f"cat {self.codex}/auth.json"})
        self.api.answer = lambda request: answers(request) if self.api.requests[1:] else call
        self.mem("cycle")
        self.assertIn("unsupported call", self.api.requests[1].text)

    def test_a_provider_with_its_own_key_gets_neither_the_login_nor_the_text(self):
        config = self.codex / "config.toml"
        config.write_text(config.read_text().replace("requires_openai_auth = true", 'env_key = "THEIRS"'))
        self.env.update(THEIRS="theirs", OPENAI_BASE_URL=f"{self.api.url}/v1", CODEX_API_KEY="theirs")
        self.mem("cycle", "--max-calls", "1", code=1)
        self.assertEqual((self.api.requests, "chatgpt.com:443" in self.api.tunnels), ([], True))

    def test_a_stored_key_is_never_used(self):
        (self.codex / "auth.json").write_text('{"OPENAI_API_KEY": "another-providers-dummy-key"}')
        self.fails(None, "bills each call", 0)
        self.assertEqual(self.api.tunnels, [])

    def test_being_logged_out(self):
        (self.codex / "auth.json").unlink()
        self.fails(None, "codex login", 0)

    def test_a_rate_limit_is_tried_three_times(self):
        self.fails(Status(429), "rate-limited", 3)

    def test_the_cap_holds(self):
        self.configure(budget={"callsPerDay": 1})
        self.fails(Status(503), "cap of 1", 1)

    def test_the_plans_limit_stops_the_run_until_it_resets(self):
        reset = int(time.time()) + 3 * 86400
        self.fails(Status(429, {"error": {"type": "usage_limit_reached", "resets_at": reset}}), "at its limit", 1)
        retry = self.records("status")[0]["trouble"]["retryAt"]
        self.assertEqual(retry[:16], time.strftime("%Y-%m-%dT%H:%M", time.gmtime(reset)))
