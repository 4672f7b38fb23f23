"""A guard refuses what breaks its rule, ends with it, and is turned on by the user alone."""

import json
import os
import subprocess
import sys
from unittest import mock

from engine.cli import hook
from support import REPO
from support.sandbox import InProcess
from support.terminal import Terminal

RULE = "Never force-push to a shared branch."
PUSH = "git push --force"


class Guarded(InProcess):
    def setUp(self):
        super().setUp()
        self.folder("work/app/.git").joinpath("HEAD").write_text("ref: refs/heads/main\n")
        self.transcript("s0").on("2026-03-02").user(RULE)
        self.backfill()
        self.rule = self.facts()[0]["id"]

    def payload(self, given, tool="Bash", session="s1", cwd=None):
        arguments = {"command" if tool == "Bash" else "file_path": str(given)}
        return {"session_id": session, "cwd": str(cwd or self.project), "tool_name": tool, "tool_input": arguments}

    def said(self, payload, agent="claude-code", event="pre-tool-use"):
        with mock.patch.dict(os.environ, self.env, clear=True), mock.patch.object(hook.wire, "read_payload") as read:
            read.return_value = payload
            return json.loads(hook._output(None, agent, event) or "{}")

    def verdict(self, *args, **options):
        return self.said(self.payload(*args, **options)).get("hookSpecificOutput", {}).get("permissionDecision")

    def guard(self, *args, **options):
        return self.mem("guard", "add", self.rule, *args, **options)

    def suggest(self, mark):
        self.edit(self.note_holding(RULE), " hash=", f" guard={mark} hash=")


class Refusing(Guarded):
    def test_a_rule_in_a_note_begun_by_hand_is_listed_under_its_project(self):
        self.note_holding(RULE).with_name("mine.md").write_text("- Never drop a table.\n")
        self.mem("merge")
        [rule] = [fact["id"] for fact in self.facts() if "table" in fact["text"]]
        self.assertIn(", in app\n", self.mem("guard", "add", rule, "--command", "dropdb").stdout)

    def test_the_call_is_refused_with_the_rule_and_its_receipt_in_each_clients_form(self):
        self.assertIsNone(self.verdict(PUSH))
        self.guard("--command", PUSH)
        claude = self.said(self.payload(PUSH))["hookSpecificOutput"]
        reason = claude["permissionDecisionReason"]
        self.assertIn(f'{RULE} [{self.rule}]\nIts receipt: user, 2026-03-02, claude-code:s0: "{RULE}"', reason)
        self.assertEqual((claude["hookEventName"], claude["permissionDecision"]), ("PreToolUse", "deny"))
        gemini = {**self.payload(PUSH), "tool_name": "run_shell_command"}
        self.assertEqual(self.said(gemini, "gemini-cli"), {"decision": "deny", "reason": reason})
        copilot = {"cwd": str(self.project), "toolName": "bash", "toolArgs": json.dumps({"command": PUSH})}
        self.assertEqual(self.said(copilot, "copilot-cli")["permissionDecisionReason"], reason)
        cursor = {"workspace_roots": [str(self.project)], "tool_name": "Shell", "tool_input": {"command": PUSH}}
        self.assertEqual(self.said(cursor, "cursor")["permission"], "deny")
        self.assertIsNone(self.verdict("git push"))
        self.assertEqual([(g["id"], g["command"]) for g in self.records("guard", "list")], [(self.rule, PUSH)])
        self.mem("guard", "remove", self.rule[:4])
        self.assertEqual((self.verdict(PUSH), self.records("guard", "list")), (None, []))

    def test_it_holds_in_its_project_and_a_rule_for_all_projects_everywhere(self):
        other = self.folder("work/other")
        self.guard("--command", PUSH)
        self.assertEqual(self.verdict(PUSH, cwd=self.folder("work/app/src")), "deny")
        self.assertEqual([self.verdict(c, cwd=other) for c in (PUSH, f"cd ../app && {PUSH}")], [None, "deny"])
        self.mem("move", self.rule, "user/git")
        self.assertEqual(self.verdict(PUSH, cwd=other), "deny")

    def test_a_path_is_kept_from_changes_and_only_on_request_from_reading(self):
        self.folder("work/app/src/gen")
        self.guard("--path", "gen/**", cwd=self.project / "src")
        (self.project / "link").symlink_to("src/gen")
        file, elsewhere = self.project / "src/gen/a.py", self.folder("work/other") / "src/gen/a.py"
        for given, tool in ((file, "Edit"), ("link/a.py", "Write"), ("cd src; echo >gen/a.py", "Bash")):
            self.assertEqual(self.verdict(given, tool), "deny", given)
        for given, tool in ((file, "Read"), (f"cat {file}", "Bash"), ("gen/a.py", "Edit"), (elsewhere, "Edit")):
            self.assertIsNone(self.verdict(given, tool), given)
        patch = {"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Add File: src/gen/b\n+x"}}
        self.assertIn("deny", str(self.said({**self.payload(""), **patch}, "codex")))
        self.guard("--path", "src/gen/**", "--reads")
        self.assertEqual([self.verdict(file, "Read"), self.verdict(f"cat {file}")], ["deny", "deny"])

    def test_a_reminder_stops_one_attempt_in_each_session_and_is_not_spent_on_a_refused_call(self):
        self.configure(background={"enabled": False})
        self.guard("--command", "git push", "--once")
        self.guard("--command", PUSH)
        self.assertEqual(
            [self.verdict(c) for c in (PUSH, "git push", "git push", PUSH)], ["deny", "deny", None, "deny"]
        )
        self.assertEqual(self.verdict("git push", session="../s2"), "deny")
        for session in ("s1", "../s2"):
            self.said({"session_id": session}, event="session-end")
        self.assertEqual(list(self.home.glob("state/cache/reminded/*")), [])

    def test_it_follows_a_rewording_and_ends_with_its_fact(self):
        self.guard("--command", "deploy kelp-prod")
        note = self.note_holding(RULE)
        self.edit(note, f"- {RULE}", "- Never deploy by hand.")
        self.assertIn("Never deploy by hand.", str(self.said(self.payload("deploy kelp-prod"))))
        before = note.read_bytes()
        self.delete_line(note, "- Never deploy")
        self.assertEqual((self.verdict("deploy kelp-prod"), self.records("guard")), (None, []))
        note.write_bytes(before)
        self.assertEqual(self.verdict("deploy kelp-prod"), "deny")
        self.mem("forget", self.rule, "--yes")
        self.assertEqual(self.files_holding("kelp-prod"), [])

    def test_a_superseded_fact_guards_nothing(self):
        self.transcript().on("2026-03-03").user("The staging server listens on port 8443.")
        self.backfill()
        [self.rule] = [fact["id"] for fact in self.facts() if "8443" in fact["text"]]
        self.guard("--command", "serve 80")
        self.transcript().on("2026-03-04").user("The staging server now listens on port 9443.")
        self.backfill()
        self.assertIsNone(self.verdict("serve 80"))
        self.assertIn("has ended", self.mem("guard", "list").stderr)
        self.assertIn("superseded", self.guard("--command", "x", code=1).stderr)

    def test_a_call_goes_through_if_we_fail_and_one_that_matches_nothing_loads_little(self):
        def run(line):
            command = [sys.executable, "-ISX", "importtime", REPO / "mem.py", "hook", "claude-code", "pre-tool-use"]
            given = json.dumps(self.payload(line))
            return subprocess.run(command, input=given, env=self.env, capture_output=True, text=True, check=True)

        self.guard("--command", PUSH)
        self.guard("--path", "gen/**")
        self.assertIn('"deny"', run(PUSH).stdout)
        self.assertNotRegex(run("git status > x").stderr, r"(?m)\| +(re|json|typing|pathlib)$")
        (self.home / "config.json").write_text("{ nope")
        self.assertEqual(run(PUSH).stdout, "")
        (self.home / "state/guards.json").write_text('{"guards": [3, {"words": [1]}]}')
        self.assertEqual(run(PUSH).stdout, "")

    def test_what_cannot_be_a_guard_is_refused_with_the_cause(self):
        for words, cause in (("git .*--force", "no pattern"), ("a && b", "one command"), (" ", "one line")):
            self.assertIn(cause, self.guard("--command", words, code=2).stderr)
        self.assertIn("--path", self.guard(code=2).stderr)
        self.assertIn("no such guard", self.mem("guard", "remove", self.rule, code=1).stderr)


