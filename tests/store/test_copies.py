"""What people and sync tools do to the files in knowledge/ neither loses a fact nor brings one back."""

import json
import os
import shutil
from unittest import mock

from core.hook_events import START, Call
from engine.recall.hooks.start import started
from support.sandbox import InProcess

PORT, RULE, NEWER = "The API listens on port 7000.", "Never edit generated files.", "The queue is Redis."
COPY_NAMES = ("ops (conflicted copy 2026-03-04).md", "ops.sync-conflict-20260304-101500-ABCDEFG.md", "Copy of ops.md")


class WithOps(InProcess):
    def setUp(self):
        super().setUp()
        self.remember(PORT, RULE)
        self.note = self.note_holding(PORT)

    def remember(self, *texts, cwd=None):
        for text in texts:
            self.mem("remember", "--note", "ops", text, cwd=cwd)

    def merge(self):
        return self.mem("merge", "--backend", "rules").stderr

    def id_of(self, text):
        return next(fact["id"] for fact in self.facts() if fact["text"] == text)

    def start(self, cwd=None):
        """What the hook prints: the prebuilt text, if it holds that to be current."""
        request = str(self.home), "MEM_HOME", Call("claude-code", START, str(cwd or self.project))
        with mock.patch.dict(os.environ, self.env, clear=True):
            return started(*request)

    def found(self, text, cwd=None):
        hits = self.records("search", text, "--only", "facts", "--cwd", cwd or self.project, code=None)
        return [hit["text"] for hit in hits if hit["status"] == "current"].count(text)

    def assert_given(self, *texts, absent=()):
        """Once each by every reader, both before and after a command that writes."""
        for _ in range(2):
            start = self.start()
            for text in (*texts, *absent):
                counts = (start.count(text), self.found(text), self.texts().count(text))
                self.assertEqual(counts, (int(text in texts),) * 3, text)
            self.merge()
        self.mem("check")


class Copies(WithOps):
    def test_a_copy_changes_nothing_and_neither_does_deleting_it(self):
        before = self.notes()
        for name in COPY_NAMES:
            copy = self.note.with_name(name)
            shutil.copy(self.note, copy)
            self.assert_given(PORT, RULE)
            self.assertEqual(copy.read_bytes(), self.note.read_bytes())
            copy.unlink()
            self.assert_given(PORT, RULE)
            self.assertEqual(self.notes(), before)

    def test_a_copy_takes_over_when_the_original_goes_and_revives_no_old_value(self):
        shutil.copy(self.note, self.note.with_name("ops copy.md"))
        self.remember("The API listens on port 7100.")
        self.note.unlink()
        self.merge()
        self.assert_given("The API listens on port 7100.", RULE, absent=[PORT])

    def test_what_only_a_conflict_copy_holds_outlives_it(self):
        copy = self.note.with_name(COPY_NAMES[0])
        shutil.copy(self.note, copy)
        self.edit(copy, f"- {RULE}", f"- {NEWER}\n- {RULE}")
        self.merge()
        copy.unlink()
        self.assert_given(PORT, RULE, NEWER)

    def test_a_copy_in_another_project_is_not_used_there_until_the_user_says_so(self):
        other = self.folder("work/other")
        self.remember(NEWER, cwd=other)
        copy = self.note_holding(NEWER).with_name("app.md")
        shutil.copy(self.note, copy)
        for _ in range(2):
            self.assertNotIn(PORT, self.start(other))
            self.assertIn("app.md is a copy", self.start(other))
            self.assertEqual(self.found(PORT, other), 0)
            self.assert_given(PORT, RULE)
        self.delete_line(copy, "project:")
        self.merge()
        self.assertIn(PORT, self.start(other))
        self.assertIn(PORT, self.start())

    def test_a_copy_of_the_projects_folder_is_left_alone(self):
        copy = shutil.copytree(self.note.parent, self.note.parent.with_name(f"{self.note.parent.name} copy"))
        self.assert_given(PORT, RULE)
        self.assertEqual((copy / "ops.md").read_bytes(), self.note.read_bytes())
        shutil.rmtree(copy)
        self.assert_given(PORT, RULE)

    def test_a_link_to_a_note_is_that_note(self):
        real = self.note.rename(self.root / "ops.md")
        try:
            self.note.symlink_to(real)
            self.note.with_name("alias.md").symlink_to(real)
        except OSError:
            self.skipTest("this account cannot make links")
        self.remember(NEWER)
        self.assert_given(PORT, RULE, NEWER)


