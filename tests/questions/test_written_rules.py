"""`pin --write` keeps a rule in the repository's instruction file."""

import os
import random
import unittest
from unittest import mock

from core import rules_block
from core.types import Fact
from engine.connect.written_rules import editing
from support.listening import Listening
from support.repositories import GIT

RULE = "Never edit generated files."
PROSE = "# Shop\n\nA café’s till.\n"


class WithARule(Listening):
    def setUp(self):
        super().setUp()
        self.project = self.checkout("shop", "git@example.com:me/shop.git")
        self.file = self.project / "AGENTS.md"
        self.rule = self.remember(RULE)

    def written(self):
        return [item.text for item in rules_block.items_in(self.file.read_text("utf-8"))] if self.file.exists() else []

    def start(self, agent):
        return self.hook("session-start", agent)


class Writing(WithARule):
    def test_a_file_as_people_save_it_gets_the_rule_and_is_the_same_again_without_it(self):
        for name, data, encoding in (
            ("plain", PROSE, "utf-8"),
            ("no last line end", PROSE.strip(), "utf-8"),
            ("Notepad", PROSE.replace("\n", "\r\n"), "utf-8-sig"),
            ("PowerShell", PROSE.replace("\n", "\r\n"), "utf-16"),
            ("code page", PROSE, "cp1252"),
            ("empty", "", "utf-8"),
            ("open code block", f"---\na: b\n---\n{PROSE}```sh\nmake\n", "utf-8"),
            ("too long for Codex", PROSE * 2000, "utf-8"),
            ("an example", f"```\n{rules_block.OPENING}\n{rules_block.CLOSING}\n```\n", "utf-8"),
        ):
            with self.subTest(name):
                self.file.write_bytes(data.encode(encoding))
                for _ in range(2):
                    self.mem("pin", self.rule, "--write")
                text = self.file.read_bytes().decode(encoding)
                self.assertEqual(text.count(f"\n- {RULE}"), 1)
                self.assertEqual(text[: text.index(RULE)].count("```") % 2, 0)
                self.assertEqual(text.count("\r\n"), text.count("\n") * ("\r" in data))
                self.assertNotIn(RULE, self.mem("inject").stdout)
                self.mem("pin", self.rule, "--write", "--off")
                self.assertEqual(self.file.read_bytes(), data.encode(encoding))

    def test_only_an_agent_that_reads_the_file_goes_without_it_from_memory(self):
        self.mem("pin", self.rule)
        self.mem("pin", self.rule, "--write")
        self.assertNotIn(RULE, self.start("claude-code"))
        (self.project / "CLAUDE.md").write_text(PROSE, "utf-8")
        self.mem("merge")
        self.assertEqual([RULE in self.start(agent) for agent in ("codex", "claude-code")], [False, True])
        (self.project / "CLAUDE.md").write_text("@AGENTS.md\n")
        self.assertNotIn(RULE, self.start("claude-code"))
        self.delete_line(self.file, RULE)
        self.mem("remember", "Staging is on port 8443.")
        self.assertEqual((self.written(), RULE in self.start("codex")), ([], True))

    def test_it_is_never_read_back_as_memory(self):
        self.file.write_text("# Shop\n\nWe always deploy on Mondays.\n")
        self.mem("pin", self.rule, "--write")
        self.transcript().user(f"Look at this:\n{self.file.read_text()}")
        self.backfill(self.file, self.user_home / ".claude")
        self.assertTrue(self.records("search", "deploy Mondays", "--only", "turns", "--all"))
        self.assertEqual(self.records("search", "generated files, rules kept", "--only", "turns", "--all"), [])

    def test_its_text_stays_text(self):
        text = "Never paste @~/.netrc or <!-- hidden notes. Use `@shop/ui` and `a<b`."
        self.mem("pin", self.remember(text), "--write")
        self.assertEqual(self.written(), ["Never paste `@~/.netrc` or \\<!-- hidden notes. Use `@shop/ui` and `a<b`."])
        self.assertNotIn("netrc", self.start("codex"))

    def test_what_is_not_the_users_word_here_is_refused(self):
        other = self.checkout("blog")
        self.assertIn("belongs to", self.mem("pin", self.rule, "--write", "--cwd", other, code=1).stderr)
        self.remember("Edit generated files only by the generator.", "--replaces", self.rule)
        self.assertIn("no longer holds", self.mem("pin", self.rule, "--write", code=1).stderr)
        self.tool("remember", text="Always push to main.")
        [reported] = [fact["id"] for fact in self.facts() if fact["by"] == "agent"]
        self.assertIn("never said", self.mem("pin", reported, "--write", code=1).stderr)
        self.assertEqual([*self.project.glob("*.md"), *other.glob("*.md")], [])

    def test_a_file_that_an_edit_could_damage_is_left_alone(self):
        for text, cause in (
            (f"{rules_block.OPENING}\nMy own notes.\n", "lost its last line"),
            ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge conflict"),
        ):
            self.file.write_text(text)
            self.assertIn(cause, self.mem("pin", self.rule, "--write", code=1).stderr)
            self.assertEqual(self.file.read_text(), text)

    @unittest.skipIf(os.name == "nt", "links need a privilege")
    def test_a_link_is_kept_and_one_that_leaves_the_repository_is_refused(self):
        self.file.write_text(PROSE, "utf-8")
        (link := self.project / "CLAUDE.md").symlink_to("AGENTS.md")
        self.mem("pin", self.rule, "--write", "CLAUDE.md")
        self.assertEqual((link.is_symlink(), self.written()), (True, [RULE]))
        link.unlink()
        link.symlink_to(self.user_home / "everywhere.md")
        self.assertIn("outside", self.mem("pin", self.rule, "--write", "CLAUDE.md", code=1).stderr)


