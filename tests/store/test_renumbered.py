"""A tool that numbers footnotes changes no fact."""

import re
import shutil

from support.asking import Asking

PORT = "The staging database listens on port 5432."


class Renumbered(Asking):
    def setUp(self):
        super().setUp()
        self.said("The dev server runs on port 3000.")
        self.said("The dev server runs on port 4100.", "2026-01-11")
        for day in range(12, 17):
            self.said(PORT, f"2026-01-{day}")
        self.note, self.before = self.note_holding(PORT), self.facts(None)
        self.assertEqual(len(self.texts("superseded")), 1)

    def renumber(self, drop_uncited=False):
        text = self.note.read_text()
        if drop_uncited:
            text = re.sub(rf"(?m)^\[\^{self.id_of('3000')}\]:.*\n", "", text)
        for number, label in enumerate(dict.fromkeys(re.findall(r"\[\^\w{8}\]", text)), 1):
            text = text.replace(label, f"[^{number}]")
        self.note.write_text(text)

    def test_the_facts_keep_their_ids_speakers_and_history_and_an_edit_still_counts(self):
        original = self.note.read_text()
        for drop_uncited in (False, True):
            self.note.write_text(original)
            self.renumber(drop_uncited)
            self.mem("merge", "--backend", "rules")
            self.assertEqual(self.facts(None), self.before)
        fact_id = self.id_of("4100")
        self.edit(self.note, "- The dev server runs", "- Vite runs")
        self.mem("merge", "--backend", "rules")
        self.assertIn(f"- Vite runs on port 4100. [^{fact_id}]", self.note.read_text())
        self.assertEqual((len(self.fact(PORT)["receipts"]), self.fact(PORT)["by"]), (5, "rules"))

    def test_where_the_ids_are_not_known_the_note_is_left_alone(self):
        self.renumber()
        shutil.rmtree(self.home / "state")
        text = self.note.read_text()
        self.assertIn("renumbered", self.mem("merge", "--backend", "rules").stderr)
        self.assertEqual((self.note.read_text(), self.facts()), (text, []))
