"""A reader is shown the known facts that a conversation touches, and may say that one has ended or changed."""

import json
import re

from support.model import atom
from support.sandbox import InProcess

EXPORT = "The nightly export job runs from export.sh on the batch host."
GONE = "We deleted export.sh, so the nightly export job is gone."
RULE = "Always run the export job by hand before a release."
BOTH = "Redis listens on port 6379, and the queue workers run on the batch host."


def read(asked):
    """Every line is a claim, and one that says "deleted" is an ending."""
    kinds = {"deleted": "ended", "Always": "rule", "": "fact"}
    return {
        "atoms": [
            atom([number], text, next(kind for cue, kind in kinds.items() if cue in text))
            | {"changes": [name for name in asked.known if "deleted" in text or " now " in text]}
            for number, _, text in asked.lines
        ]
    }


def merge(asked):
    endings = re.findall(r"^(A\d+) \(ended", asked.text, re.MULTILINE)
    targets = [label for label, text in asked.labels.items() if "export" in text and label not in endings]
    operations = [{"atom": label, "op": "add", "topic": "setup"} for label in asked.claims]
    return {"operations": operations + [{"atom": a, "op": "end", "target": t} for a in endings for t in targets]}


class Reading(InProcess):
    def setUp(self):
        super().setUp()
        self.scripted = self.model(extract=read, merge=merge)

    def feed(self, date, text, role="user"):
        path = getattr(self.transcript().on(date), role)(text).path
        self.backfill(path, backend="local")


class Endings(Reading):
    def test_a_fact_with_no_successor_is_retired_with_its_receipt_until_undone(self):
        self.feed("2026-01-05", EXPORT)
        self.feed("2026-03-05", GONE)
        self.assertEqual(self.texts(), [])
        self.assertNotIn("export.sh", self.mem("inject").stdout)
        [old] = [fact for fact in self.facts(None) if fact["text"] == EXPORT]
        self.assertEqual(old["superseded_on"], "2026-03-05")
        self.assertIn(GONE, self.mem("why", old["id"]).stdout)
        self.mem("check")
        self.mem("undo")
        self.mem("cycle", "--yes")
        self.assertEqual(self.texts(), [EXPORT])

    def test_an_ending_waits_for_older_history(self):
        self.feed("2026-03-05", GONE)
        self.assertEqual(self.facts(None), [])
        self.feed("2026-01-05", EXPORT)
        self.assertEqual(self.texts(), [])

    def test_what_is_said_after_an_ending_stands(self):
        self.feed("2026-03-05", GONE)
        self.feed("2026-04-05", EXPORT)
        self.assertEqual(self.texts(), [EXPORT])

    def test_one_backfill_holds_both_among_many_claims(self):
        self.transcript().on("2026-03-05").user(GONE)
        self.transcript().on("2026-01-05").user(EXPORT)
        for number in range(25):
            self.transcript().on("2026-02-05").user(f"Service s{number} listens on port {7000 + number}.")
        self.backfill(backend="local")
        self.assertEqual([text for text in self.texts() if "export" in text], [])
        self.assertEqual(len(self.texts()), 25)

    def test_the_assistant_cannot_end_the_users_rule_by_citing_an_unrelated_line(self):
        self.feed("2026-01-05", RULE)
        self.scripted.script["extract"] = lambda asked: {"atoms": [atom([1, 2], GONE, "ended")]}
        self.backfill(self.transcript().on("2026-03-05").user("Fix my typo.").assistant(GONE).path, backend="local")
        self.assertIn(RULE, self.texts() + self.texts("disputed"))

    def test_an_ending_that_nobody_spoke_is_rejected(self):
        self.feed("2026-01-05", EXPORT)
        self.scripted.script["extract"] = lambda asked: {"atoms": [atom([1], GONE, "ended")]}
        self.feed("2026-03-05", "Make the login button blue.")
        self.feed("2026-03-06", f"Here is the log:\n```\n{GONE}\n```")
        self.assertEqual(self.texts(), [EXPORT])

    def test_when_part_changes_the_rest_stays(self):
        rest, new = "The queue workers run on the batch host.", "Redis now listens on port 6380."
        self.feed("2026-01-05", BOTH)
        change = {"atom": "A1", "op": "contradict", "target": "F1", "how": "changed", "text": rest}
        self.scripted.script["merge"] = lambda asked: {"operations": [change]}
        self.feed("2026-03-05", new)
        self.assertIn("changes F1)", self.scripted.asked[-1].text)
        self.assertEqual(self.texts(), [new, rest])

    def test_the_rules_never_file_an_ending_as_a_fact(self):
        self.configure(model={"merge": {"backend": "rules"}})
        self.mem("backfill", self.transcript().user(GONE).path, "--adopt", "--yes")
        self.assertIn(GONE, self.scripted.sent("extract"))
        self.assertEqual(self.facts(None), [])


