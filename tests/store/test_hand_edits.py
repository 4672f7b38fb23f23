import shutil
import unittest

from core import clock
from support.model import add_all
from support.sandbox import InProcess

PORT = "The dev server runs on port 8421."
EDITOR = "The local editor is Helix."
SHELL = "The dev shell is Fish."


class WithANote(InProcess):
    def setUp(self):
        super().setUp()
        self.chat = self.transcript().user(PORT).user(EDITOR).user(SHELL)
        self.backfill()
        self.note = self.note_holding(PORT)

    def learn(self, text="The local build uses Bazel.", date="2026-02-01"):
        self.transcript().on(date).user(text)
        self.backfill()

    def recompile(self, backend="rules"):
        self.mem("recompile", "--backend", backend, "--adopt")
        self.mem("check")

    def text(self):
        return self.note.read_bytes().decode()


class Edits(WithANote):
    def test_keys_paragraphs_line_ends_and_a_correction_all_survive_a_merge(self):
        self.edit(self.note, "title:", "tags:\n  - mine # a comment\ntitle:")
        self.edit(self.note, f"- {PORT}", f"See PR #762 and [[Other note]].\n\n- {PORT}")
        self.edit(self.note, "Helix", "Zed")
        self.note.write_bytes(b"\xef\xbb\xbf" + self.note.read_bytes().replace(b"\n", b"\r\n"))
        self.learn()
        text = self.text()
        for kept in ("tags:\r\n  - mine # a comment\r\n", "See PR #762 and [[Other note]].\r\n", "is Zed.", "Bazel"):
            self.assertIn(kept, text)
        self.assertEqual((text[0], text.count("---\r\n"), text.count("\n")), ("\ufeff", 2, text.count("\r\n")))
        self.mem("check")

    def test_a_correction_survives_recompiling_with_rules_or_a_model(self):
        self.model()
        self.edit(self.note, "port 8421", "port 9000")
        for backend in ("rules", "local"):
            self.recompile(backend)
            self.assertEqual(self.texts(None), sorted([PORT.replace("8421", "9000"), EDITOR, SHELL]))

    def test_a_correction_beats_older_history_and_the_rules_can_only_dispute_it(self):
        self.edit(self.note, "port 8421", "port 9000")
        self.learn("The dev server runs on port 7000.")
        self.assertIn("The dev server runs on port 9000.", self.texts())
        self.learn("The dev server runs on port 6000.", clock.now()[:19])
        self.assertEqual(self.texts("disputed"), [f"The dev server runs on port {port}." for port in (6000, 9000)])

    def test_an_added_bullet_is_the_users_fact_and_a_link_or_a_task_is_not(self):
        self.edit(self.note, "- The dev s", "- Never *ever* deploy on Fridays.\n- [[Link]]\n- [ ] Call Bo\n- The dev s")
        self.mem("merge")
        self.recompile()
        [fact] = [fact for fact in self.facts() if fact["by"] == "edit"]
        self.assertEqual((fact["kind"], fact["receipts"][0]["role"]), ("rule", "user"))
        self.assertIn(f"- Never *ever* deploy on Fridays. [^{fact['id']}]\n- [[Link]]\n- [ ] Call Bo\n", self.text())

    def test_recompiling_keeps_the_order_headings_and_asides_that_the_user_chose(self):
        line = self.delete_line(self.note, f"- {PORT}")
        self.edit(self.note, "\n[^", f"\n## Mine\n{line}  An aside.\n\nA last word.\n\n[^")
        self.mem("merge")
        before = self.text().partition("\n[^")[0]
        self.recompile()
        self.assertEqual(self.text().partition("\n[^")[0], before)

    def test_a_note_that_the_user_named_takes_new_facts_of_its_topic(self):
        named = self.note.rename(self.note.with_name("Dev Environment.md"))
        self.learn()
        self.assertEqual(self.note_holding("Bazel"), named)

    def test_an_edit_made_while_the_model_is_merging_is_kept(self):
        def merge(asked):
            self.edit(self.note, "Helix", "Zed")
            self.delete_line(self.note, f"- {SHELL}")
            return add_all(asked)

        self.model(merge=merge)
        self.backfill(backend="local")
        self.assertEqual(self.texts(None), sorted([PORT, "The local editor is Zed."]))

    def test_notes_from_another_machine_are_not_taken_for_edits(self):
        notes, facts = self.notes(), self.facts()
        shutil.rmtree(self.home / "state")
        self.mem("merge")
        self.recompile()
        self.assertEqual((self.notes(), self.facts()), (notes, facts))

    def test_a_note_that_cannot_be_parsed_is_named_and_left_alone(self):
        good = self.note.read_bytes()
        self.note.write_bytes(b"<<<<<<< HEAD\n" + good)
        self.learn()
        self.assertEqual(self.note.read_bytes(), b"<<<<<<< HEAD\n" + good)
        self.assertIn(self.note.name, self.mem("check", code=1).stdout)
        self.note.write_bytes(good)
        self.recompile()
        self.assertEqual(len(self.facts()), 4)

    def test_a_damaged_unfiled_note_does_not_stop_the_merge(self):
        (self.note.parent / "_unfiled.md").write_text("---\nnever closed\n")
        self.learn("The production region is Frankfurt.")
        self.assertIn("The production region is Frankfurt.", self.texts())


