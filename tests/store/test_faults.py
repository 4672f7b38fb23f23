"""A kill, a full disk and a read-only home, at the writes of each command that changes memory.

MEM_FAULTS is how many writes to try per command and fault, or "all". MEM_FAULTS_SEED chooses which.
"""

import os
import random
import shutil
import subprocess
import sys
import unittest
import warnings
from unittest import mock

from core import clock
from support.faults import FULL, KILL, READ_ONLY, run_with_fault
from support.machines import GIT
from support.sandbox import InProcess

HOW_MANY = os.environ.get("MEM_FAULTS", "1")
SEED = os.environ.get("MEM_FAULTS_SEED", "1")
CANARY = "zanzibar"
EARLIER = ["The dev server runs on port 8421.", f"The staging host is {CANARY}.", "The local editor is Helix."]
LATER = ["The dev server runs on port 9530.", "Always run the linter before a commit.", "The dev shell is Fish."]


@unittest.skipUnless(hasattr(os, "fork"), "faults are injected into a forked process")
class Faults(InProcess):
    def setUp(self):
        super().setUp()
        for patch in (
            mock.patch.object(clock, "now", lambda: "2026-06-01T00:00:00Z"),  # So that notes can be compared.
            mock.patch("time.sleep"),
            warnings.catch_warnings(),
        ):
            patch.__enter__()
            self.addCleanup(patch.__exit__, None, None, None)
        warnings.simplefilter("ignore", DeprecationWarning)  # The scripted model's thread is idle at each fork.
        self.places = [self.home]
        self.mem("capture")
        self.say(EARLIER, "2026-01-10")
        self.say(["The database is Postgres 16."], "2026-01-11", cwd=self.folder("work/other"))
        self.mem("cycle", "--backend", "rules")

    def say(self, sentences, day, **options):
        chat = self.transcript(f"session-{day}", **options).on(day)
        for sentence in sentences:
            chat.user(sentence).assistant("Noted.")

    def with_news_and_hand_edits(self):
        self.say(LATER, "2026-03-01")
        self.mem("capture")
        self.edit(self.note_holding("Helix"), "- The local editor is Helix", "- The local editor is Zed")
        self.delete_line(self.note_holding("Postgres"), "- The database")

    def at_every_write(self, *command, then=(), finished="", erased=""):
        """`finished` is what the second run may say if the first had done its work when it was stopped."""
        saved = [shutil.copytree(place, f"{place}.saved") for place in self.places]

        def disturbed(fault, *at):
            for place, copy in zip(self.places, saved, strict=True):
                shutil.rmtree(place)
                shutil.copytree(copy, place)
            return run_with_fault(command, self.env, self.project, fault, *at)

        before = self.notes()
        self.mem(*command)
        expected = self.outcome(then)
        self.assertNotEqual(expected[0], before)
        for fault in (KILL, FULL, READ_ONLY):
            code, said, writes = disturbed(fault)
            self.assertEqual((code, writes > 5), (0, True), said)
            for write in self.chosen(writes, f"{SEED} {command} {fault}"):
                with self.subTest(fault=fault, write=write):
                    self.assert_stopped_cleanly(fault, *disturbed(fault, write)[:2])
                    again = self.mem(*command, code=None)
                    self.assertTrue(not again.returncode or (finished and finished in again.stderr), again.stderr)
                    for found, wanted in zip(self.outcome(then), expected, strict=True):
                        self.assertEqual(found, wanted)
                    self.assertEqual(erased and self.files_holding(erased), erased and [])

    def chosen(self, writes, seed):
        if HOW_MANY == "all":
            print(f"{seed}: {writes} writes", file=sys.stderr)
            return range(1, writes + 1)
        return sorted(random.Random(seed).sample(range(1, writes + 1), min(int(HOW_MANY), writes)))

    def assert_stopped_cleanly(self, fault, code, said):
        if fault == KILL:
            self.assertLess(code, 0)
        elif code:  # A cache that cannot be written need not stop anything.
            self.assertRegex(said, "free space")
            self.assertNotIn("Unexpected", said)

    def outcome(self, then):
        if then:
            self.mem(*then)
        self.mem("check")
        self.assertEqual(list(self.home.rglob("*.mem-tmp")), [])
        [status] = self.records("status")
        runs = [(run["kind"], run["status"]) for run in self.records("log") if run["kind"] not in ("forget", "sync")]
        return self.notes(), status["queue"], runs

    def notes(self):
        files = sorted(pair for pair in super().notes().items() if not pair[0].startswith(".git/"))
        return "".join(f"== {path}\n{data.decode()}" for path, data in files)

    def test_refresh(self):
        self.with_news_and_hand_edits()
        self.at_every_write("refresh", "--backend", "rules", then=("merge", "--backend", "rules"))

    def test_refresh_with_a_model(self):
        self.model()
        self.with_news_and_hand_edits()
        self.at_every_write("refresh", "--backend", "local", then=("merge", "--backend", "local"))

    def test_merge(self):
        self.with_news_and_hand_edits()
        self.mem("refresh", "--backend", "rules")
        self.at_every_write("merge", "--backend", "rules")

    def test_merge_with_a_model(self):
        self.model()
        self.with_news_and_hand_edits()
        self.mem("refresh", "--backend", "local")
        self.at_every_write("merge", "--backend", "local")

    def test_merge_into_a_staged_run(self):
        self.configure(merge={"autoPromote": False})
        self.with_news_and_hand_edits()
        self.mem("refresh", "--backend", "rules")
        self.at_every_write("merge", "--backend", "rules", then=("adopt",))

    def test_adopt(self):
        self.with_news_and_hand_edits()
        self.mem("backfill", "--backend", "rules")
        self.edit(self.note_holding("Zed"), "- The local editor is Zed", "- The local editor is Vim")
        self.at_every_write("adopt")

    def test_forget(self):
        self.model()
        self.with_news_and_hand_edits()
        self.mem("cycle", "--backend", "local")
        self.at_every_write("forget", "--match", CANARY, "--yes", finished="Nothing in the home holds", erased=CANARY)

    def test_undo(self):
        self.with_news_and_hand_edits()
        [report] = self.records("cycle", "--backend", "rules")
        self.at_every_write("undo", report["run"]["id"], finished="was undone already")

    @unittest.skipUnless(GIT, "git is not installed")
    def test_sync(self):
        remote, other = self.root / "remote.git", ("--home", self.folder("other-memory"))
        self.env.update(PATH=os.path.dirname(GIT), GIT_CONFIG_NOSYSTEM="1")
        subprocess.run([GIT, "init", "--quiet", "--bare", remote], env=self.env, check=True)
        shutil.copy(self.home / "config.json", other[1])
        self.mem("sync", "--remote", remote)
        self.mem(*other, "sync", "--remote", remote)
        self.mem(*other, "forget", "--match", CANARY, "--yes")
        self.mem(*other, "remember", "The cache is Valkey.")
        self.mem(*other, "sync")
        self.with_news_and_hand_edits()
        self.mem("cycle", "--backend", "rules")
        self.places.append(remote)
        self.at_every_write("sync")
