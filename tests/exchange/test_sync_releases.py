"""One machine still runs release 0.1.0, whose real code is taken from this repository's history."""

import json
import os
import subprocess
import sys
import tarfile
import unittest
from dataclasses import replace

from core.notes import marks
from core.notes.parse import parse_note
from support import REPO
from support.machines import GIT, Machine, Machines

RELEASE = "5ab1546"
RULE = "Always run the linter before a commit."
PORT = "The staging database listens on port 5432."
CACHE = "The cache server runs on port 6380."
QUEUE = "The queue broker listens on port 5673."
MARKS = {
    marks.GUARD: "once:command:git push --force",
    marks.NEAR: "abcd2345",
    marks.PART_OF: "bcde2345",
    marks.CORRECTS: "cdef2345",
    marks.ASKS: "user",
    marks.WORDS: "style,checks",
}


class OldMachine(Machine):
    def mem(self, *args, code=0):
        command = [sys.executable, self.test.root / "release/mem.py", *args]
        done = subprocess.run(command, cwd=self.project, env=self.env, input="", capture_output=True, text=True)
        self.test.assertEqual(done.returncode, code, f"{args}: {done.stdout}{done.stderr}")
        return done


def believed(machine):
    def receipts(fact):
        return sorted(json.dumps([r["role"], r["at"], r["session"], r["quote"]]) for r in fact["receipts"])

    return {fact["id"]: (fact["text"], fact["status"], receipts(fact)) for fact in machine.facts(None)}


@unittest.skipUnless(os.environ.get("MEM_SYNC_RELEASES"), "it starts many processes: set MEM_SYNC_RELEASES=1")
class TwoReleases(Machines):
    def setUp(self):
        super().setUp()
        archive = self.root / "release.tar"
        if subprocess.run([GIT, "archive", "-o", archive, RELEASE], cwd=REPO, capture_output=True).returncode:
            self.skipTest("this checkout lacks the history that holds the release")
        with tarfile.open(archive) as files:
            files.extractall(self.root / "release")
        self.new, self.old = Machine(self, "new"), OldMachine(self, "old")
        self.new.learn(RULE, PORT, CACHE)
        for day in range(11, 17):
            self.new.learn(RULE, on=f"2026-01-{day}")
        self.exchange(self.new, self.old)

    def exchange(self, first, second):
        """Until neither has anything to push."""
        for machine in (first, second, first, second):
            machine.sync()
        tip = self.git(self.remote, "rev-parse", "main")
        for machine in (first, second):
            machine.sync()
            machine.mem("check")
        self.assertEqual(self.git(self.remote, "rev-parse", "main"), tip)

    def assert_agreed(self, *texts):
        self.assertEqual(believed(self.old), believed(self.new))
        self.assertEqual(self.new.texts(), sorted(texts))

    def test_receipts_and_marks_outlast_changes_to_one_fact_on_both(self):
        path, rule = self.new.note(RULE), self.new.fact(RULE)["id"]
        extra = " ".join(f"{key}={value.replace(' ', '%20').replace('--', '-%2D')}" for key, value in MARKS.items())
        self.new.replace(path, "kind=rule ", f"kind=rule {extra} ")
        self.new.replace(path, "kind=fact ", "kind=fact package=packages/api ")
        self.exchange(self.new, self.old)
        self.old.learn(RULE, QUEUE, on="2026-02-01")
        self.new.learn(RULE, "The mail relay listens on port 2525.", on="2026-02-02")
        self.exchange(self.new, self.old)
        self.assert_agreed(RULE, PORT, CACHE, QUEUE, "The mail relay listens on port 2525.")
        self.assertEqual(len(self.old.fact(RULE)["receipts"]), 9)
        text = path.read_text()
        self.assertEqual((text.count(f'"{RULE}"'), text.count("mem-revision"), "sources: [" in text), (3, 1, True))
        self.assertIn(" package=packages/api ", text)
        self.assertLessEqual(MARKS.items(), dict(parse_note("user/x.md", text, "").facts[rule].extra).items())

    def test_what_either_forgets_is_gone_from_both(self):
        self.old.mem("forget", self.old.fact(RULE)["id"], "--yes")
        self.new.mem("forget", "--match", "6380", "--yes")
        self.exchange(self.old, self.new)
        self.assert_agreed(PORT)
        for machine in (self.old, self.new):
            self.assertEqual(machine.files_holding("linter") + machine.files_holding("port 6380"), [])

    def test_a_deletion_that_is_taken_back_and_a_retired_fact_hold_on_both(self):
        self.new.edit(self.new.fact(RULE), None)
        self.exchange(self.new, self.old)
        self.new.mem("undo")
        path = self.new.note(CACHE)
        note = parse_note("user/x.md", path.read_text(), "")
        fact = note.facts[self.new.fact(CACHE)["id"]]
        note.put(replace(fact, superseded_by=marks.RETIRED, superseded_on="2026-03-01"))
        path.write_text(note.render(note.revision))
        self.old.learn(QUEUE)
        self.exchange(self.new, self.old)
        self.assert_agreed(RULE, PORT, QUEUE)
        self.assertEqual((self.old.texts("superseded"), len(self.old.fact(RULE)["receipts"])), ([CACHE], 7))

    def test_edits_that_only_the_new_release_understands_stand(self):
        path = self.new.note(PORT)
        self.new.replace(path, f"- {PORT}", f"- ~~{PORT}~~")
        self.new.replace(
            path, "\n\n[^", "\n\n- Never do these:\n  - Deploy on a Friday.\n\n<!--\n- Use tabs.\n-->\n\n[^"
        )
        wanted = self.new.texts()
        self.assertIn("Never do these: Deploy on a Friday.", wanted)
        self.exchange(self.new, self.old)
        self.old.learn(QUEUE)
        self.exchange(self.old, self.new)
        self.assertEqual(set(self.new.texts()) - {"Never do these:"}, {*wanted, QUEUE})  # To 0.1.0 that is a fact.
        self.assertNotRegex(self.new.mem("inject").stdout, r"(?m)tabs|5432|these:(?! Deploy)")

    def test_an_editor_that_was_open_meanwhile_deletes_nothing_that_the_old_release_added(self):
        path = self.new.note(PORT)
        opened = path.read_text()
        self.old.learn(QUEUE)
        self.exchange(self.old, self.new)
        path.write_text(opened.replace("- The cache server", "- Our cache server"))
        self.exchange(self.new, self.old)
        self.assert_agreed(RULE, PORT, CACHE.replace("The", "Our"), QUEUE)