class Moves(WithOps):
    def test_a_renamed_project_folder_is_still_that_projects(self):
        for name in ("my app", "app-prod", "archive/app"):
            target = self.knowledge / "projects" / name
            target.parent.mkdir(exist_ok=True)
            self.start()
            self.note.parent.rename(target)
            self.assert_given(PORT, RULE)
            self.assertTrue(self.note.exists())

    def test_a_note_moved_out_of_its_scope_is_brought_back_with_all_that_was_typed(self):
        self.edit(self.note, f"- {PORT}", f"My own words.\n\n- {PORT}")
        before = self.note.read_bytes()
        (self.knowledge / "README.md").write_text("- Not a note.\n")
        for name in ("ops.md", "archive/ops.md", "projects/ops.md"):
            (self.knowledge / name).parent.mkdir(exist_ok=True)
            self.note.rename(self.knowledge / name)
            self.assertIn(PORT, self.mem("show", "ops").stdout)
            self.assert_given(PORT, RULE, absent=["Not a note."])
            self.assertEqual(self.note.read_bytes(), before)
        self.assertFalse((self.knowledge / ".tombstones").exists())


class OldVersions(WithOps):
    def test_an_old_version_loses_nothing_newer_even_under_another_name(self):
        old = self.note.read_bytes()
        self.remember(NEWER, "The API listens on port 7100.")
        for name in ("ops.md", "restored.md"):
            self.note.unlink()
            self.note.with_name(name).write_bytes(old)
            self.assertIn("older copy", self.merge())
            self.assert_given(NEWER, RULE, "The API listens on port 7100.", absent=[PORT])

    def test_it_brings_back_nothing_that_was_deleted_or_forgotten(self):
        old = self.note.read_bytes()
        self.remember(NEWER)
        self.mem("forget", self.id_of(PORT), "--yes")
        self.delete_line(self.note, f"- {RULE}")
        self.merge()
        for path in (self.note.with_name("ops copy.md"), self.knowledge / "old.md", self.note):
            path.write_bytes(old)
            self.assertNotIn("7000", self.mem("show", path.name).stdout + self.start())
            self.assert_given(absent=[PORT, RULE])
        self.assert_given(NEWER)
        self.assertEqual(self.files_holding("port 7000"), [])

    def test_it_brings_back_no_text_that_was_forgotten_by_name(self):
        self.edit(self.note, f"- {PORT}", f"Ask Zorblax first.\n\n- {PORT}")
        self.merge()
        old = self.note.read_bytes()
        self.mem("forget", "--match", "Zorblax", "--yes")
        for path in (self.note.with_name("ops copy.md"), self.note):
            path.write_bytes(old)
            self.assertNotIn("Zorblax", self.mem("show", path.name).stdout + self.start())
            self.assert_given(PORT, RULE)
            self.assertEqual(self.files_holding("Zorblax"), [])

    def test_a_backup_of_the_whole_folder_brings_back_nothing_that_was_forgotten(self):
        shutil.copytree(self.knowledge, self.root / "backup")
        self.mem("forget", self.id_of(PORT), "--yes")
        shutil.rmtree(self.knowledge)
        shutil.copytree(self.root / "backup", self.knowledge)
        self.assert_given(RULE, absent=[PORT])
        self.assertEqual(self.files_holding("port 7000"), [])
        self.assertTrue(list(self.knowledge.glob(".tombstones/*")))

    def test_it_brings_back_nothing_that_was_undone(self):
        self.remember(NEWER)
        old = self.note.read_bytes()
        self.mem("undo")
        self.note.write_bytes(old)
        self.merge()
        self.assert_given(PORT, RULE, absent=[NEWER])


