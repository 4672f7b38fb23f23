from support.model import add_all, atom, every_user_line
from support.sandbox import InProcess

FACTS = ["The cache is Redis.", "The queue is Kafka.", "The proxy is Caddy."]


def filed_under(topic, section=lambda text: ""):
    def merge(asked):
        labels = asked.labels
        return {
            "operations": [
                {"atom": a, "op": "add", "topic": topic, "section": section(labels[a])} for a in asked.claims
            ]
        }

    return merge


def reworded(asked):
    return {
        "atoms": [{**found, "claim": f"For this app: {found['claim']}"} for found in every_user_line(asked)["atoms"]]
    }


class Merging(InProcess):
    def tell(self, *texts, date="2026-01-10"):
        chat = self.transcript().on(date)
        for text in texts:
            chat.user(text)
        return chat

    def note_names(self):
        return sorted(path.name for path in self.knowledge.glob("projects/*/*.md"))


class Filing(Merging):
    def test_a_topic_earns_its_note_with_the_third_fact(self):
        self.model()
        self.tell(*FACTS[:2])
        self.backfill(backend="local")
        self.assertEqual(self.note_names(), ["_unfiled.md"])
        self.assertIn("Kafka", self.mem("inject").stdout)
        self.tell(FACTS[2])
        self.backfill(backend="local")
        self.assertEqual((self.note_names(), self.texts()), (["setup.md"], sorted(FACTS)))
        self.assertFalse((self.knowledge / ".tombstones").exists())

    def test_claims_from_one_sentence_are_not_independent(self):
        self.model(extract=lambda asked: {"atoms": [atom([1], text) for text in FACTS]})
        self.tell("The cache is Redis, the queue is Kafka and the proxy is Caddy.")
        self.backfill(backend="local")
        self.assertEqual((self.note_names(), len(self.facts())), (["_unfiled.md"], 3))

    def test_a_long_note_is_split_by_section_and_recompiling_changes_no_file(self):
        self.model(merge=filed_under("setup", lambda text: "Workers" if "Worker" in text else "Hosts"))
        self.tell(*(f"{noun} w{n} is in rack r{n}." for n in range(25) for noun in ("Worker", "Host")))
        self.backfill(backend="local")
        notes = self.notes()
        self.assertEqual((len(self.note_names()), len(self.facts())), (2, 50))
        self.mem("recompile", "--backend", "local", "--adopt")
        self.assertEqual(self.notes(), notes)

    def test_a_long_note_with_no_sections_is_split_by_age(self):
        self.model()
        self.tell(*(f"Worker w{n} is in rack r{n}." for n in range(90)))
        self.backfill(backend="local")
        self.assertEqual((self.note_names(), len(self.facts())), (["setup-2.md", "setup-3.md", "setup.md"], 90))

    def test_a_name_that_the_model_chose_stays_inside_the_store_and_the_project_is_untouched(self):
        (self.project / ".git").mkdir()
        self.model(merge=filed_under("../../../../work/app/x"))
        self.mem("capture")
        chat = self.tell(*FACTS)
        raw = chat.path.read_bytes()
        self.mem("cycle", "--yes")
        self.assertEqual(self.note_names(), ["work-app-x.md"])
        self.assertEqual((list(self.project.rglob("*")), chat.path.read_bytes()), ([self.project / ".git"], raw))

    def test_titles_in_other_scripts_get_files_of_their_own(self):
        self.configure(merge={"newNoteThreshold": 1})
        for topic, text in zip(("用户身份", "悬空"), FACTS, strict=False):
            self.model(merge=filed_under(topic))
            self.tell(text)
            self.backfill(backend="local")
        self.assertEqual(self.note_names(), ["悬空.md", "用户身份.md"])


class Proposals(Merging):
    def test_an_empty_reply_and_then_half_a_reply_lose_nothing(self):
        model = self.model(merge=lambda asked: "")
        self.tell(*FACTS)
        self.backfill(backend="local", code=1)
        model.script["merge"] = lambda asked: {"operations": add_all(asked)["operations"][:1]}
        self.assertEqual(self.records("merge", "--backend", "local")[0]["pending"], 2)
        model.script["merge"] = add_all
        self.mem("merge", "--backend", "local")
        self.assertEqual(self.texts(), sorted(FACTS))

    def second_opinion(self, said, **operation):
        model = self.model()
        self.tell("The cache is Redis 7.")
        self.backfill(backend="local")
        model.script["merge"] = lambda asked: {"operations": [{"atom": "A1", "target": "F1", **operation}]}
        self.tell(said, date="2026-02-01")
        self.backfill(backend="local")

    def test_a_duplicate_adds_a_receipt_and_moves_the_time(self):
        self.second_opinion("We cache things in Redis.", op="confirm")
        self.assertEqual([(len(f["receipts"]), f["at"][:10]) for f in self.facts()], [(2, "2026-02-01")])

    def test_another_number_is_no_duplicate(self):
        self.second_opinion("The cache is Redis 8.", op="confirm")
        self.assertEqual(len(self.facts()), 2)

    def test_a_refinement_joins_two_facts(self):
        self.second_opinion("The cache runs in Docker.", op="refine", text="The cache is Redis 7, and runs in Docker.")
        self.assertEqual(self.texts(), ["The cache is Redis 7, and runs in Docker."])

    def test_a_refinement_with_a_new_value_replaces_the_fact(self):
        self.second_opinion("The cache is at 8 now.", op="refine", text="The cache is Redis 8.")
        self.assertEqual(
            (self.texts(), self.texts("superseded")), (["The cache is Redis 8."], ["The cache is Redis 7."])
        )
        self.mem("check")

    def test_a_refinement_that_only_drops_a_value_is_refused(self):
        self.second_opinion("The cache runs in Docker.", op="refine", text="The cache is Redis, and runs in Docker.")
        self.assertEqual(self.texts(), ["The cache is Redis 7.", "The cache runs in Docker."])

    def test_a_refinement_that_invents_a_value_is_refused(self):
        self.second_opinion(
            "The cache runs in Docker.", op="refine", text="The cache is Redis 7 and runs in Docker 29."
        )
        self.assertEqual(self.texts(), ["The cache is Redis 7.", "The cache runs in Docker."])