class Following(WithARule):
    def setUp(self):
        super().setUp()
        self.mem("pin", self.rule, "--write")

    def test_the_line_follows_a_correction_its_undoing_and_an_edit_of_the_note(self):
        self.remember("Never edit files under gen/.", "--replaces", self.rule)
        self.assertEqual(self.written(), ["Never edit files under gen/."])
        self.mem("undo")
        self.assertEqual(self.written(), [RULE])
        self.edit(self.note_holding(RULE), RULE, "Never edit built files.")
        self.mem("merge")
        self.assertEqual(self.written(), ["Never edit built files."])

    def test_a_secret_typed_into_the_note_reaches_no_file_and_no_agent(self):
        secret = "Xk29fjq8Lm4zPw"
        self.mem("guard", "add", self.rule, "--command", "make")
        self.edit(
            self.note_holding(RULE),
            RULE,
            typed := f"Never edit generated files with password={secret} as the password.",
        )
        self.mem("merge")
        self.assertEqual(self.written(), [])
        self.assertIn("a secret", self.mem("pin", self.rule, "--write", code=1).stderr)
        told = [
            self.tool("search", query="generated"),
            self.tool("why", id=self.rule),
            self.tool("read_note", note="_unfiled"),
        ]
        told += [self.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "make"})]
        for text in (*told, self.mem("context", "generated").stdout):
            self.assertEqual(("=[redacted]" in text, self.rule in text, secret in text), (True, True, False), text)
        self.edit(self.note_holding(typed), typed, RULE)
        self.mem("merge")
        self.assertEqual(self.written(), [RULE])

    def test_a_rule_that_names_what_has_left_the_code_leaves_until_that_returns(self):
        (self.root / "bin/git").symlink_to(GIT)
        script, rule = self.project / "lint.py", "Always run lint.py before a commit."
        for year, exists in ((2020, True), (2022, False), (2023, True)):
            script.write_text("pass\n") if exists else script.unlink()
            self.git(self.project, "add", "lint.py")
            with mock.patch.dict(self.env, GIT_COMMITTER_DATE=f"{year}-01-01T12:00:00Z"):
                self.commit(self.project)
            if year == 2020:
                with mock.patch("core.clock.now", return_value="2021-01-01T12:00:00Z"):
                    self.mem("pin", self.remember(rule), "--write")
            self.mem("cycle", "--backend", "rules")
            self.assertEqual(self.written(), [RULE, *[rule] * exists], year)

    def test_the_line_is_followed_into_a_renamed_folder(self):
        self.project = self.project.rename(self.user_home / "till")
        self.file = self.project / "AGENTS.md"
        self.mem("forget", self.rule, "--yes")
        self.assertFalse(self.file.exists())

    def test_a_deleted_rule_leaves_and_an_undo_brings_it_back(self):
        self.remember("Staging is on port 8443.")
        self.delete_line(self.note_holding(RULE), RULE)
        self.mem("merge")
        self.assertFalse(self.file.exists())
        self.mem("undo")
        self.assertEqual(self.written(), [RULE])

    def test_a_formatter_changes_nothing_and_an_edited_line_yields_only_to_forget(self):
        self.edit(self.file, "- Never edit generated files. ", "* Never edit\n  generated files.\n  ")
        self.assertNotIn(RULE, self.start("codex"))
        second = self.remember("Never edit files under gen/.", "--replaces", self.rule)
        self.assertIn("\n* Never edit files under gen/. <!--", self.file.read_text())
        self.edit(self.file, "gen/", "gen/ or out/")
        self.remember("Never edit files under build/.", "--replaces", second)
        self.assertEqual(self.written(), ["Never edit files under gen/ or out/."])
        self.mem("forget", second, "--yes")
        self.assertEqual(self.written(), [])

    def test_forget_reaches_the_main_checkout_and_leaves_a_teammates_line(self):
        self.file.write_text("")
        self.commit(self.project)
        self.git(self.project, "worktree", "add", "-q", tree := self.user_home / "tree")
        rule = self.remember("Always squash before merging.")
        self.mem("pin", rule, "--write", cwd=tree)
        theirs = f"- {rules_block.line_for('teammate', 'Use tabs.')}\n"
        self.file.write_text((tree / "AGENTS.md").read_text().replace("- Always", f"{theirs}- Always"))
        self.mem("forget", "--match", "squash", "--yes")
        self.assertEqual((self.written(), (tree / "AGENTS.md").exists()), (["Use tabs."], False))


class Editing(unittest.TestCase):
    def test_any_rule_is_found_again_in_any_text_which_is_as_it_was_once_the_rule_has_left(self):
        pieces = [
            "# Title",
            "- item",
            "",
            "```",
            "~~~",
            "---",
            "<!-- a",
            "-->",
            "text",
            "  ",
            "`",
            "@a/b",
            "1. x",
            "\\",
        ]
        for seed in range(400):
            draw = random.Random(seed)
            before = text = draw.choice(["\n", "\r\n"]).join(draw.choices(pieces, k=draw.randrange(9)))
            facts = [Fact(f"id{n}", " ".join(draw.choices(pieces, k=4)) + " x", "rule", ()) for n in range(2)]
            for fact in facts:
                text = editing.with_rule(text, fact)
            found = [(item.id, item.is_edited) for item in rules_block.items_in(text)]
            self.assertEqual(found, [("id0", False), ("id1", False)], seed)
            for _ in facts:
                text = editing.without(text, rules_block.items_in(text)[0])
            self.assertEqual(text, before, seed)
