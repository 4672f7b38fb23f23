"""Help for a newcomer, dates as people say them, and `why` with words."""

import os
import re
import time
import unittest
from datetime import date, datetime, timedelta, timezone
from unittest import mock

from engine.cli.commands import COMMANDS
from engine.recall.search.dates import days_named
from support.sandbox import InProcess


class Meeting(InProcess):
    def listed(self, *words):
        return set(re.findall(r"(?m)^  (\w+)  ", self.mem(*words).stdout))

    def test_help_shows_about_ten_commands_and_all_shows_every_one(self):
        self.assertIn(len(self.listed("--help")), range(8, 13))
        self.assertEqual(self.listed("help"), self.listed("-h"))
        self.assertIn("--help --all", self.mem("--help").stdout)
        for words in (("--help", "--all"), ("--all", "-h"), ("help", "--all")):
            self.assertEqual(self.listed(*words), set(COMMANDS))

    def test_with_no_history_the_first_command_says_so_in_three_lines(self):
        done = self.mem("backfill", "--adopt")
        self.assertEqual(len((done.stdout + done.stderr).splitlines()), 3)
        self.assertIn("No history", done.stdout)


class Dates(InProcess):
    def test_a_named_day_or_month_is_the_latest_and_after_last_the_latest_that_is_over(self):
        tuesday = date(2026, 1, 6)
        for words, expected in {
            "today": "2026-01-06 2026-01-07",
            "yesterday": "2026-01-05 2026-01-06",
            "tuesday": "2026-01-06 2026-01-07",
            "last tuesday": "2025-12-30 2025-12-31",
            "wed": "2025-12-31 2026-01-01",
            "last friday": "2026-01-02 2026-01-03",
            "this week": "2026-01-05 2026-01-12",
            "last week": "2025-12-29 2026-01-05",
            "last month": "2025-12-01 2026-01-01",
            "last year": "2025-01-01 2026-01-01",
            "march": "2025-03-01 2025-04-01",
            "last january": "2025-01-01 2025-02-01",
        }.items():
            self.assertEqual(" ".join(map(str, days_named(words, tuesday))), expected, words)

    @unittest.skipUnless(hasattr(time, "tzset"), "the time zone cannot be changed here")
    def test_yesterday_runs_from_the_users_midnight_to_the_next(self):
        hours = 12 - datetime.now(timezone.utc).hour or 3  # A zone that is not UTC, and far from its midnight.
        midnight = datetime.now(timezone(timedelta(hours=hours))).replace(hour=0, minute=0, second=0, microsecond=0)
        for name, minutes in (("before", -1441), ("early", -1439), ("late", -1), ("after", 1)):
            at = (midnight + timedelta(minutes=minutes)).astimezone(timezone.utc)
            self.transcript(name).on(at.isoformat()[:19]).user(f"Look at the {name} job.")
        self.backfill()
        self.addCleanup(time.tzset)
        with mock.patch.dict(os.environ, TZ=f"LOC{-hours:+d}"):
            time.tzset()
        self.env["TZ"] = f"LOC{-hours:+d}"
        for day in ("Yesterday", (midnight - timedelta(1)).strftime("%A")):
            found = self.records("sessions", "--since", day, "--until", day)
            self.assertEqual([each["session"] for each in found], ["claude-code:late", "claude-code:early"])
        self.assertEqual(len(self.records("search", "job", "--only", "turns", "--since", "3 days ago")), 4)
        self.assertIn("yesterday", self.mem("sessions", "--since", "someday", code=2).stderr)


class Why(InProcess):
    def test_words_lead_to_the_fact_of_the_folders_project_and_nothing_answers_another_question(self):
        other = self.folder("work/api")
        self.mem("remember", "We chose pnpm because npm workspaces hoist too much.")
        self.mem("remember", "Old sessions are dropped after a day.")
        self.mem("remember", "The API installs with pnpm in Docker.", cwd=other)
        [found] = self.records("why", "why", "do", "we", "use", "pnpm?")
        self.assertIn("hoist", found["receipts"][0]["quote"])
        self.assertIn("Docker", self.mem("why", "pnpm", "--cwd", other).stdout)
        self.assertEqual(len(self.records("why", "pnpm", "--all")[0]["also"]), 1)
        self.assertIn("no fact or turn", self.mem("why", "why did we drop kubernetes", code=1).stderr)
        self.assertEqual(self.records("why", found["id"][:4])[0]["id"], found["id"])
        self.mem("forget", found["id"], "--yes")
        self.assertIn("forgotten", self.mem("why", found["id"], code=1).stderr)

    def test_a_word_of_a_fact_is_not_taken_for_the_start_of_an_id(self):
        self.mem("remember", "Staging is on port 8443.")
        note, old = self.note_holding("Staging"), self.facts()[0]["id"]
        note.write_text(note.read_text().replace(old, "bun45678") + "\n- We test with Bun.\n")
        self.assertIn("Staging", self.mem("why", "bun4").stdout)
        self.assertNotIn("Staging", self.mem("why", "bun").stdout)

    def test_what_no_fact_says_is_answered_from_the_conversation(self):
        self.transcript().user("hm, is the zebra cache still flaky?").assistant("It was a clock skew.")
        self.backfill()
        self.assertIn("clock skew", self.mem("why", "zebra cache flaky").stdout)
