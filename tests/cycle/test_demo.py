from support.sandbox import Sandbox


class Demo(Sandbox):
    def test_it_shows_a_note_a_conflict_a_receipt_and_the_injection_and_leaves_nothing_behind(self):
        scratch = self.folder("tmp")
        shown = self.mem("demo", env={"TMPDIR": str(scratch)}).stdout
        for part in ("conflicts:", "\nwas  ", "\nnow  ", "claude-code:", "memory-agent:begin"):
            self.assertIn(part, shown)
        self.assertEqual([path.name for folder in (scratch, self.home) for path in folder.iterdir()], ["config.json"])

    def test_its_history_has_two_projects_and_a_changed_value(self):
        facts = self.records("demo")
        self.assertEqual(len({fact["project"] for fact in facts} - {None}), 2)
        self.assertIn("superseded", {fact["status"] for fact in facts})