class Staging(Merging):
    def test_without_auto_promote_runs_wait_with_a_preview_and_none_is_staged_twice(self):
        self.configure(merge={"autoPromote": False})
        self.mem("capture")
        for date, port in (("2026-01-01", 1111), ("2026-02-01", 2222)):
            self.tell(f"The db is on port {port}.", date=date)
            self.mem("cycle", "--backend", "rules")
        self.assertIn("adopt", self.mem("cycle", "--backend", "rules").stdout)
        self.assertEqual((self.facts(), self.records("status")[0]["staged_runs"]), ([], [1, 2]))
        self.assertTrue(any("notes" in path and path.endswith(".md") for path in self.files_holding("2222")))
        self.mem("adopt")
        self.assertEqual((self.texts(), len(self.facts("superseded"))), (["The db is on port 2222."], 1))
        self.assertIn("not staged", self.mem("adopt", 7, code=1).stderr)

    def test_adopting_one_backfill_leaves_another_history_staged(self):
        first, second = self.tell(FACTS[0]), self.tell(FACTS[1])
        self.mem("backfill", first.path, "--backend", "rules")
        self.backfill(second.path)
        self.assertEqual(self.texts(), [FACTS[1]])
        self.backfill(first.path)
        self.assertEqual(self.texts(), FACTS[:2])

    def test_a_staged_recompile_changes_nothing_until_adopted_and_is_then_not_read_again(self):
        model = self.model(extract=reworded)
        self.tell(*FACTS)
        self.backfill()
        notes = self.notes()
        self.mem("recompile", "--backend", "local")
        self.mem("merge", "--backend", "local")
        self.assertEqual(self.notes(), notes)
        self.mem("adopt")
        self.tell("The region is Oslo.")
        model.asked.clear()
        self.backfill(backend="local")
        self.assertEqual([fact["by"] for fact in self.facts(None)], ["model"] * 4)
        self.assertNotIn("Kafka", model.sent("extract"))
        self.mem("check")

    def test_a_staged_backfill_meets_what_was_learned_while_it_waited(self):
        self.mem("backfill", self.tell("The db is on port 1111.").path, "--backend", "rules")
        self.backfill(self.tell("The db is on port 2222.", date="2026-02-01").path)
        self.mem("adopt")
        self.mem("merge", "--backend", "rules")
        self.assertEqual(self.texts(), ["The db is on port 2222."])

    def test_older_history_that_arrives_while_a_recompile_waits_stays_in_the_past(self):
        self.tell("The db is on port 2222.", date="2026-02-01")
        self.backfill()
        self.mem("recompile", "--backend", "rules")
        self.tell("The db is on port 1111.")
        self.backfill()
        self.mem("adopt")
        self.assertEqual(self.texts(), ["The db is on port 2222."])

    def test_a_recompile_after_one_that_was_undone_loses_nothing(self):
        self.tell(*FACTS)
        self.backfill()
        [report] = self.records("recompile", "--backend", "rules", "--adopt")
        self.mem("undo", report["run"]["id"])
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.texts(), sorted(FACTS))

    def test_what_is_learned_between_staging_a_recompile_and_adopting_it_still_wins(self):
        self.model(extract=reworded)
        self.tell("The db is on port 1111.")
        self.backfill()
        self.mem("recompile", "--backend", "local")
        self.tell("The db is on port 2222.", date="2026-02-01")
        self.backfill()
        self.mem("adopt")
        self.assertEqual(self.texts(), ["The db is on port 2222."])


class RulesGiveWay(Merging):
    def setUp(self):
        super().setUp()
        self.scripted = self.model(extract=reworded)
        self.tell(*FACTS)
        self.backfill()

    def test_facts_of_the_rules_are_replaced_once_a_model_has_read_their_turns(self):
        self.backfill(backend="local")
        self.assertEqual(self.texts(None), sorted(f"For this app: {text}" for text in FACTS))
        self.assertFalse((self.knowledge / ".tombstones").exists())

    def test_they_stay_while_their_replacements_are_staged(self):
        self.mem("backfill", "--backend", "local")
        self.backfill(self.tell("The region is Oslo.").path)
        self.assertLessEqual(set(FACTS), set(self.texts()))

    def test_they_stay_while_their_replacements_cannot_be_merged(self):
        self.scripted.script["merge"] = lambda asked: "no"
        self.backfill(backend="local", code=1)
        for _ in range(4):
            self.mem("merge", "--backend", "local", code=None)
            self.assertEqual(self.texts(), sorted(FACTS))

    def test_the_rules_never_replace_a_models_facts(self):
        self.backfill(backend="local")
        notes = self.notes()
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.notes(), notes)
