"""Transcripts that real clients wrote, and public histories."""

import itertools
import json
import random
import shutil

from support import SHARED, needs_shared
from support.sandbox import InProcess

SAMPLES = SHARED / "client-samples"
HISTORIES = SHARED / "data" / "claude-code"


@needs_shared
class Samples(InProcess):
    def test_a_real_history_gives_notes_that_pass_the_check_and_then_stay_as_they_are(self):
        self.backfill(HISTORIES / "oh-my-posh", self.transcript().user("Never edit generated files.").path)
        notes = self.notes()
        self.assertIn("index.md", notes)
        self.assertIn("Never edit generated files.", self.texts())
        self.mem("check")
        self.backfill(HISTORIES / "oh-my-posh")
        self.assertEqual(self.notes(), notes)
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.notes(), notes)

    def test_distill_finds_what_was_typed_and_nothing_else(self):
        files = json.loads((SAMPLES / "expected.json").read_bytes())["files"]
        ours = {name: expected for name, expected in files.items() if name.startswith("claude-code")}
        self.assertGreater(len(ours), 8)
        for name, expected in ours.items():
            with self.subTest(name):
                sessions = self.records("distill", SAMPLES / name)
                turns = [turn for session in sessions for turn in session["turns"]]
                typed = [turn["text"] for turn in turns if turn["role"] == "user"]
                answers = expected.get("in_tool_results", [])
                prose = [text for text in typed if text not in answers and text not in expected.get("commands", [])]
                self.assertEqual(prose, [t for t in expected["human"] if t not in expected.get("rewound", [])])
                self.assertLessEqual(set(answers), set(typed))
                for marker in expected["not_human"]:
                    self.assertNotIn(marker, "\n".join(typed))

    def test_distill_tells_speech_from_traffic_in_real_histories(self):
        for name in ("oh-my-posh", "entire-cli"):
            gold = json.loads((SHARED / "gold" / f"{name}.turns.json").read_bytes())
            turns = [turn for session in self.records("distill", HISTORIES / name) for turn in session["turns"]]
            typed = "\n".join(turn["text"] for turn in turns if turn["role"] == "user")
            # A plan that the user approved arrives as an injected prompt, and is kept as the assistant's.
            plans = [turn for turn in turns if turn["role"] == "assistant" and turn["text"].startswith("# ")]
            everything = "\n".join(turn["text"] for turn in turns if turn not in plans)
            self.assertEqual([text for text in gold["human"] if text not in typed], [])
            self.assertEqual([text for text in gold["not_human"] if text in everything], [])

    def test_the_later_port_wins_in_any_file_order(self):
        files = sorted(SAMPLES.glob("claude-code*/.claude/projects/*/*.jsonl"))
        telling = [path for path in files if path.name[:4] in ("1111", "2222", "3333")]
        orders = [*itertools.permutations(telling), random.Random(1).sample(files, len(files))]
        for order in orders:
            with self.subTest([path.name[:4] for path in order]):
                for path in order:
                    self.backfill(path)
                [now] = [fact for fact in self.facts() if "port" in fact["text"]]
                [was] = [fact for fact in self.facts("superseded") if "8421" in fact["text"]]
                self.assertIn("9530", now["text"])
                self.assertNotIn("8421", now["text"])
                self.assertEqual((was["superseded_by"], was["superseded_on"]), (now["id"], now["at"][:10]))
                self.assertIn(f"date: {was['superseded_on']}", (self.home / was["note"]).read_text("utf-8"))
                self.mem("check")
            shutil.rmtree(self.knowledge)
            shutil.rmtree(self.home / "state")

    def test_every_public_transcript_is_read(self):
        paths = [HISTORIES / name for name in ("claude-code-log", "entire-cli-extras", "session-share")]
        [report] = self.records("backfill", *paths, "--backend", "rules", "--adopt")
        self.assertEqual([entry for entry in report["unreadable"] if entry["path"].endswith(".jsonl")], [])
        self.mem("check")
