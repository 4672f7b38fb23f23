import json

from support.sandbox import Sandbox


class Backfill(Sandbox):
    def test_history_on_this_machine_becomes_notes_with_no_model_and_no_terminal(self):
        self.transcript("s1").user("The staging server listens on port 8443.")
        self.mem("backfill", "--adopt")
        [fact] = self.facts()
        receipt = {"role": "user", "at": "2026-01-10T09:00:10Z", "session": "claude-code:s1", "quote": fact["text"]}
        self.assertEqual(fact["text"], "The staging server listens on port 8443.")
        self.assertLessEqual(receipt.items(), fact["receipts"][0].items())
        self.assertTrue((self.home / fact["note"]).is_file())
        self.mem("check")

    def test_no_history_says_where_it_looked_and_points_to_the_demo(self):
        said = self.mem("backfill", "--adopt").stdout
        self.assertIn(str(self.user_home / ".claude" / "projects"), said)
        self.assertIn("demo", said)
        self.assertEqual(len(said.splitlines()), 3)

    def test_a_second_run_changes_no_note_and_makes_no_call(self):
        model = self.model()
        self.transcript().user("The staging server listens on port 8443.")
        self.backfill(backend="local")
        notes, calls = self.notes(), len(model.asked)
        self.backfill(backend="local")
        self.assertEqual((self.notes(), len(model.asked)), (notes, calls))

    def test_without_adopt_the_run_waits_until_it_is_adopted(self):
        self.transcript().user("The staging server listens on port 8443.")
        self.mem("backfill", "--backend", "rules")
        self.assertEqual(self.facts(), [])
        self.mem("adopt")
        self.assertEqual(self.texts(), ["The staging server listens on port 8443."])

    def test_dry_run_estimates_and_stores_nothing(self):
        model = self.model()
        self.transcript().user("The staging server listens on port 8443.")
        estimate = json.loads(self.mem("backfill", "--dry-run", "--json").stdout)
        self.assertEqual((estimate["sessions"], estimate["turns"]), (1, 1))
        self.assertGreater(min(estimate["calls"], estimate["tokens"]), 0)
        self.assertEqual((model.asked, [path.name for path in self.home.iterdir()]), ([], ["config.json"]))
