from datetime import date, timedelta
from unittest import mock

from core.notes import lineage
from support.asking import Asking

BINARY = "Disk sizes use binary units, and any suffix is accepted."
DECIMAL, NO_K = "Disk sizes use decimal units.", "The K suffix on a disk size is rejected."


class Scripted(Asking):
    def setUp(self):
        super().setUp()
        self.plan, self.day = {}, 0
        self.model(merge=lambda asked: {"operations": [self.operation(asked, label) for label in asked.claims]})

    def operation(self, asked, label):
        op, target, text = self.plan.get(asked.labels[label], ("add", "", ""))
        return {"atom": label, "op": op, "target": target and asked.label(target), "text": text, "topic": "setup"}

    def say(self, text, op="add", target="", wording=""):
        self.day += 1
        self.plan[text] = op, target, wording
        return self.transcript().on(f"2026-01-{self.day:02}").user(text)

    def compiled(self, *said):
        chat = self.say(*said)
        self.backfill(backend="local")
        return chat

    def two_against_one(self):
        self.say(BINARY)
        self.say(DECIMAL, "contradict", "binary")
        self.compiled(NO_K, "contradict", "binary")


class Bystanders(Scripted):
    def test_two_facts_against_one_both_stay(self):
        self.two_against_one()
        self.assertEqual((self.texts(), self.texts("superseded")), ([DECIMAL, NO_K], [BINARY]))

    def test_a_third_value_still_replaces_the_second(self):
        self.say("The API listens on port 1111.")
        self.say("The API listens on port 2222.", "contradict", "1111")
        self.compiled("The API listens on port 3333.", "contradict", "1111")
        self.assertEqual(self.texts(), ["The API listens on port 3333."])

    def test_a_rewind_restores_every_fact_that_its_claim_had_retired(self):
        self.say(DECIMAL)
        self.compiled(NO_K)
        both = "Disk sizes are plain byte counts with no suffix."
        operations = lambda asked: [  # noqa: E731
            {"atom": "A1", "op": "contradict", "target": asked.label(words), "topic": "setup"}
            for words in ("decimal", "K suffix")
        ]
        self.model(merge=lambda asked: {"operations": operations(asked)})
        chat = self.transcript().on("2026-02-01").assistant("Hello.")
        fork_point = chat.last
        chat.user(both)
        self.backfill(backend="local")
        self.assertEqual(self.texts(), [both])
        chat.last = fork_point
        chat.user("Never mind.")
        self.backfill()
        self.assertEqual(self.texts(), [DECIMAL, NO_K])

    def test_an_upgrade_restores_them_once_and_can_be_undone(self):
        def as_released(knowledge, *ids_and_how):
            *ids, how = ids_and_how
            lineage.contest(knowledge, *(lineage.successor(knowledge, name).id for name in ids), how)

        with mock.patch("engine.store.apply.operations.contest", as_released):
            self.two_against_one()
        self.assertEqual(self.texts(), [NO_K])
        next(self.home.rglob("upgrades.json")).unlink()
        self.mem("cycle", "--backend", "rules")
        self.assertEqual((self.texts(), self.texts("superseded")), ([DECIMAL, NO_K], [BINARY]))
        self.mem("undo")
        self.mem("cycle", "--backend", "rules")
        self.assertEqual(self.texts(), [NO_K])


