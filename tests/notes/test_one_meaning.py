"""A sentence means the same wherever it comes in, and a change reaches agents whoever made it."""

import json
import unittest

from core.language.claims import same_claim
from support.sandbox import InProcess, Sandbox

OPPOSITES = [
    ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ("Prefer tabs over spaces.", "Prefer spaces over tabs."),
    ("Run the linter before the tests.", "Run the tests before the linter."),
    ("Run the linter before the tests.", "Run the linter after the tests."),
    ("Always squash commits.", "Never squash commits."),
    ("The worker can reach the database.", "The worker cannot reach the database."),
    ("The worker can reach the database.", "The worker can't reach the database."),
    ("We use Redis for sessions.", "We no longer use Redis for sessions."),
    ("Staging listens on port 8443.", "Staging listens on port 9443."),
]


class SameClaim(unittest.TestCase):
    def test_opposites_are_never_one_claim_whoever_says_that_they_are(self):
        for pair in OPPOSITES:
            for first, second in (pair, pair[::-1]):
                self.assertFalse(same_claim(first, second) or same_claim(first, second, vouched=True), pair)

    def test_another_wording_is_one_claim(self):
        self.assertTrue(same_claim("Run the linter before the tests.", "Run the tests after the linter."))
        self.assertTrue(same_claim("Always use pnpm, not npm.", "Use pnpm, not npm."))
        self.assertTrue(same_claim("Never use npm; use pnpm.", "Install with pnpm.", vouched=True))

    def test_long_sentences_that_differ_in_their_value_are_two(self):
        rule = "Indent every generated Python module in the billing service with {}."
        self.assertFalse(same_claim(rule.format("tabs"), rule.format("spaces")))


class Everywhere(InProcess):
    def test_a_typed_bullet_has_the_kind_that_remember_gives(self):
        kinds = {"Prefer tabs.": "preference", "From now on, squash commits.": "rule", "We chose Postgres.": "decision"}
        (self.knowledge / "user").mkdir(parents=True)
        (self.knowledge / "user/mine.md").write_text("".join(f"- {text}\n" for text in kinds))
        for text in kinds:
            self.mem("remember", text)
        self.assertEqual(sorted((f["text"], f["kind"]) for f in self.facts()), sorted([*kinds.items()] * 2))

    def test_a_reversed_order_replaces_its_opposite_and_does_not_confirm_it(self):
        for text in ("Always run the linter before the tests.", "Always run the tests before the linter."):
            self.mem("remember", text)
        self.assertEqual(self.texts(), ["Always run the tests before the linter."])

    def test_a_note_behind_a_link_is_searched(self):
        outside = self.folder("vault")
        (outside / "ports.md").write_text("- The gateway listens on port 7311.\n")
        (self.knowledge / "user").mkdir(parents=True)
        (self.knowledge / "user/vault").symlink_to(outside)
        (outside / "loop").symlink_to(outside)
        self.assertEqual([hit["text"] for hit in self.records("search", "gateway")], self.texts())
        self.assertEqual(len(self.texts()), 1)


class Publishing(Sandbox):
    def test_a_command_and_an_mcp_tool_both_build_the_next_session_start(self):
        self.mem("remember", "Never edit generated files.")
        self.mem("hook", "claude-code", "session-start", stdin=json.dumps({"cwd": str(self.project)}))
        call = {"name": "remember", "arguments": {"text": "The gateway listens on port 7311."}}
        self.mem("mcp", stdin=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}) + "\n")
        [built] = (self.home / "state/cache/start").glob("*.json")
        self.assertIn("7311", built.read_text())
        self.mem("remember", "Always squash commits.")
        self.assertIn("squash", built.read_text())
