import json
import socket
import time

from support.answers import answer_to
from support.clients import RealClaude
from support.fake_claude import Hooked
from support.formats import png, write
from support.vendor_api import Status, ToolCall

FACT = "The staging server listens on port 8443."


def answers(request):
    if not request.tools or "tool_result" in request.text:  # Older clients warm up, and want a closing word.
        return "Done."
    [tool] = request.body["tools"]
    return ToolCall(tool["name"], answer_to(tool["input_schema"], request.text))


def error(code, kind, headers=None):
    return lambda request: Status(code, {"type": "error", "error": {"type": kind, "message": "No."}}, headers or {})


class Subscription(Hooked, RealClaude):
    def setUp(self):
        super().setUp()
        login = {"accessToken": "dummy-plan-token", "refreshToken": "dummy", "expiresAt": 4102444800000}
        login.update(scopes=["user:inference", "user:profile"], subscriptionType="max")
        self.login = self.folder("home/.claude") / ".credentials.json"
        self.login.write_text(json.dumps({"claudeAiOauth": login}))
        self.name_backend("subscription")
        self.session_file = self.said(FACT)

    def fails(self, answer, cause, requests=None, **options):
        """The work stays queued, and the next session start says why."""
        self.api.answer = answer
        self.assertIn(cause, self.mem("cycle", code=1, **options).stderr)
        self.assertEqual(self.records("status")[0]["queue"]["sessions"], 1)
        self.assertIn(cause, self.start()[1])
        if requests is not None:
            self.assertEqual(len(self.api.requests), requests)

    def test_the_plan_pays_and_nothing_but_the_task_is_sent_or_kept(self):
        secret = self.root / "secret.txt"
        secret.write_text("canary-in-a-file")
        self.session_file.user(f"Look at @{secret} and tell me")
        (self.user_home / ".claude/CLAUDE.md").write_text("canary-in-instructions")
        hook = {"hooks": [{"type": "command", "command": f"mkdir {self.root}/hooked"}]}
        (self.user_home / ".claude/settings.json").write_text(json.dumps({"hooks": {"SessionStart": [hook]}}))
        self.api.answer = answers
        [run] = self.records("cycle")
        self.assertEqual(self.texts(), [FACT])
        self.assertGreaterEqual(run["tokens_in"], 70 * run["calls"])
        self.assertIn(f"@{secret}", self.api.sent())
        self.assertNotIn("canary", self.api.sent())
        asked = [request for request in self.api.requests if "[memory-agent:task]" in request.text]
        payers = {(r.headers.get("authorization"), r.headers.get("x-api-key"), *r.tools) for r in asked}
        self.assertEqual(payers, {("Bearer dummy-plan-token", None, "StructuredOutput")})
        self.assertEqual(list(self.user_home.glob(".claude/projects/**/*.jsonl")), [self.session_file.path])
        self.assertFalse((self.root / "hooked").exists())
        # The client does send such a file when it is left to itself.
        self.api.answer = lambda request: "Noted."
        self.assertIn("canary-in-a-file", self.session(f"Look at @{secret} and tell me", "--tools", ""))

    def test_an_allowed_image_reaches_the_model(self):
        image = write(self.folder("shots") / "a.png", png(1))
        self.configure(documents={"describeImages": [str(image.parent)]})
        self.api.answer = answers
        self.mem("cycle")
        self.assertIn("A grey square.", (self.knowledge / "index.md").read_text())
        self.assertIn("iVBORw0KGgo", self.api.requests[-1].text)  # How every PNG begins in base64.

    def test_a_url_that_has_its_own_credential_never_gets_the_login(self):
        """The client is sent to Anthropic instead. The stand-in, as its proxy, notes that and refuses."""
        url = {"ANTHROPIC_BASE_URL": self.env.pop("ANTHROPIC_BASE_URL")}
        self.env.update(HTTPS_PROXY=self.api.url, NO_PROXY="127.0.0.1")
        for settings, env in (
            ({"env": {**url, "ANTHROPIC_AUTH_TOKEN": "theirs"}}, {}),
            ({"apiKeyHelper": "echo theirs"}, {**url, "ANTHROPIC_API_KEY": "theirs"}),
        ):
            self.api.tunnels.clear()
            (self.user_home / ".claude/settings.json").write_text(json.dumps(settings))
            self.mem("cycle", "--max-calls", "1", code=1, env=env)
            self.assertEqual(self.api.requests, [])
            self.assertIn("api.anthropic.com:443", self.api.tunnels)

    def test_prose_in_place_of_the_schema_is_a_failure(self):
        self.fails(lambda request: "Happy to help!", "not the JSON that was asked for")

    def test_a_schema_that_is_broken_again_and_again_is_a_failure(self):
        self.fails(lambda request: ToolCall("StructuredOutput", {"atoms": "some"}), "kept breaking the schema")

    def test_being_logged_out(self):
        self.login.unlink()
        self.fails(answers, "/login", requests=0)
        self.assertIn("/login", next(str(c) for c in self.records("doctor", code=1) if c["check"] == "backend"))

    def test_a_login_that_is_refused(self):
        self.fails(error(401, "authentication_error"), "/login")

    def test_a_rate_limit_is_tried_three_times(self):
        self.fails(error(429, "rate_limit_error"), "rate-limited", requests=3)

    def test_the_plans_limit_stops_the_run_until_it_resets(self):
        reset = int(time.time()) + 7200
        headers = {"status": "rejected", "reset": reset, "representative-claim": "five_hour"}
        headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in headers.items()}
        self.fails(error(429, "rate_limit_error", headers), "plan is at its limit", requests=1)
        retry = self.records("status")[0]["trouble"]["retryAt"]
        self.assertEqual(retry[:16], time.strftime("%Y-%m-%dT%H:%M", time.gmtime(reset)))
        self.mem("cycle")
        self.assertEqual(len(self.api.requests), 1)

    def test_a_refused_connection(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            self.fails(
                answers, "could not connect", env={"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}
            )