class Parts(Scripted):
    OLD = "Never deploy on Fridays, and tag each release with `ship.sh`."
    NEW = "Releases are tagged by CI."

    def test_the_rest_stays_with_its_receipt_until_the_whole_is_said_again(self):
        self.compiled(self.OLD)
        self.compiled(self.NEW, "contradict", "Fridays", "Never deploy on Fridays.")
        self.assertEqual(self.texts(), ["Never deploy on Fridays.", self.NEW])
        self.assertEqual(self.facts()[0]["note"], self.fact("ship.sh")["note"])
        self.assertIn(self.OLD, [fact["receipts"][0]["quote"] for fact in self.facts()])
        self.compiled(self.OLD)
        self.assertEqual(self.texts(), [self.OLD])

    def test_a_rest_that_turns_the_sense_round_is_dropped(self):
        self.compiled(self.OLD)
        self.compiled(self.NEW, "contradict", "Fridays", "Deploy on Fridays.")
        self.assertEqual(self.texts(), [self.NEW])

    def test_a_refinement_drops_names_that_the_claim_outdates(self):
        self.compiled("The build runs `make.sh` and `pack.sh`, and writes to the dist folder.")
        joined = "The build runs `build.py`, and writes to the dist folder."
        self.compiled("The build scripts were replaced by `build.py`.", "refine", "make.sh", joined)
        self.assertEqual((self.texts(), len(self.facts("superseded"))), ([joined], 1))

    def test_a_refused_refinement_leaves_no_twin_if_one_wording_holds_the_other(self):
        fuller = "The cache is flushed nightly by cron."
        self.compiled("The cache is flushed nightly.")
        self.compiled(fuller, "refine", "flushed nightly.", "The cache is flushed at 03:00 by cron.")
        self.compiled("Cron flushes the cache.", "refine", "by cron", "Cron flushes the cache at 04:00.")
        self.assertEqual(self.texts(None), [fuller])


class WithNoModel(Asking):
    def current_after(self, pairs):
        for number, pair in enumerate(pairs):
            for day, text in enumerate(pair, 1):
                self.transcript(cwd=self.folder(f"work/app{number}")).on(f"2026-03-0{day}").user(text)
        self.backfill()
        return self.texts()

    def test_what_can_hold_together_stays(self):
        pairs = [
            ("Always run bin/format.sh before a push.", "Always run bin/audit.sh before a push."),
            ("The API listens on port 80.", "The API also listens on port 443."),
            ("We support Python 3.11.", "We support Python 3.12."),
            ("The timeout is 30 in services/mail.", "The timeout is 90 in services/sms."),
            ("The cache is Redis.", "The cache runs in Docker."),
            ("We use Node 14.", "We use Postgres 16 now, not 14."),
        ]
        found = " ".join(self.current_after(pairs))
        self.assertEqual([first for first, _ in pairs if first not in found], [])
        self.assertEqual(self.facts("superseded"), [])

    def test_what_cannot_is_replaced_and_the_rest_stays(self):
        pairs = [
            ("Always run black before pytest.", "Always run pytest before black."),
            ("The limit is 30 in services/mail.", "The limit is 90 in services/mail."),
            ("The queue listens on port 81.", "Also, the queue listens on port 82."),
            ("We use Kafka 2, Nginx 7 and Vault 9.", "We use Nginx 8 now, not 7."),
        ]
        self.assertIn("We use Kafka 2 and Vault 9.", self.current_after(pairs))
        self.assertEqual(self.texts("superseded"), sorted(first for first, _ in pairs))

    def test_a_wrong_clock_loses_to_the_present_and_disputes_the_past(self):
        self.said("The API listens on port 6000.", "2020-03-01")
        self.said("The API listens on port 7000.", "2099-03-01")
        self.assertEqual(len(self.facts("disputed")), 2)
        yesterday = date.today() - timedelta(days=1)
        self.said("The API listens on port 8000.", yesterday.isoformat())
        self.assertEqual(self.texts(), ["The API listens on port 8000."])
        self.assertEqual(self.fact("7000")["superseded_on"], yesterday.isoformat())

    def test_saying_one_side_again_settles_a_dispute_between_two_of_the_users_statements(self):
        self.said("The API listens on port 6000.")
        self.transcript().user("The API listens on port 7000.", timestamp=None)
        self.backfill()
        self.said("The API listens on port 7000.", "2026-02-01")
        self.assertEqual((self.texts(), self.facts("disputed")), (["The API listens on port 7000."], []))
