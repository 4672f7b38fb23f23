"""What is skipped for speed changes no result."""

import json
import random
import unittest
from unittest import mock

from input.distill import distill, find_files
from input.source import Source
from support import SHARED, needs_shared
from support.sandbox import InProcess
from support.transcripts import Transcript

CALL = {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {"command": "ls"}}
EDIT = {**CALL, "name": "Edit", "input": {"replace_all": False, "file_path": "C:\\é.py"}}
WRITE = {**CALL, "name": "Write", "input": {"content": "", "file_path": "b.py"}}
THOUGHT = {"type": "thinking", "thinking": "Hm. " * 300}
RESULT = {"tool_use_id": "toolu_1", "type": "tool_result", "content": 'It printed {"type":"text","text":"x"}.' * 30}
REFUSED = "The user doesn't want to proceed with this tool use. To go on, the user said: No."
REFUSAL = {**RESULT, "is_error": True, "content": REFUSED}
WORDS = {"type": "text", "text": "Keep the tabs."}
BLOCKS = ([CALL], [EDIT], [WRITE], [THOUGHT], [THOUGHT, WORDS], [CALL, EDIT])


def spoken(path):
    return [(session.turns, session.files, session.rewinds, session.cwd) for session in distill(Source(path))]


def spoken_if_every_line_is_parsed(path):
    with mock.patch("input.handlers.claude_code.silent_kind", return_value=None):
        return spoken(path)


class SkippedLines(InProcess):
    def test_speech_beside_tool_traffic_is_kept_in_any_order_of_keys_and_on_shared_lines(self):
        for seed in range(30):
            chance, log = random.Random(seed), Transcript(self.folder("history"), f"session-{seed}", "/work/app")
            steps = [
                lambda t: t.user("Go on."),
                *(lambda t, b=b: t.assistant(b) for b in BLOCKS),
                lambda t: t.user([RESULT], toolUseResult={"type": "text", "file": {}}),
                lambda t: t.user([RESULT, WORDS], toolUseResult={"stdout": ""}),
                lambda t: t.user([REFUSAL], toolUseResult="Error"),
                lambda t: t.user([RESULT], toolUseResult={"questions": [], "answers": {"Which?": "The first."}}),
                lambda t: t.record("progress", data={"message": {"content": [RESULT]}}),
                lambda t: t.record("attachment", attachment={"type": "task_reminder"}),
                lambda t: t.record("attachment", attachment={"type": "queued_command", "prompt": "And this."}),
                lambda t: t.assistant([WORDS], isSidechain=True),
                lambda t: t.assistant([EDIT], isSidechain=True),
            ]
            for step in chance.sample(steps, len(steps)):
                step(log)
            lines = log.path.read_text().splitlines()
            if seed % 3 == 1:
                lines = [json.dumps(json.loads(line), sort_keys=True, separators=(",", ":")) for line in lines]
            log.path.write_text("".join(line + "\n" * (seed % 3 < 2 or chance.random() < 0.6) for line in lines) + "\n")
            expected = spoken_if_every_line_is_parsed(log.path)
            self.assertEqual(len(expected[0][0]), 7)
            self.assertEqual(spoken(log.path), expected, seed)


class LongSessions(InProcess):
    def test_one_that_is_handled_in_batches_is_printed_stored_and_searched_whole(self):
        said = [f"Step {number} went well." for number in range(2100)]
        chat = self.transcript()
        for text in said:
            chat.assistant(text)
        self.assertEqual([turn["text"] for turn in self.records("distill", chat.path)[0]["turns"]], said)
        self.backfill()
        for number in (0, 1998, 1999, 2000, 2099):
            self.assertEqual(self.records("search", "--all", f"step {number}")[0]["text"], said[number])


class RealTranscripts(unittest.TestCase):
    @needs_shared
    def test_they_give_the_same_turns_as_when_every_line_is_parsed(self):
        files = [path for path in find_files([SHARED / "data/claude-code"]) if path.suffix == ".jsonl"]
        self.assertGreater(len(files), 50)
        for path in files:
            self.assertEqual(spoken(path), spoken_if_every_line_is_parsed(path), path)
