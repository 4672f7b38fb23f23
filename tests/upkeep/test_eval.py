import json
import shutil

from support import REPO
from support.model import add_all, atom
from support.sandbox import InProcess

GOLD = [
    {"id": "port", "kind": "fact", "question": "Which port does the dev server use?", "expect": [["port"], ["6543"]]},
    {"id": "lint", "kind": "rule", "question": "What do I run before a commit?", "expect": [["ruff"]]},
    {"id": "absent", "kind": "fact", "fact": "The queue is Kafka.", "question": "Which queue?", "expect": [["kafka"]]},
    {"id": "status", "junk": [["tests pass"]]},
]
GOLD[0]["stale"] = [["5432"]]


class Eval(InProcess):
    def setUp(self):
        super().setUp()
        self.transcript("january").user("The dev server runs on port 5432. Always run ruff before you commit.")
        self.transcript("march").on("2026-03-01").user("The dev server runs on port 6543.").assistant("All tests pass.")
        self.gold = self.home / "eval/gold.jsonl"

    def with_gold(self, items=GOLD):
        shutil.copytree(self.user_home / ".claude/projects", self.home / "eval/fixtures")
        self.gold.write_text("".join(json.dumps(item) + "\n" for item in items))

    def test_scores_count_what_came_back_and_the_live_notes_are_untouched(self):
        self.with_gold()
        [result] = self.records("eval", "--backend", "rules")
        expected = {"recall": [2, 3], "stale": [0, 1], "junk": [0, 1], "inject": [2, 3], "instructions": [1, 1]}
        self.assertEqual(result["counts"], {**expected, "lookup": [2, 3]})
        self.assertEqual(result["lookup_by"], "keyword ranking")
        self.assertEqual({(miss["id"], miss["stage"]) for miss in result["misses"]}, {("absent", "extract")})
        self.assertEqual((self.notes(), (self.home / "state/evidence").exists()), ({}, False))

    def test_stale_values_junk_and_discards_are_laid_at_the_stage_that_caused_them(self):
        def merge(asked):
            answer = add_all(asked)
            next(op for op in answer["operations"] if op["atom"] == asked.label("ruff"))["op"] = "discard"
            return answer

        self.with_gold()
        self.model(extract=lambda asked: {"atoms": [atom([n], text) for n, _, text in asked.lines]}, merge=merge)
        [result] = self.records("eval", "recall", "--backend", "local")
        found = {(miss["measure"], miss["id"]): miss["stage"] for miss in result["misses"]}
        self.assertEqual(result["counts"], {"recall": [1, 3], "stale": [1, 1], "junk": [1, 1]})
        self.assertEqual((found["recall", "lint"], found["stale", "port"]), ("merge", "merge"))

    def test_a_model_picks_the_note_before_it_sees_any_fact(self):
        def lookup(asked):
            if "<index>" in asked.text:
                self.assertNotIn("6543", asked.text)
                path = asked.text.split("](")[1].split(")")[0]
                return {"answers": [{"question": label, "note": path} for label in ("Q1", "Q3")]}
            return {"answers": [{"question": "Q1", "answer": "The dev server runs on port 6543."}]}

        self.with_gold()
        self.model(lookup=lookup)
        [result] = self.records("eval", "lookup", "--backend", "local")
        self.assertEqual(result["counts"]["lookup"], [1, 3])
        self.assertIn(("lint", "index"), {(miss["id"], miss["stage"]) for miss in result["misses"]})

    def test_each_run_is_recorded_and_compared_with_the_last_of_its_kind(self):
        self.with_gold()
        model = self.model()
        self.mem("eval", "recall", "--backend", "rules")
        [first] = self.records("eval", "recall", "--backend", "local")
        calls = len(model.asked)
        [second] = self.records("eval", "recall", "--backend", "local")
        history = [json.loads(line) for line in (self.home / "eval/history.jsonl").read_text().splitlines()]
        self.assertEqual((first["change"], second["change"]["counts"]["recall"]), (None, 0))
        self.assertEqual(
            [(run["backend"], run["calls"]) for run in history], [("rules", 0), ("local", calls), ("local", 0)]
        )

    def test_fail_under_takes_a_fraction_or_a_percentage(self):
        self.with_gold()
        for floor, code in (("0.6", 0), ("60", 0), ("0.7", 1), ("70", 1)):
            self.mem("eval", "--backend", "rules", "--fail-under", floor, code=code)

    def test_a_failed_model_gives_no_score(self):
        self.with_gold()
        self.model(extract=lambda asked: "Sorry, I cannot help with that.")
        self.assertIn("no score", self.mem("eval", "--backend", "local", code=1).stderr)
        self.assertFalse((self.home / "eval/history.jsonl").exists())

    def test_malformed_gold_lines_are_named_by_number(self):
        self.with_gold([GOLD[0], {"id": "flat", "expect": ["port"]}])
        self.gold.write_text(self.gold.read_text() + "\n{broken\n", encoding="utf-16")
        error = self.mem("eval", "--backend", "rules", code=1).stderr
        self.assertIn('line 2: "expect" must be a list of lists', error)
        self.assertIn("line 4: not valid JSON", error)

    def test_init_freezes_redacted_sessions_that_outlive_the_transcripts(self):
        self.transcript().user("The staging password is hunter2hunter2, by the way.")
        self.mem("eval", "init")
        shutil.rmtree(self.user_home / ".claude")
        [result] = self.records("eval", "--backend", "rules")
        self.assertEqual((result["counts"]["recall"], result["sessions"]), ([2, 2], 3))
        self.assertEqual(self.files_holding("hunter2"), [])
        self.assertIn("exists already", self.mem("eval", "init", code=1).stderr)


class RecordedRun(InProcess):
    """A Claude model's answers for the bundled history. docs/quality.md says how to record them again."""

    def test_replay_gives_the_notes_that_the_gold_set_expects(self):
        shutil.copytree(REPO / "examples/history", self.home / "eval/fixtures")
        shutil.copy(REPO / "examples/gold.jsonl", self.home / "eval")
        self.configure(backends={"stub": {"answers": str(REPO / "tests/fixtures/recorded-answers.jsonl")}})
        [result] = self.records("eval", "--backend", "stub")
        self.assertEqual(result["misses"], [])
        self.assertEqual(result["counts"]["recall"], [12, 12])
