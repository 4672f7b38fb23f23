import json
import os

from support import REPO
from support.fake_claude import LOGGED_OUT, FakeClaude
from support.sandbox import InProcess
from support.terminal import Terminal

RULE, OTHER = "Always run the linter before you commit.", "Always keep the billing server on port 7000."


class FirstRun(FakeClaude, InProcess):
    def setUp(self):
        super().setUp()
        self.fake_claude()
        self.billing = self.folder("work/billing")
        self.transcript().user(RULE)
        self.transcript(cwd=self.billing).on("2026-03-01").user(OTHER)

    def start_backfill(self, *flags, **options):
        return Terminal(self, "backfill", "--adopt", *flags, **options)

    def settings(self):
        return json.loads((self.home / "config.json").read_text())


class AtATerminal(FirstRun):
    def test_one_question_names_the_plan_and_this_project_is_usable_before_the_rest_is_sent(self):
        terminal = self.start_backfill()
        self.assertRegex(terminal.question(), r"(?s)2 sessions in 2 projects.*Claude plan.*Anthropic.*about \d+ calls")
        self.assertEqual((self.calls(), os.listdir(self.home)), ([], ["config.json"]))
        terminal.type("1\n")
        self.assertRegex(terminal.question(), rf"(?s)standing rules.*{RULE}.*50 calls a day.*fresh\? \[Y/n\]")
        self.assertIn(RULE, self.mem("inject").stdout)
        self.assertNotIn("7000", str(self.calls()))
        terminal.type("\n")
        self.assertEqual((terminal.answer(), self.texts()), (0, [OTHER, RULE]))
        self.assertEqual([terminal.screen.count(text) for text in (RULE, OTHER)], [1, 1])
        self.assertEqual(self.records("status")[0]["background"]["backends"]["merge"]["backend"], "subscription")
        self.assertIn("session-start", (self.user_home / ".claude/settings.json").read_text())
        self.assertEqual(self.start_backfill().answer(), 0)

    def test_in_this_programs_clone_or_in_no_project_the_latest_project_goes_first(self):
        self.transcript(cwd=REPO).on("2026-05-01").user("Always install this for me.")
        for folder in (REPO, self.user_home):
            terminal = self.start_backfill(cwd=folder)
            terminal.answer("n", "n")
            self.assertIn("Compiling billing first", terminal.screen)

    def test_enter_sends_nothing_and_no_sets_nothing_up(self):
        before, terminal = self.settings(), self.start_backfill()
        self.assertEqual((terminal.answer("", "n"), self.calls(), self.settings()), (0, [], before))
        self.assertEqual((self.texts(), os.listdir(self.user_home)), ([OTHER, RULE], [".claude"]))
        self.assertIn("backfill --adopt --backend subscription", terminal.screen)

    def test_yes_to_the_backfill_is_no_yes_to_the_background_nor_is_an_enter_pressed_while_waiting(self):
        self.mem("install", "--yes")
        before, terminal = self.settings(), self.start_backfill()
        terminal.question()
        terminal.type("y\n\n\n")
        self.assertEqual((terminal.answer("n"), self.settings()), (0, before))
        self.assertIn("7000", str(self.calls()))

    def test_agreeing_to_the_estimate_lifts_the_cap_and_a_chosen_plan_is_only_confirmed(self):
        self.configure(budget={"callsPerDay": 1})
        self.mem("setup", "--yes", "--history", "none", "--backend", "subscription")
        self.assertEqual((self.start_backfill().answer(""), self.calls()), (0, []))
        self.assertEqual((self.start_backfill().answer("y"), len(self.calls())), (0, 4))

    def test_a_local_model_is_the_default_and_the_plan_stays_unused(self):
        model = self.model()
        self.assertEqual(self.start_backfill().answer("", "y"), 0)
        self.assertEqual((bool(model.asked), self.calls()), (True, []))

    def test_with_no_model_only_the_offer_is_left_and_it_covers_each_agent_that_is_found(self):
        (self.root / "bin/claude").unlink()
        codex = self.folder("home/.codex")
        terminal = self.start_backfill()
        self.assertEqual((terminal.answer(""), self.texts()), (0, [OTHER, RULE]))
        self.assertIn("session-start", (codex / "hooks.json").read_text())
        self.assertIn("log in to Claude Code or Codex", terminal.screen)

    def test_when_the_model_stops_the_rest_is_queued_for_cycles(self):
        self.fake_claude(LOGGED_OUT)
        self.assertEqual((self.start_backfill().answer("1", "y"), len(self.calls())), (1, 1))
        self.fake_claude()
        self.mem("cycle", "--retry")
        self.assertEqual(self.texts(), [OTHER, RULE])

    def test_broken_settings_of_an_agent_do_not_keep_the_rest_from_being_read(self):
        (self.user_home / ".claude/settings.json").write_text("{ nope")
        self.assertEqual((self.start_backfill().answer("1"), self.texts()), (1, [OTHER, RULE]))

    def test_flags_that_answer_the_questions_ask_none(self):
        for flags in (["--backend", "rules"], ["--yes"], ["--json"], ["--backend", "subscription", "--max-calls", "9"]):
            self.assertEqual(self.start_backfill(*flags).answer(), 0)
        self.assertEqual((len(self.calls()), os.listdir(self.user_home)), (4, [".claude"]))


class WithNoTerminal(FirstRun):
    def test_it_spends_nothing_and_prints_a_command_that_has_the_plan_read_the_history(self):
        command = self.mem("backfill", "--adopt").stderr.splitlines()[-1]
        self.assertEqual((self.calls(), self.texts()), ([], [OTHER, RULE]))
        again = self.mem(*command.partition("mem.py")[2].split())
        self.assertIn("7000", str(self.calls()))
        self.assertNotIn("good notes", again.stderr)

    def test_a_plan_that_is_logged_out_is_not_the_advice(self):
        said = self.mem("backfill", "--adopt", env={"FAKE_LOGIN": '{"loggedIn": false}'}).stderr
        self.assertRegex(said, r"log in to .*\n.*backfill --adopt\n$")

    def test_doctor_fails_until_an_agent_is_handed_memory(self):
        (self.root / "bin/claude").unlink()
        (self.user_home / ".claude").rename(self.user_home / ".codex")
        [failed] = [found for found in self.records("doctor", code=1) if found["status"] == "fail"]
        self.mem(*failed["fix"].partition("mem.py")[2].split())
        self.assertNotIn("Claude", str([found for found in self.records("doctor") if found["status"] != "ok"]))
