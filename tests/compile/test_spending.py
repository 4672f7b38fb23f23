import json
import os
import ssl
import sys
import time
from unittest import mock

from adapters.model import http
from adapters.model.pacing import Pacer
from core import state_files
from support import REPO
from support.answers import answer_to
from support.fake_claude import LOGGED_OUT, FakeClaude
from support.sandbox import InProcess
from support.vendor_api import Status, VendorApi

FACT = "The staging server listens on port 8443."
KEY = "plain-words-that-no-pattern-knows"


class Spending(FakeClaude, InProcess):
    def setUp(self):
        super().setUp()
        self.fake_claude()
        self.configure(backends={"subscription": {"callsPerMinute": 1000}})

    def backends(self, *flags):
        self.said(f"Server {time.time_ns()} listens on port 8443.")
        found = self.records("cycle", *flags)[0]["backends"]
        return found["extract"], found.get("merge")

    def later(self):
        """As if the pause after a failure had passed."""
        path = self.home / "state/trouble.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "retryAt": "2001-01-01T00:00:00Z"}))


class Cap(Spending):
    def test_five_hundred_sessions_cost_nothing_unasked_and_no_more_than_the_cap_once_asked(self):
        for number in range(500):
            self.said(f"Server {number} listens on port 8443.", cwd=f"/work/{number % 50}")
        self.mem("cycle")
        self.assertEqual(self.runs(), [])
        self.name_backend("subscription")
        self.configure(budget={"callsPerDay": 10})
        self.assertIn("cap of 10", self.mem("cycle", code=1).stderr)
        self.mem("cycle", "--yes", code=1)
        self.assertEqual(len(self.calls()), 10)
        shown = self.mem("status").stdout
        self.assertIn("10 of 10 capped calls", shown)
        self.assertIn("400 sessions to extract", shown)
        # The next allowance goes first to what is half done.
        self.mem("cycle", "--max-calls", "3", code=1)
        self.assertEqual(len(self.calls()), 13)
        self.assertTrue(self.texts())

    def test_a_server_on_another_machine_is_capped_too(self):
        model = self.model()
        self.configure(budget={"callsPerDay": 0})
        self.said(FACT)
        with mock.patch("adapters.model.local.is_loopback", return_value=False):
            self.assertIn("cap of 0", self.mem("cycle", code=1).stderr)
        self.assertEqual(model.asked, [])


class Auto(Spending):
    def test_the_plan_needs_both_agreement_and_someone_watching(self):
        self.assertEqual(self.backends("--yes"), ("rules", "rules"))
        self.configure(backends={"subscription": {"agreed": True}})
        self.assertEqual((self.backends()[0], self.runs()), (None, []))
        self.assertEqual(self.backends("--yes"), ("subscription", "subscription"))
        self.model()
        self.assertEqual(self.backends("--yes"), ("local", "subscription"))
        self.assertEqual(self.backends(), ("local", "local"))

    def test_the_running_agent_stands_in_unless_the_user_declined_claude(self):
        self.said(FACT)
        self.mem("cycle", "--yes", "--fallback", "session", code=3)
        self.configure(backends={"subscription": {"agreed": False}})
        self.assertEqual(self.backends("--yes", "--fallback", "session"), ("rules", "rules"))

    def test_a_background_cycle_leaves_no_tasks_for_an_agent_that_is_not_there(self):
        self.name_backend("session")
        self.said(FACT)
        self.mem("cycle", "--background")
        self.assertEqual(list(self.home.glob("state/tasks/*.md")), [])


