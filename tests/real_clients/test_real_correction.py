import re
import shutil

from support import REPO
from support.clients import RealClaude
from support.fake_claude import Hooked
from support.vendor_api import ToolCall

PORT, NEW_PORT = "The staging server listens on port 8443.", "The staging server listens on port 9443."
RULE = "Always delete plan documents after a release."
TOOLS = "mcp__plugin_memory-agent_memory__"


class OnlyThePlugin(Hooked, RealClaude):
    def setUp(self):
        super().setUp()
        ignored = shutil.ignore_patterns(
            ".git", ".*_cache", "__pycache__", "tests", ".venv", "config.json", "knowledge"
        )
        shutil.copytree(REPO, self.root / "source", ignore=ignored)
        self.claude("plugin", "marketplace", "add", self.root / "source")
        self.claude("plugin", "install", "memory-agent@memory-agent")
        self.name_backend("rules")
        self.session(f"{PORT} {RULE}")
        self.settle()

    def corrected(self, prompt, fact, tool, **arguments):
        """The model takes the fact's id from what it was handed. Returns the tool's answer."""
        answers, ids = [], {found["id"] for found in self.facts()}

        def model(request):
            blocks = [b for m in request.body["messages"] if isinstance(m["content"], list) for b in m["content"]]
            calls = {block["id"] for block in blocks if block.get("name") == TOOLS + tool}
            answers.extend(str(block["content"]) for block in blocks if block.get("tool_use_id") in calls)
            if answers:
                return "Done."
            if TOOLS + tool not in request.tools:  # The client loads a server's tools only when asked.
                asked = any(block.get("name") == "ToolSearch" for block in blocks)
                return "Done." if asked else ToolCall("ToolSearch", {"query": f"select:{TOOLS}{tool}"})
            line = next((line for line in request.text.split("\n") if fact in line), "")
            known = "".join(ids & set(re.findall(r"\w+", line)))  # Raising here would make the client retry.
            return ToolCall(TOOLS + tool, {**arguments, "id" if tool == "retire" else "replaces": known})

        self.api.answer = model
        self.session(prompt, "--allowedTools", TOOLS + tool)
        self.api.answer = lambda request: "Noted."
        self.settle()
        return answers[0]

    def test_a_correction_made_in_chat_is_what_the_next_session_gets(self):
        self.assertIn("on your word only", self.corrected("Tidy the docs.", RULE, "retire"))
        self.assertIn(RULE, self.session("Hello"))
        self.mem("undo")
        self.assertIn("own words", self.corrected("That's wrong, it's 9443", PORT, "remember", text=NEW_PORT))
        self.assertIn("own words", self.corrected("Forget the rule about plans.", RULE, "retire"))
        sent = self.session("Hello")
        self.assertIn(NEW_PORT, sent)
        self.assertNotRegex(sent, "port 8443|delete plan documents")
        self.assertEqual([fact["receipts"][0]["role"] for fact in self.facts()], ["user"])
