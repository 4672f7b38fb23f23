"""The README's first command at a terminal, on a machine with one real client that is logged in to its plan."""

import json

from support import REPO, codex_plan
from support.answers import answer_to
from support.clients import RealClaude, RealClient
from support.fake_claude import Hooked
from support.terminal import Terminal
from support.vendor_api import ToolCall

SAID = "ugh why 8080 again?? staging is on port 8443"
EXTRACTED = "Staging is served on port 8443, not on 8080."  # Only a model would put it so.


def model(request):
    def answer(schema):
        found = answer_to(schema, request.text)
        return {"atoms": [{**atom, "claim": EXTRACTED} for atom in found["atoms"]]} if "atoms" in found else found

    if schema := request.body.get("text", {}).get("format", {}).get("schema"):
        return json.dumps(answer(schema))
    if request.tools == ["StructuredOutput"] and "tool_result" not in request.text:
        return ToolCall("StructuredOutput", answer(request.body["tools"][0]["input_schema"]))
    return "Noted."


class FirstRun(Hooked):
    def first_command(self, plan):
        self.api.answer = model
        self.say(SAID)
        asked = len(self.api.requests)
        terminal = Terminal(self, "backfill", "--adopt", cwd=REPO)
        self.assertRegex(
            terminal.question(), rf"(?s)Which model.*1\. Use your {plan}.*about \d+ calls.*2\. Use no model"
        )
        self.assertEqual(len(self.api.requests), asked)
        terminal.type("1\n")
        self.assertEqual(terminal.answer(""), 0, terminal.screen)
        self.assertIn(EXTRACTED, self.say("Where is staging?"))
        self.settle()
        self.mem("doctor")


class WithClaudeCode(FirstRun, RealClaude):
    def say(self, prompt):
        self.client("claude", "-p", stdin=prompt)
        return self.api.requests[-1].text

    def test_one_question_about_the_model_and_the_next_session_knows_what_it_found(self):
        login = {"accessToken": "dummy-plan-token", "refreshToken": "dummy", "expiresAt": 4102444800000}
        login.update(scopes=["user:inference", "user:profile"], subscriptionType="max")
        (self.folder("home/.claude") / ".credentials.json").write_text(json.dumps({"claudeAiOauth": login}))
        self.first_command("Claude plan")


class WithOnlyCodex(FirstRun, RealClient):
    def say(self, prompt):
        before = len(self.api.requests)
        # The last flag stands in for the person, who trusts the hooks at an interactive start.
        done = self.client(
            "codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-", stdin=prompt
        )
        self.assertNotIn("clamp", done.stderr)
        return self.api.requests[before].text

    def test_one_question_about_the_model_and_the_next_session_knows_what_it_found(self):
        codex_plan.log_in(self)
        self.first_command("ChatGPT plan")
        self.assertFalse((self.user_home / ".claude").exists())
