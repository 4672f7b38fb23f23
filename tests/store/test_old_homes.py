"""Every release opens the homes that earlier ones wrote. Add one for each release, and never change an old one.

Each is examples/history compiled by the rules, and then a hand edit, a deleted bullet, a forget, a dispute that a
scripted model raised, and a staged run. `export.jsonl` is what that release exported from it.
"""

import json
import shutil

from support import REPO
from support.sandbox import InProcess

HOMES = sorted(path for path in (REPO / "tests/fixtures/homes").iterdir() if path.is_dir())


def as_far_as(wanted, found):
    """`found` without the keys that a later release has added."""
    if isinstance(wanted, dict):
        return {key: as_far_as(value, found[key]) for key, value in wanted.items()}
    if isinstance(wanted, list):
        return [as_far_as(*pair) for pair in zip(wanted, found, strict=True)]
    return found


class OldHomes(InProcess):
    def each(self):
        self.assertTrue(HOMES)
        for fixture in HOMES:
            shutil.rmtree(self.home)
            shutil.copytree(fixture, self.home)
            self.configure()
            yield fixture

    def test_it_reads_as_it_did_and_a_merge_changes_no_fact(self):
        for fixture in self.each():
            exported = [json.loads(line) for line in (fixture / "export.jsonl").read_text("utf-8").splitlines()]
            for command in (["status"], ["merge", "--backend", "rules"]):
                self.mem(*command)
                self.assertEqual(as_far_as(exported, self.facts(None)), exported)
                self.assertEqual(self.records("check")[0]["elsewhere"], 0)
            self.assertIn("8300", self.records("search", "dev server port", "--all")[0]["text"])
            self.assertRegex(self.mem("inject", "--cwd", "/home/demo/orchard").stdout, r"8025.*disputed")

    def test_its_staged_run_can_be_adopted_and_undone(self):
        for _ in self.each():
            before = self.texts()
            self.mem("adopt")
            self.assertIn("The preview server runs on port 4321.", self.texts("superseded"))
            self.mem("undo")
            self.assertEqual(self.texts(), before)
            self.mem("check")

    def test_its_edit_deletion_and_forget_outlast_reading_the_history_again(self):
        for _ in self.each():
            self.backfill(REPO / "examples/history")
            self.mem("recompile", "--backend", "rules", "--adopt")
            self.assertIn("The dev shell needs Python 3.13.", self.texts())
            self.assertNotRegex(" ".join(self.texts()), r"3\.12|RSS")
            self.assertEqual((len(self.texts("disputed")), self.files_holding("British English")), (2, []))
            self.mem("check")
