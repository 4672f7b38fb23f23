"""A bug that one claim, session or fact trips stops nothing else."""

import importlib
from unittest import mock

from support.sandbox import InProcess

BAD, GOOD, ELSEWHERE = "Never touch the zorblat table.", "Always run the linter first.", "Never deploy on Fridays."


def tripping(target):
    """The function fails when the word is anywhere in what it is given."""
    module, name = target.rsplit(".", 1)
    real = getattr(importlib.import_module(module), name)

    def faulty(*args, **options):
        if "zorblat" in repr(args):
            raise IndexError("zorblat")
        return real(*args, **options)

    return mock.patch(target, faulty)


class Bugs(InProcess):
    def setUp(self):
        super().setUp()
        self.mem("capture")
        self.transcript("bad").user(BAD)
        self.transcript("good").user(GOOD)
        self.transcript("other", self.folder("work/other")).user(ELSEWHERE)

    def despite_the_bug(self, *args, code=0):
        with mock.patch("engine.store.bugs._trace"):
            done = self._run_mem(list(args), "", self.project, self.env)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def assert_set_aside(self, kind, target, backend):
        with tripping(target):
            self.assertIn(f"Set aside {kind}", self.despite_the_bug("cycle", "--backend", backend).stderr)
            self.mem("cycle", "--backend", backend)  # It says nothing more.
        self.assertEqual(self.texts(), [GOOD, ELSEWHERE])
        [status] = self.records("status")
        self.assertEqual([entry["kind"] for entry in status["set_aside"]], [kind])
        self.assertNotIn("zorblat", str(status))
        self.assertEqual((status["queue"], status["trouble"]), ({"files": 0, "sessions": 0, "atoms": 0}, None))
        self.assertIn("IndexError in ", self.despite_the_bug("status").stdout)
        self.mem("cycle", "--backend", backend, "--retry")
        self.assertEqual((self.texts(), self.records("status")[0]["set_aside"]), ([GOOD, ELSEWHERE, BAD], []))
        self.mem("check")

    def test_in_the_rules(self):
        self.assert_set_aside("session", "engine.compile.refresh.extract.claims_in", "rules")

    def test_in_merging_by_rules(self):
        self.assert_set_aside("claim", "engine.compile.merge.by_rules.addition", "rules")

    def test_in_applying(self):
        self.assert_set_aside("claim", "engine.store.apply.operations.text_hash", "rules")

    def test_in_a_line_that_a_model_read(self):
        self.model()
        self.assert_set_aside("session", "engine.compile.refresh.receipts.terms", "local")

    def test_in_checking_a_models_claim(self):
        self.model()
        self.assert_set_aside("session", "engine.compile.refresh.receipts.literals", "local")

    def test_in_briefing_a_model(self):
        self.model()
        self.assert_set_aside("claim", "engine.compile.merge.briefing.claim_entry", "local")

    def test_in_applying_a_models_answer(self):
        self.model()
        self.assert_set_aside("claim", "engine.store.apply.operations.text_hash", "local")

    def test_in_reading_a_history_file(self):
        with tripping("engine.compile.refresh.ingest.place_session"):
            self.assertIn("bad.jsonl", self.despite_the_bug("cycle", "--backend", "rules").stderr)
        self.assertEqual(self.texts(), [GOOD, ELSEWHERE])
        self.assertIn("IndexError", self.records("status")[0]["unreadable"][0]["error"])
        self.mem("cycle", "--backend", "rules")
        self.assertIn(BAD, self.texts())

    def test_in_parsing_a_note(self):
        (self.folder("memory/knowledge/user") / "mine.md").write_text("# Mine\n\n- Keep the zorblat.\n")
        with tripping("core.notes.snapshot.parse_note"):
            self.despite_the_bug("cycle", "--backend", "rules")
            self.assertIn("mine.md", str(self.records("status")[0]["unreadable"]))
            self.assertIn(ELSEWHERE, self.despite_the_bug("export").stdout)
        self.assertIn("Keep the zorblat.", self.texts())

    def test_in_one_fact_of_a_session_start(self):
        with tripping("engine.recall.cards.building.routine_score"):
            self.despite_the_bug("cycle", "--backend", "rules")
            self.assertRegex(self.mem("inject").stdout, f"(?s)A bug kept 1 fact.*{GOOD}")
        self.assertEqual([entry["kind"] for entry in self.records("status")[0]["set_aside"]], ["fact"])
        self.assertIn(BAD, self.mem("inject").stdout)
        self.assertEqual(self.records("status")[0]["set_aside"], [])

    def test_an_upgrade_tries_again(self):
        with tripping("engine.compile.merge.by_rules.addition"):
            self.despite_the_bug("cycle", "--backend", "rules")
        with mock.patch("core.set_aside._program", return_value="later"):
            self.mem("cycle", "--backend", "rules")
        self.assertIn(BAD, self.texts())

    def test_a_recompile_loses_no_fact_to_it(self):
        self.mem("cycle", "--backend", "rules")
        for target, code in (("refresh.extract.claims_in", 1), ("merge.by_rules.addition", 0)):
            with tripping(f"engine.compile.{target}"):
                self.despite_the_bug("recompile", "--backend", "rules", "--adopt", code=code)
            self.assertEqual(self.texts(), [GOOD, ELSEWHERE, BAD])

    def test_check_names_the_fact_and_checks_the_rest(self):
        self.mem("cycle", "--backend", "rules")
        (self.knowledge / "index.md").unlink()
        with tripping("engine.upkeep.check.invented"):
            first, second = self.despite_the_bug("check", code=1).stdout.splitlines()
        self.assertIn("could not be checked", first)
        self.assertIn("index.md is missing", second)
