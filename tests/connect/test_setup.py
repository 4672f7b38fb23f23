import itertools
import json
import os
import re
import unittest

from core.setting_types import Each
from core.settings import SHAPE
from support import REPO
from support.fake_claude import FakeClaude
from support.sandbox import InProcess
from support.terminal import Terminal

RULE, OTHER = "Always run the linter before you commit.", "The billing server listens on port 7000."


class Setup(FakeClaude, InProcess):
    def setUp(self):
        super().setUp()
        self.fake_claude()
        self.transcript().user(RULE)
        self.transcript(cwd=self.folder("work/billing")).on("2026-03-01").user(OTHER)

    def test_a_dry_run_shows_this_projects_last_session_and_the_cost_and_stores_nothing(self):
        overview, estimate, *_ = self.records("setup", "--dry-run", "--backend", "subscription", "--history", "all")
        self.assertEqual((overview["preview"], overview["sessions"]), ([RULE], {"project": 1, "all": 2}))
        self.assertGreater(estimate["estimate"]["max_calls"], estimate["estimate"]["calls"])
        self.assertEqual((self.calls(), os.listdir(self.home)), ([], ["config.json"]))
        self.assertEqual(os.listdir(self.user_home), [".claude"])

    def test_the_preview_passes_over_a_session_with_nothing_to_show(self):
        self.transcript().on("2026-04-01").user("thanks")
        self.assertEqual(self.records("setup", "--dry-run")[0]["preview"], [RULE])

    def test_three_answers_lead_to_notes_a_cap_hooks_and_a_review(self):
        terminal = Terminal(self, "setup")
        self.assertEqual((terminal.answer("all", "9", "1", "y", "lots", "7", "y"), self.texts()), (0, [RULE, OTHER]))
        self.assertRegex(terminal.screen, rf"(?s)would remember.*{RULE}.*Estimate: 2 sessions.*standing rules.*{RULE}")
        [status] = self.records("status")
        self.assertEqual(
            (status["today"]["cap"], status["background"]["backends"]["merge"]["backend"]), (7, "subscription")
        )
        self.assertIn("session-start", (self.user_home / ".claude/settings.json").read_text())

    def test_pressing_enter_sends_nothing_and_saying_no_changes_nothing(self):
        Terminal(self, "setup").answer("", "", "", "n")
        self.assertEqual(os.listdir(self.home), ["config.json"])
        codex = self.folder("home/.codex")
        Terminal(self, "setup").answer("", "", "", "", "")
        self.assertEqual((self.calls(), self.texts()), ([], [RULE]))
        self.assertIn("session-start", (codex / "hooks.json").read_text())

    def test_history_that_was_not_chosen_is_never_read(self):
        self.mem("setup", "--yes", "--history", "project", "--backend", "subscription")
        self.mem("cycle")
        self.assertEqual((self.texts(), self.files_holding("7000")), ([RULE], []))
        self.assertNotIn("7000", str(self.calls()))

    def test_a_run_that_is_cut_short_has_finished_this_project(self):
        self.mem("setup", "--yes", "--history", "all", "--backend", "subscription", "--max-calls", "2", code=1)
        self.assertEqual((self.texts(), len(self.calls())), ([RULE], 2))

    def test_comments_and_other_keys_stay(self):
        lines = [
            "// Mine",
            "{",
            '  "budget": { "callsPerDay": 5 }, // Low',
            '  "backends": {"local": {"url": "off://no-server"}}',
            "}",
            "",
        ]
        (self.home / "config.json").write_text("\n".join(lines))
        self.mem("setup", "--yes", "--cap", "9", "--no-background", "--no-install")
        added = [
            '  "backends": {"local": {"url": "off://no-server"}},',
            '  "background": {',
            '    "enabled": false',
            "  }",
        ]
        expected = [*lines[:2], lines[2].replace("5", "9"), *added, *lines[4:]]
        self.assertEqual((self.home / "config.json").read_text(), "\n".join(expected))
        self.assertEqual((self.calls(), os.listdir(self.user_home)), ([], [".claude"]))

    def test_without_a_terminal_or_a_usable_backend_nothing_changes(self):
        before = (self.home / "config.json").read_text()
        self.assertIn("--yes", self.mem("setup", code=2).stderr)
        self.assertIn("Nothing was changed", self.mem("setup", "--yes", "--backend", "cloud", code=1).stderr)
        billed = {"FAKE_LOGIN": '{"loggedIn": true, "apiKeySource": "/login managed key"}'}
        self.assertIn("bills", self.mem("setup", "--yes", "--backend", "subscription", code=1, env=billed).stderr)
        self.assertEqual((self.home / "config.json").read_text(), before)

    def test_another_agent_is_offered_kept_fresh_by_cycles_and_uninstalled(self):
        folder = self.folder("home/.codex")
        (folder / "config.toml").write_text("")
        self.assertEqual(self.records("setup", "--dry-run")[0]["agents"], ["codex"])
        self.mem("setup", "--yes", "--backend", "rules", "--agents", "codex")
        self.transcript().user("In all my projects, always write tests first.")
        self.mem("cycle")
        self.assertIn("write tests first", (folder / "AGENTS.md").read_text())
        self.mem("install", "--uninstall", "--yes")
        self.assertFalse((folder / "AGENTS.md").exists())


class Manual(unittest.TestCase):
    def test_every_setting_is_documented_with_its_default(self):
        def settings(shape, name):
            if isinstance(shape, dict):
                for key, inner in shape.items():
                    yield from settings(inner, f"{name}.{'PHASE' if name == '.model' else key}")
            elif isinstance(shape, Each) and isinstance(shape.shape, dict):
                yield from settings(shape.shape, f"{name}[]")
            else:
                yield name[1:], shape.default

        manual = (REPO / "docs/configuration.md").read_text(encoding="utf-8")
        documented = {}
        for keys, defaults in re.findall(r"(?m)^\| (`.*?`) \|(.*?)\|", manual):
            documented.update(
                zip(re.findall("`(.*?)`", keys), itertools.cycle(re.findall("`(.*?)`", defaults) or [""]))
            )
        for name, default in settings(SHAPE, ""):
            self.assertIn(name, documented)
            if default is not None:
                self.assertEqual(documented[name], json.dumps(default), name)
