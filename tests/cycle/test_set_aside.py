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