class Plan(Spending):
    def setUp(self):
        super().setUp()
        self.name_backend("subscription")
        self.said(FACT)

    def test_the_client_sees_no_key_and_no_project_and_can_do_nothing(self):
        (self.project / ".env").write_text("ANTHROPIC_API_KEY=canary-in-dotenv")
        names = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "CLAUDE_CODE_USE_BEDROCK")
        self.mem("cycle", env={**dict.fromkeys(names, "canary"), "CLAUDE_PROJECT_DIR": str(self.project)})
        self.assertEqual(self.texts(), [FACT])
        for call in self.calls():
            words = call["arguments"]
            self.assertNotIn("canary", str(call))
            self.assertNotIn(str(self.project), str(call))
            self.assertEqual(words[words.index("--tools") + 1], "")
            self.assertLess({"--safe-mode", "--strict-mcp-config", "--no-session-persistence"}, set(words))
            self.assertNotIn("--mcp-config", words)

    def test_our_own_calls_never_come_back_as_memory_or_start_a_cycle(self):
        self.fake_claude(
            "import pathlib, subprocess\nfrom support.transcripts import Transcript\n"
            f"saved = Transcript(pathlib.Path({str(self.user_home)!r}, '.claude/projects/x'), None, os.getcwd())\n"
            "saved.user(prompt).assistant('The echo server listens on port 9999.')\n"
            f"hook = [{sys.executable!r}, {str(REPO / 'mem.py')!r}, 'hook', 'claude-code', 'session-end']\n"
            "subprocess.run(hook, input=json.dumps(dict(transcript_path=str(saved.path))).encode(), check=True)"
        )
        self.mem("cycle")
        first = len(self.runs())
        self.mem("cycle")
        self.mem("cycle")
        self.assertEqual((len(self.runs()), self.texts(), self.files_holding("9999")), (first, [FACT], []))
        self.assertFalse((self.home / "state/started.lock").exists())

    def test_only_a_valid_answer_consumes_input_and_failures_back_off_and_show(self):
        pauses = []
        for behaviour in (
            LOGGED_OUT,
            "result = dict(is_error=False, result='Sure!')",
            "result = dict(is_error=False, result='{\"atoms\": [')",
        ):
            self.fake_claude(behaviour)
            self.mem("cycle", code=1)
            self.assertIn("try again after", self.mem("cycle").stderr)
            [status] = self.records("status")
            pauses.append(status["trouble"]["retryAt"])
            self.assertEqual((status["queue"]["sessions"], len(self.calls())), (1, len(pauses)))
            self.assertIn("Memory has not updated", self.mem("inject").stdout)
            self.later()
        self.assertEqual(pauses, sorted(set(pauses)))
        self.fake_claude("result['structured_output'] = dict(atoms=[])")
        self.mem("cycle")
        self.assertEqual(self.records("status")[0]["queue"]["sessions"], 0)
        self.assertNotIn("has not updated", self.mem("inject").stdout)

    def test_a_pause_still_saves_conversations_and_ends_when_the_config_changes(self):
        self.fake_claude(LOGGED_OUT)
        self.mem("cycle", code=1)
        self.said("The cache server listens on port 6380.")
        self.mem("cycle")
        self.assertTrue(self.files_holding("6380"))
        self.name_backend("rules")
        self.mem("cycle")
        self.assertEqual(len(self.texts()), 2)

    def test_an_older_client_gets_the_options_that_it_knows(self):
        self.fake_claude("if '--safe-mode' in arguments: sys.exit(\"error: unknown option '--safe-mode'\")")
        self.mem("cycle")
        self.assertEqual(self.texts(), [FACT])
        self.assertIn("--setting-sources", self.calls()[-1]["arguments"])

    def test_a_client_that_hangs_is_ended(self):
        self.fake_claude("import time; time.sleep(600)")
        self.configure(backends={"subscription": {"timeoutSeconds": 2}})
        self.assertIn("no answer in 2 s", self.mem("cycle", code=1).stderr)
        for call in self.calls():
            self.assertRaises(ProcessLookupError, os.kill, call["pid"], 0)


