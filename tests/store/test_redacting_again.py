"""Text that an earlier release stored, with a secret that it missed."""

import contextlib
import json
import os
from unittest.mock import patch

from core.home import Home
from engine.cycle.publish import changing
from engine.progress import Progress
from engine.store.forgetting.secrets import redact_again
from support.asking import Asking
from support.model import atom

SECRET = "Zr_8kW2x!v9"
SAID = f"Das Passwort ist {SECRET} für staging. The dev server runs on port 8421."


class RedactingAgain(Asking):
    @contextlib.contextmanager
    def earlier_release(self):
        with patch("input.redact.secret_spans", return_value=[]):
            yield

    def upgrade(self):
        with patch.dict(os.environ, self.env, clear=True), changing(Home(self.home), Progress()) as workspace:
            return redact_again(workspace)

    def test_the_secret_leaves_every_file_and_the_facts_keep_their_receipts(self):
        rules = self.root / "rules.md"
        self.model(extract=lambda asked: {"atoms": [atom([n], text) for n, _, text in asked.lines]})
        config = json.loads((self.home / "config.json").read_text())
        config["agents"] = [{"adapter": "claude-code"}, {"adapter": "generic", "inject": {"file": str(rules)}}]
        (self.home / "config.json").write_text(json.dumps(config))
        with self.earlier_release():
            for chat in (self.transcript().user(SAID), self.transcript().user(f"Staging logs in with {SECRET} now.")):
                self.backfill(chat.path, backend="local")
            self.mem("remember", "--user", f"Always type {SECRET} at the gate.")
            self.mem("search", "staging")
        self.assertIn("8kW2x", rules.read_text())
        facts = [fact["id"] for fact in self.facts()]
        self.assertEqual(self.upgrade(), 1)
        self.assertEqual(self.files_holding("8kW2x"), [])
        self.assertNotIn("8kW2x", rules.read_text())
        self.assertEqual([fact["id"] for fact in self.facts()], facts)
        self.assertIn("The dev server runs on port 8421.", self.texts())
        self.mem("check")
        self.assertEqual(self.upgrade(), 0)

    def test_a_turn_without_an_id_neither_doubles_nor_brings_forgotten_text_back(self):
        log = self.root / "chat.jsonl"
        log.write_text(json.dumps({"role": "user", "content": f"{SAID} The client is called Quokka."}) + "\n")
        with self.earlier_release():
            self.backfill(log)
            self.mem("forget", self.id_of("8421"), "--yes")
        self.upgrade()
        self.backfill(log)
        self.assertEqual(len(self.records("search", "quokka", "--only", "turns")), 1)
        self.assertEqual(self.files_holding("8421") + self.files_holding("8kW2x"), [])
        self.mem("check")
