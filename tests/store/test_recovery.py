"""Stops, damage and `check`."""

import os
import shutil
from itertools import count
from unittest import mock

from core.home import Home
from core.lock import locked
from support.sandbox import InProcess

FACTS = ["The dev server runs on port 8421.", "The dev shell is Fish.", "The local editor is Helix.", "The db is Neon."]


class Stops(InProcess):
    def setUp(self):
        super().setUp()
        self.chat = self.transcript()
        for text in FACTS:
            self.chat.user(text)

    def stopped_at(self, write, *args):
        """Run a command with Ctrl-C pressed at its nth write. False if it finished first."""
        writes = count(1)

        def fsync(_):
            if next(writes) == write:
                raise KeyboardInterrupt

        with mock.patch("os.fsync", fsync):
            return self.mem(*args, code=None).returncode == 130

    def at_every_write(self, *args):
        start = shutil.copytree(self.home, self.root / "start")
        self.mem(*args)
        facts = self.facts(None)
        for write in count(1, 1 if os.environ.get("MEM_FAULTS") else 3):
            shutil.rmtree(self.home)
            shutil.copytree(start, self.home)
            if not self.stopped_at(write, *args):
                break
            with self.subTest(write=write):
                self.mem(*args)
                self.assertEqual(self.facts(None), facts)
                self.assertFalse((self.knowledge / ".tombstones").exists())
                self.mem("check")
        self.assertGreater(write, 8)

    def test_a_backfill_resumes_from_any_write_and_pays_for_no_stored_answer_twice(self):
        model = self.model()
        self.at_every_write("backfill", self.chat.path, "--backend", "local", "--adopt")
        model.asked.clear()
        self.mem("recompile", "--backend", "local", "--adopt")
        self.assertEqual(model.sent("extract"), "")

    def test_a_recompile_resumes_from_any_write(self):
        self.backfill()
        self.model()
        self.at_every_write("recompile", "--backend", "local", "--adopt")

    def test_an_edit_after_a_broken_promotion_is_kept_when_that_is_finished(self):
        self.backfill()
        self.chat.user("The dev server runs on port 9530.")
        with mock.patch("core.promotion._carry_out", side_effect=KeyboardInterrupt):
            self.assertIn("Nothing is lost", self.backfill(code=130).stderr)
        self.assertIn("cut short", self.mem("check", code=1).stdout)
        note = self.note_holding("Helix")
        self.edit(note, "Helix", "Zed")
        self.delete_line(note, "- The dev shell")
        self.mem("merge")
        self.assertEqual(self.texts(), [FACTS[3], "The dev server runs on port 9530.", "The local editor is Zed."])
        self.mem("check")

    def test_a_second_writer_is_turned_away_and_readers_are_not(self):
        self.backfill()
        with locked(Home(self.home)), mock.patch("core.lock.time") as clock:
            clock.monotonic.side_effect = count(0, 60)
            self.assertIn("Another", self.mem("merge", code=1).stderr)
            self.assertIn("Helix", self.mem("inject").stdout)


class Check(InProcess):
    def setUp(self):
        super().setUp()
        self.transcript().user(FACTS[0])
        self.backfill()
        self.mem("check")

    def test_an_altered_source_fails_and_the_fact_is_named(self):
        [source] = (self.home / "state/evidence").rglob("*.jsonl")
        self.edit(source, "8421", "1248")
        self.assertIn(self.facts()[0]["id"], self.mem("check", code=1).stdout)

    def test_an_altered_speaker_fails(self):
        self.edit(self.note_holding("8421"), "]: user", "]: assistant")
        self.assertIn("speaker", self.mem("check", code=1).stdout)

    def test_lost_evidence_and_lost_atoms_fail(self):
        shutil.rmtree(self.home / "state/evidence")
        (self.home / "state/derived/atoms/atoms.jsonl").unlink()
        [report] = self.records("check", code=1)
        self.assertEqual((report["ok"], len(report["problems"])), (False, 2))

    def test_a_wrong_index_fails_until_a_merge_writes_it_again(self):
        (self.knowledge / "index.md").write_text("# Memory index\n")
        os.utime(self.knowledge / "index.md", (0, 0))
        self.assertIn("index.md", self.mem("check", code=1).stdout)
        self.mem("merge")
        self.mem("check")