class OnlyTheUser(Guarded):
    def test_a_suggestion_in_a_note_enforces_nothing_until_the_user_takes_it(self):
        self.suggest("once:command:git%20push")
        shown = self.mem("setup", "--yes", "--no-install", "--backend", "rules").stdout
        self.assertIn("stops `git push` once", shown)
        self.assertEqual((self.verdict("git push"), self.records("guard", "list")), (None, []))
        self.guard()
        self.assertEqual([self.verdict("git push"), self.verdict("git push")], ["deny", None])
        self.mem("guard", "remove", self.rule)
        self.assertEqual(self.records("guard", "list", "--suggested"), [])

    def test_setup_turns_one_on_for_a_typed_yes_and_not_for_enter(self):
        self.suggest("command:git%20push")
        flags = ("setup", "--history", "none", "--backend", "rules", "--no-background", "--no-install")
        for answer, verdict in (("", None), ("y", "deny")):
            (self.home / "state/guards.json").unlink(missing_ok=True)
            self.assertEqual(Terminal(self, *flags).answer("y", answer), 0)
            self.assertEqual(self.verdict("git push"), verdict)

    def test_an_agent_that_runs_the_command_has_to_ask(self):
        for line in ("mem guard add abc --path x", f'cd x && python3 "{REPO}/mem.py" --home h guard remove abc'):
            self.assertEqual(self.verdict(line), "ask")
            self.assertIn("'deny'", str(self.said(self.payload(line), "codex")))
        for line in ("mem guard list", "echo mem guard add", "mem search 'guard add'"):
            self.assertIsNone(self.verdict(line))
