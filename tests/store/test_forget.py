import json
import os
import shutil

from support.asking import Asking
from support.model import atom
from support.sandbox import holds

CANARY = "zx9-Quokka-4471"
SECRET = f"The staging door code is {CANARY}."
OTHER = "The dev server runs on port 8421."


class Forgetting(Asking):
    def history(self, secret=SECRET, echo=f"Noted: {CANARY} opens it."):
        self.first = self.transcript("first").user(f"{secret} {OTHER}").assistant(f"{echo} I will start the server.")
        self.first.raw(json.dumps({"type": "ai-title", "aiTitle": secret, "sessionId": "first"}) + "\n")
        self.transcript("second").on("2026-02-01").user("Always run the linter.").assistant(f"Will do. {echo}")

    def compile_with_a_model(self):
        def extract(asked):
            found = [atom([n], text.replace("The", "Our")) for n, speaker, text in asked.lines if speaker == "user"]
            return {"atoms": found}

        self.model(extract=extract)
        self.backfill(backend="local")
        self.transcript("third").on("2026-03-01").user("The cache lives in Redis.")
        self.backfill(backend="local")
        self.mem("search", "door")
        for name, text in {
            "state/logs/cycle.log": f"failed on {SECRET}\nanother line\n",
            "state/tasks/extract-abc.md": f"1 {SECRET}\n",
            "eval/gold.jsonl": json.dumps({"id": "a", "expect": [[CANARY.lower()]]})
            + '\n{"id": "b", "junk": [["x"]]}\n',
            "eval/fixtures/first.jsonl": self.first.path.read_text(),
        }.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)

    def assert_gone(self, *texts):
        for text in texts or ("quokka", "4471", "door code"):
            files = [p for p in self.home.rglob("*") if p.is_file()]
            self.assertEqual([str(p) for p in files if holds(p.read_bytes().lower() + bytes(p).lower(), text)], [])
        self.mem("check")

    def assert_stays_gone(self, *texts, backend="rules"):
        self.assert_gone(*texts)
        shutil.rmtree(self.home / "state/cache")
        self.backfill(backend=backend)
        self.mem("recompile", "--backend", backend, "--adopt", "--yes")
        self.mem("search", "door")
        self.assert_gone(*texts)

    def test_a_forgotten_fact_is_in_no_file_even_after_a_rebuild(self):
        self.history()
        self.compile_with_a_model()
        self.assertGreater(len(self.files_holding(CANARY)), 10)
        said = self.mem("forget", self.id_of("door"), "--yes")
        self.assertIn("transcript", said.stderr)
        self.assert_stays_gone(backend="local")
        self.assertIn("Our dev server runs on port 8421.", self.texts())
        self.assertIn("I will start the server.", self.records("search", "start server", "--only", "turns")[0]["text"])
        self.assertIn('"b"', (self.home / "eval/gold.jsonl").read_text())
        self.assertIn("another line", (self.home / "state/logs/cycle.log").read_text())

    def test_it_holds_when_the_evidence_is_lost_and_the_transcript_is_read_again(self):
        self.history()
        self.backfill()
        self.mem("forget", self.id_of("door"), "--yes")
        shutil.rmtree(self.home / "state")
        self.backfill()
        self.assert_gone()

    def test_an_ordinary_word_is_erased_where_the_assistant_repeats_it(self):
        self.history("The office wifi is called quokkaberry.", "Got it, quokkaberry.")
        self.backfill()
        self.mem("forget", self.id_of("wifi"), "--yes")
        self.assert_stays_gone("quokkaberry")

    def test_a_value_that_another_fact_holds_is_kept_and_named(self):
        self.transcript().user("The proxy listens on port 7001. Never expose 7001 to the internet.")
        self.backfill()
        said = self.mem("forget", self.id_of("proxy"), "--yes")
        self.assertIn("7001", said.stderr)
        [fact] = self.facts()
        self.assertEqual(fact["receipts"][0]["quote"], "Never expose 7001 to the internet.")

    def test_matching_text_goes_in_any_case_from_prose_and_rewound_turns_too(self):
        self.history()
        rewound = self.transcript("rewound").user("Hello there.").assistant("Hello.")
        fork = rewound.last
        rewound.user(f"is it {CANARY.upper()}?").assistant("Yes.")
        self.backfill()
        rewound.last = fork
        rewound.user("Something else entirely.")
        self.compile_with_a_model()
        note = self.home / self.facts()[0]["note"]
        note.write_text(note.read_text().replace("\n\n[^", f"\n\nMy own remark on {CANARY}, to keep.\n\n[^", 1))
        self.mem("forget", "--match", CANARY.lower(), "--yes")
        self.assertIn("My own remark on █", note.read_text())
        self.assert_stays_gone("quokka", backend="local")

    def test_a_note_that_a_model_named_after_the_text_is_renamed(self):
        self.configure(merge={"newNoteThreshold": 1})
        self.model(
            route=lambda asked: {"topics": [{"topic": "quokka setup", "atoms": asked.claims}]},
            merge=lambda asked: {
                "operations": [{"atom": a, "op": "add", "topic": "quokka setup"} for a in asked.claims]
            },
        )
        self.transcript().user(f"The client is called Quokka. {OTHER}")
        self.backfill(backend="local")
        self.mem("forget", "--match", "quokka", "--yes")
        self.assert_gone("quokka")
        self.assertEqual([(fact["text"], fact["note"][-9:]) for fact in self.facts()], [(OTHER, "/setup.md")])

    def test_a_session_goes_with_the_facts_that_rest_only_on_it(self):
        self.history(echo="Noted.")
        self.transcript("again").on("2026-01-20").user(OTHER)
        self.compile_with_a_model()
        self.mem("forget", "--session", "first", "--yes")
        self.assert_stays_gone(backend="local")
        [fact] = [fact for fact in self.facts() if "8421" in fact["text"]]
        self.assertEqual([receipt["session"] for receipt in fact["receipts"]], ["claude-code:again"])

    def test_forgetting_the_new_value_does_not_revive_the_old_one(self):
        self.transcript().user(OTHER).on("2026-03-01").user("The dev server runs on port 9530.")
        self.backfill()
        self.mem("forget", self.id_of("9530"), "--yes")
        self.assertEqual((self.texts(), self.texts("superseded")), ([], [OTHER]))
        self.assert_gone("9530")

    def test_a_staged_run_loses_the_text_and_can_still_be_adopted(self):
        self.history()
        self.mem("backfill", "--backend", "rules")
        self.mem("forget", "--match", CANARY, "--yes")
        self.mem("adopt")
        self.assertEqual(self.texts(), ["Always run the linter.", OTHER])
        self.assert_gone("quokka")

    def test_tombstones_from_another_machine_are_applied_by_the_next_run(self):
        self.history()
        self.backfill()
        other = self.root / "other"
        shutil.copytree(self.home, other)
        self.mem("forget", self.id_of("door"), "--yes", env={"MEM_HOME": str(other)})
        shutil.rmtree(self.knowledge)
        shutil.copytree(other / "knowledge", self.knowledge)
        self.mem("merge", "--backend", "rules")
        self.assert_gone()

    def test_a_kill_at_any_write_is_finished_or_changes_nothing(self):
        self.history()
        self.compile_with_a_model()
        fact, texts, whole = self.id_of("door"), self.texts(), self.root / "whole"
        shutil.copytree(self.home, whole)
        for write in range(1, 200, 1 if os.environ.get("MEM_FAULTS") else 5):
            shutil.rmtree(self.home)
            shutil.copytree(whole, self.home)
            if not self.killed_at(write, "forget", fact, "--yes"):
                break
            began = (self.home / "state/forgetting.json").exists()
            done = not began and (self.knowledge / f".tombstones/{fact}.json").exists()  # Killed while publishing.
            self.mem(*(("adopt",) if done or (began and write % 2) else ("forget", fact, "--yes")))
            self.assert_gone()
            self.assertEqual(self.texts(), [text for text in texts if "door" not in text])
        self.assertTrue(10 < write < 195)

    def test_nothing_is_erased_without_consent_or_for_an_unknown_name(self):
        self.history()
        self.backfill()
        fact, notes = self.id_of("door"), self.notes()
        self.assertIn(SECRET, self.mem("forget", fact, code=2).stderr)
        self.assertIn(SECRET, self.mem("forget", fact, "--dry-run").stdout)
        self.assertIn(fact, self.mem("forget", fact[:-1] + "0", "--yes", code=1).stderr)
        self.mem("forget", "--session", "nowhere", "--yes", code=1)
        self.mem("forget", "--match", "never said", "--yes", code=1)
        self.mem("forget", "--match", " e", "--yes", code=2)
        self.assertEqual(self.notes(), notes)