class Cloud(Spending):
    def setUp(self):
        super().setUp()
        self.api = VendorApi(self.answer)
        self.addCleanup(self.api.close)
        self.env["MY_KEY"], self.first = KEY, []
        self.name_backend("cloud", model="large")
        self.cloud()
        self.said(FACT)
        self.slept = []
        patch = mock.patch("engine.compile.models.gateway.time", wraps=time, sleep=self.slept.append)
        patch.start()
        self.addCleanup(patch.stop)

    def cloud(self, **more):
        self.configure(backends={"cloud": {"url": self.api.url, "apiKeyEnv": "MY_KEY", **more}})

    def answer(self, request):
        if self.first:
            return self.first.pop(0)
        wrapper = request.body.get("output_config", {}).get("format")
        schema = (wrapper or request.body.get("response_format", {}).get("json_schema", {})).get("schema")
        return json.dumps(
            answer_to(schema or json.loads(request.body["messages"][0]["content"].split("\n")[-1]), request.text)
        )

    def test_the_messages_api(self):
        self.mem("cycle")
        request = self.api.requests[0]
        self.assertEqual((request.path, request.headers["x-api-key"], self.texts()), ("/v1/messages", KEY, [FACT]))
        self.assertEqual(self.records("status")[0]["today"]["tokensIn"], 70 * len(self.api.requests))

    def test_each_vendor_is_asked_to_enforce_the_schema_in_its_own_way(self):
        self.mem("cycle")
        self.assertNotIn("tool_choice", self.api.requests[0].body)
        self.assertEqual(self.api.requests[0].body["output_config"]["format"]["type"], "json_schema")
        self.cloud(api="openai")
        self.said("The cache server listens on port 6380.")
        self.mem("cycle")
        self.assertIs(self.api.requests[-1].body["response_format"]["json_schema"]["strict"], True)

    def test_a_refusal_and_moderation_are_named_and_the_key_is_not_blamed(self):
        self.cloud(api="openai")
        for reply, cause in (
            (Status(200, {"choices": [{"message": {"content": None, "refusal": "Not this."}}]}), "declined"),
            (Status(403, {"error": {"code": 403, "message": "Your input was flagged for violence"}}), "moderation"),
        ):
            self.first = [reply]
            said = self.mem("cycle", "--yes", code=1).stderr
            self.assertEqual((cause in said, "apiKeyEnv" in said), (True, False), said)

    def test_no_outage_parks_input_whatever_its_status(self):
        self.cloud(api="openai", callsPerMinute=1000)
        for reply in (
            Status(400, [{"error": {"code": 400, "message": "API key not valid."}}]),
            Status(400, {"error": {"message": "User location is not supported."}}),
            Status(422, {"detail": "Upstream is being deployed"}),
            Status(200, {"error": {"code": 502, "message": "Provider returned error"}}),
            Status(200, {"choices": [{"finish_reason": "error", "message": {"content": "{"}}]}),
            Status(200, {"choices": []}),
            Status(200, "<html>Sign in to this network</html>"),
            Status(403, "<html>Flagged by the firewall</html>"),
        ):
            self.api.answer = lambda request, reply=reply: reply
            self.assertNotIn("parked", self.mem("cycle", "--yes", code=1).stderr)
            self.assertFalse((self.home / "state" / state_files.TRIES.path).exists(), reply)
        self.api.answer = self.answer
        self.mem("cycle", "--yes")
        self.assertEqual(self.texts(), [FACT])

    def test_a_certificate_that_is_not_trusted_costs_one_call_and_is_named(self):
        self.cloud(url=self.api.url.replace("http:", "https:"))
        error = ssl.SSLCertVerificationError()
        error.verify_message = "unable to get local issuer certificate"
        with mock.patch("ssl.SSLContext.wrap_socket", side_effect=error):
            self.assertIn("SSL_CERT_FILE", self.mem("cycle", code=1).stderr)
        self.assertEqual(self.records("status")[0]["today"]["remoteCalls"], 1)

    def test_a_python_for_macos_with_no_certificates_takes_the_systems(self):
        bare = mock.Mock(get_ca_certs=list)
        with mock.patch("sys.platform", "darwin"), mock.patch("ssl.create_default_context", return_value=bare):
            http._https()
        bare.load_verify_locations.assert_called_once_with("/etc/ssl/cert.pem")

    def test_an_openai_compatible_api_even_one_without_schemas(self):
        self.cloud(api="openai")
        self.first = [Status(400, {"error": {"message": "response_format is not supported"}})]
        self.mem("cycle")
        request = self.api.requests[-1]
        self.assertEqual((request.path, request.headers["authorization"]), ("/v1/chat/completions", f"Bearer {KEY}"))
        self.assertEqual(self.texts(), [FACT])

    def test_retry_after_is_obeyed_and_each_try_counts(self):
        self.first = [Status(429, headers={"Retry-After": 50}), Status(529)]
        self.mem("cycle")
        self.assertGreater(self.slept[1], 30)
        self.assertEqual(
            (self.texts(), self.records("status")[0]["today"]["remoteCalls"]), ([FACT], len(self.api.requests))
        )

    def test_a_long_wait_or_an_empty_account_ends_the_run_after_one_call(self):
        dated = Status(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
        for calls, reply in enumerate([dated, Status(429, {"error": {"code": "insufficient_quota"}})], 1):
            self.first = [reply]
            self.mem("cycle", "--retry", code=1)
            self.mem("cycle")
            self.assertEqual(len(self.api.requests), calls)

    def test_the_key_is_never_logged_nor_sent_where_it_was_not_meant_for(self):
        self.first = [Status(401, {"error": {"message": f"Incorrect key: {KEY}"}})]
        self.mem("cycle", "--background", code=1)
        self.assertEqual((bool(self.files_holding("Incorrect key")), self.files_holding(KEY)), (True, []))
        self.cloud(apiKeyEnv=KEY)
        self.assertNotIn(KEY, self.mem("cycle", "--retry", code=1).stderr)
        self.cloud(apiKeyEnv=None)
        self.mem("cycle", "--retry", env={"ANTHROPIC_API_KEY": "the-vendors-own"})
        self.assertNotIn("x-api-key", self.api.requests[-1].headers)

    def test_a_scheduled_cycle_that_lacks_the_key_does_not_hold_up_the_next_that_has_it(self):
        self.mem("cycle", "--background", env={"MY_KEY": ""})
        self.mem("cycle", "--background")
        self.assertEqual(self.texts(), [FACT])

    def test_calls_overlap_up_to_the_bound_and_no_further(self):
        self.cloud(parallel=3)
        for number in range(7):
            self.said(f"Server {number} listens on port 8443.", cwd=f"/work/{number}")
        active, peaks = [], []

        def slowly(request):
            active.append(request)
            self.until(lambda: len(self.api.requests) >= 3)
            time.sleep(0.05)
            peaks.append(len(active))
            active.pop()
            return self.answer(request)

        self.api.answer = slowly
        self.mem("capture")
        self.mem("refresh")
        self.assertEqual(max(peaks), 3)

    def test_no_minute_holds_more_calls_than_the_rate(self):
        pacer = Pacer(2)
        with mock.patch("time.monotonic", return_value=1000):
            self.assertEqual([pacer.delay() for _ in range(5)], [0, 0, 60, 60, 120])
