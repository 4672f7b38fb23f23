"""A forget against conversation that was not stored here when it ran."""

import json
import unittest

from core import fingerprints
from core.text import text_hash
from support.asking import Asking
from support.machines import Machines

LANDLORD = "Our landlord is Ottoline Vasquith."
RULE = "Always run the linter before a commit."


class Later(Asking):
    def setUp(self):
        super().setUp()
        self.transcript().user(LANDLORD).user("The locker code is 90417253.").user(RULE)
        self.backfill()

    def test_what_is_queued_is_erased_even_if_nothing_stored_holds_it(self):
        self.mem("capture")
        self.transcript().user("The client is called MegaZorblatt.")
        self.mem("capture")
        self.mem("forget", "--match", "zorblat", "--yes")
        self.mem("cycle", "--backend", "rules", "--yes")
        self.assertEqual(self.files_holding("Zorblat"), [])

    def test_asking_to_forget_it_does_not_store_it_again(self):
        self.mem("forget", "--match", "Ottoline Vasquith", "--yes")
        self.mem("forget", self.id_of("locker"), "--yes")
        chat = self.transcript().on("2090-01-01").user("Please forget OTTOLINE  VASQUITH's name, and 90417253.")
        chat.assistant("Done: Ottoline Vasquith and 90417253 are gone. The linter stays.")
        self.backfill()
        self.assertEqual([self.files_holding(text) for text in ("Vasquith", "VASQUITH", "90417253")], [[], [], []])
        self.assertTrue(self.files_holding("The linter stays."))
        self.mem("check")

    def test_a_new_use_for_the_text_is_remembered(self):
        self.mem("forget", "--match", "Vasquith", "--yes")
        self.transcript().on("2090-01-01").user("The build server is called Vasquith.")
        self.backfill()
        self.assertIn("The build server is called Vasquith.", self.texts())

    def test_no_tombstone_holds_the_text_or_a_quick_hash_of_it(self):
        self.mem("forget", "--match", "90417253", "--yes")
        stones = [json.loads(path.read_text()) for path in (self.knowledge / ".tombstones").iterdir()]
        for clue in ("90417253", text_hash("90417253"), text_hash("The locker code is 90417253.")):
            self.assertNotIn(clue, json.dumps(stones))
        keys = {key for stone in stones for key in stone}
        self.assertEqual(keys, {"id", "why", "at", "hash", "scope", "anchors", "session"})  # What 0.1.0 passes on.


class Elsewhere(Machines):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.machines("laptop", "desktop")
        self.a.learn(LANDLORD, RULE)
        self.settle(self.a, self.b)

    def test_another_machine_erases_it_from_its_own_conversations_and_facts(self):
        self.b.learn("Always copy Vasquith on invoices.", "is vasquith back yet? The cache lives in Redis.")
        self.b.sync()
        self.a.mem("forget", "--match", "Vasquith", "--yes")
        self.a.sync()
        self.assertEqual(self.a.files_holding("asquith"), [])
        self.settle(self.b, self.a)
        self.assertEqual(self.b.files_holding("asquith"), [])
        self.assertEqual(self.b.texts(), [RULE, "The cache lives in Redis."])

    def test_what_was_remembered_afterwards_stays(self):
        self.a.mem("forget", "--match", "Vasquith", "--yes")
        self.a.mem("remember", "The build server is called Vasquith.")
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(), [RULE, "The build server is called Vasquith."])


class Fingerprints(unittest.TestCase):
    def test_a_text_is_found_in_any_script_and_only_where_it_stands(self):
        for text, said in (
            ("Müller", "an MÜLLERS_haus"),
            ("王小明", "请忘记王小明的名字"),
            ("db-7.lan", "ssh db-7.lan."),
        ):
            hashed = fingerprints.fingerprint(text, "salt")
            self.assertEqual(fingerprints.find(hashed, said), text.lower())
            self.assertEqual(fingerprints.find(hashed, "Miller, 王小红 and db-8.lan"), "")