class KnownFacts(Reading):
    def test_only_earlier_facts_that_are_touched_are_shown(self):
        self.feed("2026-01-05", f"{EXPORT} Invoices are numbered by fiscal year.")
        self.feed("2026-09-05", "The nightly export job writes parquet.")
        self.feed("2026-03-05", "Why is the nightly export job slow?")
        self.assertEqual([list(a.known.values()) for a in self.scripted.asked if a.phase == "extract"][-1], [EXPORT])

    def test_a_known_fact_does_not_come_back_as_evidence(self):
        self.feed("2026-01-05", EXPORT)
        self.scripted.script["extract"] = lambda asked: {"atoms": [atom([1], text) for text in asked.known.values()]}
        self.feed("2026-03-05", "That nightly thing is slow. Look at export.sh and the batch host.")
        self.assertIn(EXPORT, self.scripted.sent("extract").rpartition("<known>")[2])
        [fact] = self.facts()
        self.assertEqual(self.records("why", fact["id"])[0]["receipts"][-1]["quote"], EXPORT)

    def test_text_is_not_paid_for_again_when_the_known_facts_change(self):
        self.feed("2026-01-05", EXPORT)
        path = self.transcript().on("2026-03-05").user(GONE).path
        arguments = ("backfill", path, "--backend", "session", "--adopt", "--yes")
        self.mem(*arguments, code=None)
        [task] = (self.home / "state/tasks").glob("extract-*.md")
        self.assertIn(EXPORT, task.read_text("utf-8"))
        task.with_suffix(".answer.json").write_text(json.dumps({"atoms": []}))
        self.edit(self.note_holding(EXPORT), f"- {EXPORT}", "- The nightly export job runs from export.sh at noon.")
        self.mem(*arguments)

    def test_they_take_a_small_share_of_the_prompt(self):
        self.feed("2026-01-05", " ".join(f"The export of table t{n} goes to bucket b{n}." for n in range(200)))
        self.feed("2026-03-05", " ".join(f"Check the export of table t{n} in bucket b{n}." for n in range(200)))
        asked = [asked for asked in self.scripted.asked if asked.phase == "extract"][-1]
        known, _, conversation = asked.text.partition("<conversation>")
        self.assertTrue(0 < len(known) < len(conversation) / 4)


class Merging(Reading):
    def test_a_session_with_a_general_rule_costs_two_calls_and_nothing_new_none(self):
        lines = [atom([1], EXPORT), atom([2], "Always write commit subjects in lower case.", "rule", "user")]
        self.scripted.script["extract"] = lambda asked: {"atoms": lines}
        self.feed("2026-01-05", " ".join(line["claim"] for line in lines))
        self.mem("cycle", "--yes")
        self.assertEqual([asked.phase for asked in self.scripted.asked], ["extract", "merge"])
        self.assertIn("user", self.note_holding("lower case").parts)
        self.assertIn("projects", self.note_holding(EXPORT).parts)

    def test_the_deciding_quote_is_shown(self):
        deciding = "filler " * 50 + "so the cache lives in Valkey."
        self.scripted.script["extract"] = lambda asked: {"atoms": [atom([1, 2, 3, 4], "The cache lives in Valkey.")]}
        self.feed("2026-01-05", f"Look at this. It is slow. Try again. {deciding}")
        self.assertIn("so the cache lives in Valkey.", self.scripted.sent("merge"))

    def test_a_twin_in_other_words_is_shown(self):
        twin = "Never publish on a Friday."
        add = {"atom": "A1", "op": "add", "topic": "habits", "words": "deploy weekend"}
        self.scripted.script["merge"] = lambda asked: {"operations": [add]}
        self.feed("2026-01-05", twin)
        self.scripted.script["merge"] = merge
        self.feed("2026-01-06", " ".join(f"Service s{n} listens on port {7000 + n}." for n in range(35)))
        self.feed("2026-03-05", "Do not deploy just ahead of the weekend.")
        self.assertIn(twin, [asked for asked in self.scripted.asked if asked.phase == "merge"][-1].text)

    def test_a_guard_is_suggested_only_for_the_users_rule(self):
        guard = {"op": "add", "topic": "setup", "guard": {"command": "git push", "once": True}}
        self.scripted.script["merge"] = lambda asked: {"operations": [{"atom": a, **guard} for a in asked.claims]}
        self.feed("2026-01-05", f"Always update the changelog before git push. {EXPORT}")
        marked = [line for line in self.note_holding(EXPORT).read_text("utf-8").split("\n") if "guard=" in line]
        self.assertEqual(len(marked), 1)
        self.assertRegex(marked[0], "changelog.* guard=once:command:git%20push ")

    def test_a_guard_is_suggested_for_a_known_rule_that_is_said_again(self):
        self.feed("2026-01-05", RULE)
        again = {"atom": "A1", "op": "confirm", "target": "F1", "guard": {"command": "make release", "once": True}}
        self.scripted.script["merge"] = lambda asked: {"operations": [again]}
        self.feed("2026-02-05", "Always run the export job by hand before you release.")
        self.assertRegex(self.mem("guard", "list", "--suggested").stdout, f"make release.*\\s+{RULE}")