class Moves(WithANote):
    def test_a_moved_bullet_keeps_its_receipt_and_its_new_place(self):
        self.model()
        before = next(fact for fact in self.facts() if fact["text"] == EDITOR)
        (self.knowledge / "user").mkdir()
        (self.knowledge / "user/tools.md").write_text("# Tools\n\n" + self.delete_line(self.note, f"- {EDITOR}"))
        for backend in ("rules", "local"):
            self.recompile(backend)
            [after] = [fact for fact in self.facts() if fact["text"] == EDITOR]
            self.assertEqual((after["note"], after["receipts"]), ("knowledge/user/tools.md", before["receipts"]))

    def test_a_renamed_note_keeps_its_name(self):
        renamed = self.note.rename(self.note.with_name("mine.md"))
        self.recompile()
        self.assertEqual(self.note_holding(PORT), renamed)

    def test_a_folder_of_notes_can_be_a_link_and_a_broken_link_deletes_nothing(self):
        vault = self.note.parent.rename(self.root / "vault")
        try:
            self.note.parent.symlink_to(vault, target_is_directory=True)
        except OSError as error:
            raise unittest.SkipTest("this account cannot make links") from error
        self.learn()
        self.assertEqual(len(self.facts()), 4)
        vault.rename(self.root / "unmounted")
        self.assertIn("link", self.mem("merge", code=1).stderr)
        self.assertFalse((self.knowledge / ".tombstones").exists())


class Deletions(WithANote):
    def test_a_deleted_bullet_stays_deleted_however_it_is_worded_later(self):
        claim = {"kind": "fact", "scope": "project", "claim": "Helix is the local editor in use."}
        self.model(extract=lambda asked: {"atoms": [{**claim, "lines": [asked.line("Helix")]}]})
        self.delete_line(self.note, f"- {EDITOR}")
        for backend in ("rules", "local"):
            self.recompile(backend)
            self.assertNotIn(b"Helix", b"".join(self.notes().values()))

    def test_a_deleted_note_stays_deleted_and_its_tombstones_hold_no_text(self):
        self.note.unlink()
        self.recompile()
        self.assertEqual(self.facts(None), [])
        self.assertEqual(len(list((self.knowledge / ".tombstones").iterdir())), 3)
        self.assertNotIn(b"8421", b"".join(self.notes().values()))

    def test_only_saying_it_again_afterwards_brings_a_deleted_fact_back(self):
        self.delete_line(self.note, f"- {EDITOR}")
        self.learn(EDITOR, "2025-01-01")
        self.assertNotIn(EDITOR, self.texts())
        self.learn(EDITOR, "2099-01-01")
        self.assertIn(EDITOR, self.texts())

    def test_deleting_a_new_value_does_not_bring_the_old_one_back(self):
        self.learn("The dev server runs on port 9530.")
        self.delete_line(self.note, "- The dev server runs on port 9530.")
        self.recompile()
        self.assertEqual((self.texts(), self.texts("superseded")), (sorted([EDITOR, SHELL]), [PORT]))

    def test_a_missing_folder_is_an_error_and_recompile_rebuilds_it(self):
        notes = self.notes()
        shutil.rmtree(self.knowledge)
        self.assertIn("recompile", self.mem("merge", code=1).stderr)
        self.assertFalse(self.knowledge.exists())
        self.recompile()
        self.assertEqual(self.notes(), notes)
