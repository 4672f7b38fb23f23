import itertools
import shutil

from support.model import atom
from support.sandbox import InProcess


def port(number):
    return f"The staging db is on port {number}."


class ByTime(InProcess):
    def said(self, date, text):
        return self.transcript().on(date).user(text).path

    def history(self):
        facts = {fact["id"]: fact for fact in self.facts(None)}
        return sorted(
            (fact["text"], fact["superseded_on"], fact["superseded_by"] and facts[fact["superseded_by"]]["text"])
            for fact in facts.values()
        )

    def in_every_order(self, files, expected):
        for order in itertools.permutations(files):
            with self.subTest([files.index(path) for path in order]):
                for path in order:
                    self.backfill(path)
                self.assertEqual(self.history(), expected)
            shutil.rmtree(self.knowledge)
            shutil.rmtree(self.home / "state")

    def test_the_old_value_appears_only_as_dated_history(self):
        self.said("2026-01-05", port(5432))
        self.said("2026-03-05", port(6543))
        self.backfill()
        self.assertEqual(self.history(), [(port(5432), "2026-03-05", port(6543)), (port(6543), None, None)])
        body = self.note_holding("6543").read_text("utf-8").split("---\n")[2].partition("\n[^")[0]
        for text in (
            body,
            self.mem("inject").stdout,
            self.records("search", "staging db port", "--only", "facts")[0]["text"],
        ):
            self.assertIn("6543", text)
            self.assertNotIn("5432", text)
        self.assertNotIn(b"5432", self.notes()["index.md"])

    def test_three_values_give_one_history_in_every_order(self):
        files = [self.said(f"2026-0{month}-05", port(month * 1111)) for month in (1, 2, 3)]
        expected = [(port(1111), "2026-02-05", port(2222)), (port(2222), "2026-03-05", port(3333))]
        self.in_every_order(files, [*expected, (port(3333), None, None)])

    def test_a_return_to_an_old_value_wins_in_every_order(self):
        files = [self.said(f"2026-0{month}-05", port(number)) for month, number in ((1, 1111), (2, 2222), (3, 1111))]
        self.in_every_order(files, [(port(1111), None, None), (port(2222), "2026-03-05", port(1111))])

    def test_a_change_is_dated_by_its_first_mention_in_every_order(self):
        files = [self.said(f"2026-0{month}-05", port(number)) for month, number in ((1, 1111), (2, 2222), (3, 2222))]
        self.in_every_order(files, [(port(1111), "2026-02-05", port(2222)), (port(2222), None, None)])

    def test_facts_that_only_look_alike_all_stay(self):
        said = ["The staging db is on 5432.", "The staging db is backed up nightly.", "The prod db is on 6432."]
        for day, text in enumerate(said, 1):
            self.said(f"2026-01-0{day}", text)
        self.backfill()
        self.assertEqual(self.texts(), sorted(said))

    def test_a_long_prompt_that_is_sent_again_does_not_renew_its_facts(self):
        boilerplate = f"Our service is Tern. {port(1111)} Have a look around."
        self.said("2026-01-05", boilerplate)
        self.said("2026-02-05", port(2222))
        self.said("2026-03-05", boilerplate)
        self.backfill()
        self.assertEqual(self.texts("superseded"), [port(1111)])

    def test_an_undated_claim_supersedes_nothing(self):
        self.said("2026-01-05", port(1111))
        self.transcript().user(port(2222), timestamp=None)
        self.backfill()
        self.assertEqual(self.texts("disputed"), [port(1111), port(2222)])

    def test_an_old_fact_shows_its_date_in_the_injection(self):
        self.said("2025-03-05", port(1111))
        self.backfill()
        self.assertRegex(self.mem("inject").stdout, r"1111.*2025-03")


