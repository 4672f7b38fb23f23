"""The agent of an MCP client as the model."""

import json
import re

from support.asking import Asking
from support.mcp import answer_to, request

PORT = "The staging database listens on port 5432."
KEY = "ghp_" + "aB3dE6gH9" * 4


class Answering(Asking):
    def setUp(self):
        super().setUp()
        self.mem("capture")

    def result(self, method, **params):
        return json.loads(self.mem("mcp", stdin=request(method, **params) + "\n").stdout)["result"]

    def call(self, tool, fails=False, **arguments):
        """Each call has a server of its own, which a client of the newest revision may choose to do."""
        result = self.result("tools/call", name=tool, arguments=arguments)
        self.assertEqual(result["isError"], fails, result)
        return result["content"][0]["text"]

    def answer_all(self):
        """Every text that the agent was shown."""
        shown = [self.call("read_task")]
        while found := re.search(r"Task (\S+), part 1 of (\d+)", shown[-1]):
            shown += [self.call("read_task", id=found[1], part=part) for part in range(2, int(found[2]) + 1)]
            answer = answer_to(found[1], "\n".join(shown[-int(found[2]) :]))
            shown.append(self.call("answer_task", id=found[1], answer=f"```json\n{answer}\n```"))
        return shown

    def test_it_compiles_a_long_session_in_parts_and_sees_no_secret(self):
        chatter = "\n".join(f"Step {n} of the build passed after {n * 7} seconds on the runner." for n in range(40))
        transcript = self.transcript().user(PORT).assistant(f"I used the token {KEY}.")
        for number in range(8):
            transcript.assistant(f"Round {number}.\n{chatter}").user(f"Worker {number} runs on host node{number}.")
        shown = self.answer_all()
        self.assertIn("part 2 of", shown[1])
        self.assertLess(max(map(len, shown)), 12_000)
        self.assertNotIn(KEY, "".join(shown))
        self.assertNotIn(".answer.json", "".join(shown))
        self.assertIn(f"No task is left. Run 1: {len(self.facts())} facts added", shown[-1])
        self.assertEqual(self.fact("5432")["receipts"][0]["quote"], PORT)
        self.assertIn("node7", "".join(self.texts()))
        self.assertEqual(self.answer_all(), ["No task is left. Nothing was new."])

    def test_it_reaches_only_the_task_files_and_a_bad_answer_can_be_put_right(self):
        self.transcript().user(PORT)
        task = re.search(r"Task (\S+),", self.call("read_task"))[1]
        (self.home / "private.md").write_text("Private")
        before = sorted(self.root.rglob("*"))
        for name in ("../../private", str(self.home / "private"), "plan", "*", f"{task}.md"):
            self.assertIn("No task", self.call("read_task", fails=True, id=name))
            self.assertIn("No task", self.call("answer_task", fails=True, id=name, answer='{"atoms": []}'))
        self.assertIn("from 1 to 1", self.call("read_task", fails=True, id=task, part=0))
        self.assertIn("Refused", self.call("answer_task", fails=True, id=task, answer="Nothing to keep."))
        self.assertEqual(sorted(self.root.rglob("*")), before)
        self.answer_all()
        self.assertEqual(self.texts(), [PORT])

    def test_it_gets_no_conversation_where_the_user_chose_otherwise(self):
        self.transcript().user(PORT)
        model = self.model()
        self.assertIn("not by you", self.call("read_task", fails=True))
        self.configure(backends={"local": {"url": "off://no-server"}, "codex": {"agreed": False}})
        self.assertIn("not by you", self.call("read_task", fails=True))
        self.configure(backends={"codex": {}}, model={"extract": {"backend": "rules"}})
        self.assertIn("not by you", self.call("read_task", fails=True))
        self.assertEqual((model.asked, self.files_holding("5432")), ([], []))

    def test_a_prompt_does_nothing_by_itself_and_is_not_taken_for_the_users_words(self):
        transcript = self.transcript()
        for prompt in self.result("prompts/list")["prompts"]:
            transcript.user(self.result("prompts/get", name=prompt["name"])["messages"][0]["content"]["text"])
        transcript.user(PORT)
        self.assertFalse((self.home / "state/tasks").exists())
        self.answer_all()
        self.assertEqual(self.texts(), [PORT])
