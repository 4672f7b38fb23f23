"""A note shows three receipts of a fact, and nothing that can be done with the others is lost."""

import re
import shutil

from support.asking import Asking
from support.model import atom

RULE = "Always run the linter before you commit."
TIMES = 8


def the_rule(asked):
    """However it was worded."""
    return {"atoms": [atom([n], RULE, "rule") for n, _, text in asked.lines if "linter" in text]}


class SaidOften(Asking):
    def setUp(self):
        super().setUp()
        self.model(extract=the_rule)
        self.say(*range(1, TIMES + 1))
        self.note = self.note_holding(RULE)
        self.all = self.quotes()
        self.assertEqual(len(self.all), TIMES)

    def say(self, *days):
        for day in days:
            session = self.transcript(f"day-{day}").on(f"2026-01-{day:02}")
            words = f"Always run the linter before you commit, as in build b{day}x."
            session.user(words) if day in (3, 5, 20) else session.user("Go on.").assistant(words)
        self.backfill(backend="local")

    def quotes(self):
        [fact] = [fact for fact in self.facts() if "linter" in fact["text"]]
        return [receipt["quote"] for receipt in fact["receipts"]]

    def files(self):
        return list(self.knowledge.glob(".receipts/*"))

    def write(self):
        self.mem("merge", "--backend", "rules")
        self.mem("check")

    def test_the_note_shows_the_first_quote_and_the_users_own_and_commands_show_all(self):
        text = self.note.read_text()
        self.assertEqual(sorted(re.findall(r"build (b\d+x)", text)), ["b1x", "b3x", "b5x"])
        self.assertLess(text[: text.index(f"- {RULE}")].count("\n"), 16)
        self.mem("view", "--out", self.root / "view.html")
        shutil.rmtree(self.home / "state")
        self.assertEqual(self.quotes(), self.all)
        for shown in (self.mem("why", self.id_of("linter")).stdout, (self.root / "view.html").read_text("utf-8")):
            self.assertEqual([quote for quote in self.all if quote not in shown], [])

    def test_undo_takes_back_a_receipt_and_brings_back_a_deleted_fact_whole(self):
        self.say(20)
        self.assertEqual((len(self.quotes()), len(self.files())), (TIMES + 1, 1))
        self.mem("undo")
        self.assertEqual(self.quotes(), self.all)
        self.delete_line(self.note, f"- {RULE}")
        self.write()
        self.assertEqual(self.files(), [])
        self.mem("undo")
        self.assertEqual(self.quotes(), self.all)

    def test_forget_erases_the_quotes_that_the_note_does_not_show(self):
        [file] = self.files()
        shutil.copy(file, file.with_name(f"{file.name[:9]}aaaaaaaa.txt"))  # As a crash or a sync tool leaves one.
        self.mem("forget", "--session", "day-2", "--yes")
        self.mem("forget", "--match", "b4x", "--yes")
        self.assertEqual((self.files_holding("b2x") + self.files_holding("b4x"), self.quotes()[-1]), ([], self.all[-1]))
        self.mem("forget", self.id_of("linter"), "--yes")
        self.assertEqual((self.files(), self.files_holding("as in build")), ([], []))

    def test_edits_win_and_the_receipts_follow_the_bullet(self):
        self.delete_line(self.note, "b3x")
        self.edit(self.note, f"- {RULE}", "- Run the linter twice.")
        self.note.write_bytes(self.note.read_bytes().replace(b"\n", b"\r\n").replace(b" more=", b"\r\n    more="))
        moved = self.note.with_name("habits.md")
        moved.write_text("# Habits\n\n" + self.delete_line(self.note, "- Run the linter twice."))
        self.write()
        self.assertEqual(self.quotes(), [*(q for q in self.all if "b3x" not in q), "Run the linter twice."])
        self.assertEqual((moved.read_text().count(" -->"), len(self.files())), (3, 1))

    def test_an_old_version_a_copy_or_the_trash_loses_none(self):
        old = self.note.read_bytes()
        self.say(20)
        wanted = self.quotes()
        self.note.write_bytes(old)
        self.write()
        self.assertEqual(self.quotes(), wanted)
        kept = self.note.read_bytes()
        self.note.unlink()
        self.write()
        self.note.write_bytes(kept)
        self.write()
        self.note.with_name("copy.md").write_bytes(old)
        self.mem("merge", "--backend", "rules")
        self.note.with_name("copy.md").unlink()
        self.write()
        self.assertEqual(self.quotes(), wanted)

    def test_a_lost_or_damaged_file_is_reported_and_written_again(self):
        for harm in (lambda file: file.unlink(), lambda file: file.write_text(file.read_text()[:-30])):
            harm(*self.files())
            self.assertIn("missing or damaged", self.mem("check", code=1).stdout)
            self.write()
            self.assertEqual(self.quotes(), self.all)

    def test_a_file_that_arrives_after_its_note_is_still_joined_to_it(self):
        shutil.rmtree(self.home / "state")
        shutil.rmtree(self.user_home / ".claude")
        (self.knowledge / ".receipts").rename(self.root / "late")
        self.say(20)
        (self.root / "late").rename(self.knowledge / ".receipts")
        self.assertEqual(self.quotes()[:-1], self.all)

    def test_a_kill_at_any_write_loses_none(self):
        shutil.copytree(self.home, self.root / "before")
        for write in range(1, 100):
            was_killed = self.killed_at(write, "move", self.id_of("linter"), "habits")
            self.assertEqual(self.quotes(), self.all)
            if not was_killed:
                break
            shutil.rmtree(self.home)
            shutil.copytree(self.root / "before", self.home)
        self.assertGreater(write, 4)