class BySpeaker(InProcess):
    def contest(self, how, kind="fact"):
        """The user gives a value in January, and the assistant another in February."""

        def extract(asked):
            return {"atoms": [atom([n], text, kind if who == "user" else "fact") for n, who, text in asked.lines]}

        def merge(asked):
            against = next((label for label in asked.labels if label[0] == "F"), "")
            return {"operations": [{"atom": "A1", "op": "contradict", "target": against, "how": how, "topic": "db"}]}

        self.model(extract=extract, merge=merge)
        self.transcript().on("2026-01-05").user(port(1111))
        self.backfill(backend="local")
        self.transcript().on("2026-02-05").assistant(port(2222))
        self.backfill(backend="local")

    def test_an_assistant_overrules_a_fact_by_reporting_a_change(self):
        self.contest("changed")
        self.assertEqual((self.texts(), self.texts("superseded")), ([port(2222)], [port(1111)]))

    def test_an_assistant_that_merely_differs_starts_a_dispute(self):
        self.contest("differs")
        self.assertEqual(self.texts("disputed"), [port(1111), port(2222)])
        self.assertEqual(self.note_holding("1111").read_text("utf-8").count("*(disputed)*"), 2)

    def test_an_assistant_never_overrules_a_rule(self):
        self.contest("changed", "rule")
        self.assertEqual(self.texts("disputed"), [port(1111), port(2222)])

    def test_the_user_ends_a_dispute_by_saying_it_again(self):
        self.contest("unsure")
        self.transcript().on("2026-03-05").user(port(1111))
        self.backfill()
        self.assertEqual((self.texts(), self.texts("superseded")), ([port(1111)], [port(2222)]))

    def test_deleting_one_side_ends_a_dispute(self):
        self.contest("differs")
        self.delete_line(self.note_holding("2222"), f"- {port(2222)}")
        self.mem("merge")
        self.assertEqual(self.texts(), [port(1111)])


class Rewinds(InProcess):
    def test_a_rewind_in_a_later_refresh_takes_back_its_facts_and_restores_what_they_replaced(self):
        self.mem("capture")
        chat = self.transcript().user(port(1111)).assistant("Noted.")
        fork_point = chat.last
        chat.user(port(2222)).assistant("Noted.").user("The cache is Redis.")
        self.mem("cycle", "--backend", "rules")
        self.assertEqual(self.texts(), ["The cache is Redis.", port(2222)])
        chat.last = fork_point
        chat.user("The queue is Kafka.")
        self.mem("cycle", "--backend", "rules")
        self.assertEqual(self.texts(None), ["The queue is Kafka.", port(1111)])
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.texts(), ["The queue is Kafka.", port(1111)])
        self.mem("check")

    def test_a_rewind_holds_when_a_fork_that_has_only_the_replacement_is_read_first(self):
        chat = self.transcript().user("Hello.").assistant("Hello.")
        fork_point = chat.last
        chat.user(port(1111))
        chat.last = fork_point
        chat.user("The cache is Redis.")
        fork, lines = self.transcript(), chat.path.read_text().splitlines(keepends=True)
        fork.raw("".join(line for line in lines if "1111." not in line).replace(chat.id, fork.id))
        chat.user("The queue is Kafka.")
        self.backfill(fork.path)
        self.backfill(chat.path)
        self.assertEqual(self.texts(None), ["The cache is Redis.", "The queue is Kafka."])

    def test_a_fact_that_was_also_said_elsewhere_outlives_a_rewind(self):
        self.transcript().user(port(1111))
        chat = self.transcript().on("2026-02-01").user("Hello.").assistant("Hello.")
        fork_point = chat.last
        chat.user(port(1111))
        self.backfill()
        chat.last = fork_point
        chat.user("Never mind.")
        self.backfill()
        self.assertEqual([len(fact["receipts"]) for fact in self.facts()], [1])

    def test_a_transcript_that_shrinks_retracts_nothing(self):
        chat = self.transcript().user("The cache is Redis.")
        shorter = chat.path.read_bytes()
        chat.user(port(1111))
        self.backfill()
        chat.path.write_bytes(shorter)
        self.backfill()
        self.assertEqual(len(self.facts()), 2)

    def test_what_a_fork_copied_counts_once(self):
        parent, fork = self.transcript("parent").user(port(1111)), self.transcript("fork").on("2026-02-01")
        fork.raw(parent.path.read_text().replace('"parent"', '"fork"')).last = parent.last
        fork.user("The cache is Redis.")
        self.backfill()
        self.assertEqual([(len(fact["receipts"]), fact["standing"]) for fact in self.facts()], [(1, "once")] * 2)