class Deletions(WithOps):
    def tombstones(self):
        return len(list(self.knowledge.glob(".tombstones/*")))

    def test_a_note_that_comes_back_from_the_trash_keeps_its_facts(self):
        before = self.note.read_bytes()
        for vanish in (self.note.unlink, lambda: self.note.write_text("")):
            vanish()
            self.merge()
            self.note.parent.mkdir(exist_ok=True)
            self.note.write_bytes(before)
            self.assertIn("is back", self.merge())
            self.assertEqual((self.note.read_bytes(), self.tombstones()), (before, 0))
            self.assert_given(PORT, RULE)

    def test_what_was_said_while_it_was_away_still_wins(self):
        self.transcript().on("2020-01-01").user("The proxy listens on port 81.")
        self.backfill()
        note = self.note_holding("port 81").rename(self.note.with_name("proxy.md"))
        self.merge()
        note.rename(self.root / "away.md")
        self.merge()
        self.remember("The proxy listens on port 82.")
        (self.root / "away.md").rename(note)
        self.merge()
        self.assert_given("The proxy listens on port 82.")
        self.assertIn("The proxy listens on port 81.", self.texts("superseded"))

    def test_the_hidden_files_of_macos_are_no_tombstones(self):
        self.delete_line(self.note, f"- {PORT}")
        self.merge()
        (self.knowledge / ".tombstones/._a.json").write_bytes(b"\0\5\26\7Mac OS X")
        self.assert_given(RULE, absent=[PORT])

    def test_a_deletion_is_a_run_that_can_be_undone_and_redone(self):
        self.edit(self.note, f"- {PORT}", f"My own words.\n\n- {NEWER}\n- {PORT}")
        self.merge()
        before = self.note.read_bytes()
        self.note.unlink()
        self.merge()
        self.assertIn(("delete", {"removed": 3}), [(run["kind"], run["counts"]) for run in self.records("log")])
        undo = self.records("undo")[0]["id"]
        self.assertEqual((self.note.read_bytes(), self.tombstones()), (before, 0))
        self.assert_given(PORT, RULE, NEWER)
        self.mem("undo", undo)
        self.assertEqual((self.texts(), self.tombstones()), ([], 3))

    def delete_many(self):
        self.edit(self.note, f"- {PORT}", "".join(f"- Worker {name} is slow.\n" for name in "ABCD") + f"- {PORT}")
        self.merge()
        before = self.note.read_bytes()
        self.note.unlink()
        self.assertIn("6 of the 6 facts", self.merge())
        self.assertIn("review --accept", self.start())
        self.assertEqual(self.tombstones(), 0)
        return before

    def test_an_unusual_share_waits_and_is_deleted_once_accepted(self):
        before = self.delete_many()
        self.assertIn(PORT, self.mem("review").stdout)
        self.mem("review", "--accept", "all")
        self.assertEqual(self.tombstones(), 6)
        self.note.parent.mkdir(exist_ok=True)
        self.note.write_bytes(before)
        self.assertEqual(self.texts(), [])

    def test_rejecting_it_brings_the_note_back(self):
        before = self.delete_many()
        self.mem("review", "--reject", "all")
        self.assertEqual((self.note.read_bytes(), self.tombstones()), (before, 0))

    def test_so_does_putting_the_file_back(self):
        before = self.delete_many()
        self.note.write_bytes(before)
        self.assert_given(PORT, RULE)
        self.assertEqual(self.records("review"), [])
        self.assertNotIn("review", self.start())


class Broken(WithOps):
    DAMAGE = (
        (f"- {RULE}", f"<<<<<<< HEAD\n- Use tabs.\n=======\n- Use spaces.\n>>>>>>> other\n- {RULE}"),
        ("]: user, ", "]: user "),
        ("\n---\n", "\n"),
        ("---\n", ""),
        ("---\n", "---\n  - stray\n"),
        ("---\n", "A line above.\n---\n"),
        ("# Ops", "# Ops\0\0"),
    )

    def test_its_sound_facts_are_given_with_a_warning_and_it_is_never_changed(self):
        good = self.note.read_bytes()
        for old, new in self.DAMAGE:
            with self.subTest(new):
                self.note.write_bytes(good)
                self.edit(self.note, old, new)
                broken = self.note.read_bytes()
                self.merge()
                start = json.loads(self.start())
                self.assertIn("ops.md", start["systemMessage"])
                for text in (PORT, RULE):
                    self.assertIn(text, start["hookSpecificOutput"]["additionalContext"])
                    self.assertIn(text, self.mem("show", "ops").stdout)
                self.assertEqual((self.texts(), self.found(RULE)), (sorted([PORT, RULE]), 1))
                self.assertEqual(self.note.read_bytes(), broken)
        self.assertFalse((self.knowledge / ".tombstones").exists())

    def test_a_fact_that_the_two_sides_disagree_on_is_not_given(self):
        line = self.delete_line(self.note, f"- {PORT}")
        self.edit(self.note, "- Never", f"<<<<<<< a\n{line}=======\n{line.replace('7000', '9')}>>>>>>> b\n- Never")
        self.assertEqual(self.texts(), [RULE])

    def test_renaming_it_deletes_nothing(self):
        good, renamed = self.note.read_bytes(), self.note.with_name("mine.md")
        self.note.unlink()
        renamed.write_bytes(b"<<<<<<< HEAD\n" + good)
        self.merge()
        renamed.write_bytes(good)
        self.assert_given(PORT, RULE)
