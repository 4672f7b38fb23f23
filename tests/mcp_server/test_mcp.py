import json
from unittest import mock

from support.asking import Asking
from support.mcp import meta, request

PORT = "The staging database listens on port 5432."


class Serving(Asking):
    def replies(self, *lines, **options):
        return [
            json.loads(line) for line in self.mem("mcp", stdin="\n".join(lines) + "\n", **options).stdout.splitlines()
        ]

    def call(self, tool, fails=False, **arguments):
        hello = request("initialize", 0, protocolVersion="2025-11-25", clientInfo={"name": "Some Agent"})
        result = self.replies(hello, request("tools/call", name=tool, arguments=arguments))[1]["result"]
        self.assertEqual(result["isError"], fails, result)
        return result["content"][0]["text"]

    def test_a_client_of_an_older_revision_shakes_hands(self):
        old, unknown, listed = self.replies(
            request("initialize", protocolVersion="2025-06-18"),
            '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
            request("initialize", protocolVersion=["2031"]),
            request("tools/list"),
        )
        self.assertEqual([reply["result"]["protocolVersion"] for reply in (old, unknown)], ["2025-06-18", "2025-11-25"])
        self.assertEqual(list(listed["result"]), ["tools"])
        self.assertLess(len(json.dumps(listed["result"]["tools"])), 5000)

    def test_in_the_newest_revision_each_request_stands_alone(self):
        def remember(text, **client):
            return request("tools/call", name="remember", arguments={"text": text}, _meta=meta(**client))

        *lists, named, _ = self.replies(
            *(request(method, _meta=meta()) for method in ("server/discover", "tools/list", "prompts/list")),
            remember(PORT, clientInfo={"name": "First"}),
            remember("The nightly job needs 2 GB of memory."),
        )
        self.assertEqual(lists[0]["result"]["supportedVersions"][:2], ["2026-07-28", "2025-11-25"])
        self.assertEqual({(r["result"]["ttlMs"], r["result"]["cacheScope"]) for r in lists}, {(0, "private")})
        self.assertEqual({reply["result"]["resultType"] for reply in (*lists, named)}, {"complete"})
        self.assertEqual({fact["receipts"][0]["session"] for fact in self.facts()}, {"first:mcp", "agent:mcp"})

    def test_a_revision_that_it_does_not_speak_is_told_which_it_does(self):
        [error] = [reply["error"] for reply in self.replies(request("tools/list", _meta=meta("2031-01-01")))]
        self.assertEqual((error["code"], error["data"]["requested"]), (-32022, "2031-01-01"))
        self.assertIn("2026-07-28", error["data"]["supported"])

    def test_the_server_that_opencode_starts_sends_the_memory_with_its_instructions(self):
        self.configure(background={"enabled": False})
        self.said(PORT)
        for hello in (request("initialize"), request("server/discover", _meta=meta())):
            with mock.patch("signal.signal"):
                served = self.mem("integrations", "serve", "opencode", stdin=hello + "\n").stdout
            self.assertIn(PORT, json.loads(served)["result"]["instructions"])
            self.assertNotIn(PORT, self.replies(hello)[0]["result"]["instructions"])

    def test_malformed_messages_get_errors_and_the_server_lives_on(self):
        cases = {
            "{": -32700,
            "[" * 100_000: -32700,
            '{"jsonrpc": "2.0", "id": NaN, "method": "ping"}': -32700,
            "[]": -32600,
            "7": -32600,
            '{"id": 1, "method": "ping"}': -32600,
            '{"jsonrpc": "2.0", "id": {}, "method": "ping"}': -32600,
            '{"jsonrpc": "2.0", "id": 1, "method": 5}': -32600,
            '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": [1]}': -32602,
            request("tools/call", name="call"): -32602,
            request("prompts/get", name=["refresh"]): -32602,
            request("server/discover"): -32602,
            request("tools/list", _meta=meta(clientCapabilities=None)): -32602,
            request("tools/list", _meta=meta(["2026-07-28"])): -32602,
            request("ping", _meta=meta()): -32601,
            request("\ud800"): -32601,
        }
        *errors, batch, alive = self.replies(*cases, "", f"[{request('ping')}, 3]", request("ping", 9))
        self.assertEqual([reply["error"]["code"] for reply in errors], list(cases.values()))
        self.assertEqual((len(batch), alive), (2, {"jsonrpc": "2.0", "id": 9, "result": {}}))

    def test_bad_arguments_are_explained_to_the_model(self):
        for tool, arguments, wanted in (
            ("search", {}, "query"),
            ("search", {"query": 5}, "string"),
            ("search", {"query": "x", "limit": 999}, "50"),
            ("search", {"query": "x", "only": "notes"}, "facts or turns"),
            ("context", {"task": "x", "cwd": "/"}, "takes: task"),
            ("read_note", {"note": "../../config.json"}, "no note"),
            ("why", {"id": "zzzzzzzz"}, "no fact"),
        ):
            self.assertIn(wanted, self.call(tool, fails=True, **arguments))

    def test_each_reading_tool_answers_for_this_project_only(self):
        self.said(PORT, name="mine")
        self.said("The staging database listens on port 7777.", cwd=self.folder("work/other"), name="theirs")
        answers = [
            self.call("search", query="staging database"),
            self.call("context", task="connect to staging"),
            self.call("read_note", note="_unfiled"),
            self.call("why", id=self.id_of("5432")),
            self.call("recent_sessions"),
        ]
        for answer in answers:
            self.assertIn("5432", answer)
            self.assertNotIn("7777", answer)
        self.assertNotIn("other", self.call("read_note"))
        self.assertNotIn("7777", self.call("why", id="staging database"))
        self.assertIn("7777", self.call("search", query="staging", all_projects=True))

    def test_what_an_agent_remembers_is_marked_redacted_and_waits_for_its_note(self):
        key = "ghp_" + "aB3dE6gH9" * 4
        self.call("remember", text=f"Always deploy with the token {key} from CI.", kind="rule")
        self.rebuild()
        [fact] = self.facts()
        self.assertEqual((fact["by"], fact["standing"], fact["note"][-11:]), ("agent", "reported", "_unfiled.md"))
        self.assertEqual((fact["receipts"][0]["role"], fact["receipts"][0]["session"]), ("assistant", "some-agent:mcp"))
        self.assertEqual(self.files_holding(key), [])
        self.assertNotIn("standing instructions", self.mem("inject").stdout)

    def test_an_agent_cannot_overrule_the_user_grant_permission_or_revive_a_deletion(self):
        self.said(PORT)
        self.assertIn("conflicts", self.call("remember", text=PORT.replace("5432", "9999")))
        self.assertEqual((len(self.facts("disputed")), self.facts("superseded")), (2, []))
        self.call("remember", fails=True, text="You may push to main.")
        self.mem("forget", self.id_of("9999"), "--yes")
        self.call("remember", fails=True, text=PORT.replace("5432", "9999"))
        self.assertEqual((self.texts(), self.files_holding("9999")), ([PORT], []))

    def test_an_agent_supersedes_what_only_an_agent_reported(self):
        for port in ("5432", "9999"):
            self.call("remember", text=PORT.replace("5432", port))
        self.assertEqual((self.texts(), self.texts("superseded")), ([PORT.replace("5432", "9999")], [PORT]))

    def test_without_automatic_promotion_it_waits_for_review(self):
        self.configure(merge={"autoPromote": False})
        self.assertIn("review", self.call("remember", text=PORT))
        self.assertEqual(self.facts(), [])
        self.mem("review", "--accept", "all")
        self.assertEqual(self.texts(), [PORT])
        self.mem("check")

    def test_an_excluded_folder_gets_nothing_and_stores_nothing(self):
        self.configure(projects={"exclude": [str(self.project)]})
        self.assertIn("excluded", self.call("remember", fails=True, text=PORT))
