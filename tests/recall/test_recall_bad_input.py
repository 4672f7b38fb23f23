"""Whatever a hook in mid-session is given or finds, it exits 0, and it repeats and keeps nothing."""

import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from core.home import Home
from core.lock import locked
from support import REPO
from support.recalling import ASKED, BACKUPS, Recalling

EVENTS = ("user-prompt-submit", "pre-tool-use", "post-tool-use", "subagent-start")
HEAVY = {"re", "json", "pathlib", "dataclasses", "typing", "sqlite3", "enum", "collections"}


class BadInput(Recalling):
    def process(self, event, payload, *flags):
        if isinstance(payload, dict):
            payload = json.dumps({"session_id": "one", "cwd": str(self.project), **payload}).encode()
        command = [sys.executable, "-IS", *flags, REPO / "mem.py", "hook", "claude-code", event]
        done = subprocess.run(command, input=payload, env=self.env, cwd=self.project, capture_output=True, timeout=60)
        self.assertEqual(done.returncode, 0)
        return done.stdout.decode(), done.stderr.decode()

    def test_garbage_and_a_5_mb_prompt_get_silence(self):
        for event, garbage in zip(
            EVENTS * 2, (b"", b"\xff\0", b"[1]", b'{"a":' * 9999 + b"}") + (b"{}",) * 4, strict=True
        ):
            self.assertEqual(self.process(event, garbage), ("", ""))
        self.assertEqual(self.process(EVENTS[0], {"prompt": f"{ASKED} " * 125_000}), ("", ""))

    def test_no_field_of_any_shape_makes_one_fail(self):
        chance = random.Random(1)
        odd = [None, 5, [], {}, "", "../..", "\udc80'\"`$(", "~nobody/*.{", "a" * 5000, "é\n<<x\n", "yarn seed | '"]
        for _ in range(300):
            given = {key: chance.choice(odd) for key in ("command", "file_path", "prompt", "subagent_type")}
            fields = {key: chance.choice(odd) for key in ("prompt", "session_id", "agent_id", "agent_type")}
            fields |= {
                "tool_name": chance.choice(["Bash", "Read", "Agent"]),
                "tool_input": chance.choice([given, *odd[:1]]),
            }
            self.assertNotIn(BACKUPS, self.told(chance.choice(EVENTS), **fields))
        self.assertEqual({len(path.name) for path in (self.home / "state/sessions").iterdir()}, {16})

    def test_a_missing_or_damaged_index_gets_silence_until_the_next_start(self):
        cards = self.home / "state/cache/cards"
        damages = (lambda data: b"", lambda data: data[:99], lambda data: data[:20] + bytes(len(data) - 20), None)
        for number, damage in enumerate(damages):
            self.told("session-start", session_id=f"{number}")
            for path in cards.iterdir() if damage else ():
                seen = path.stat()
                path.write_bytes(damage(path.read_bytes()))
                os.utime(path, ns=(seen.st_atime_ns, seen.st_mtime_ns))
            shutil.rmtree(cards) if not damage else None
            self.assertEqual(self.prompted(session_id=f"{number}"), "")
            self.told("session-start", session_id=f"{number}")
            self.assertIn(BACKUPS, self.prompted(session_id=f"{number}"))

    def test_parallel_calls_repeat_nothing_load_nothing_heavy_and_do_not_wait_for_the_lock(self):
        self.told("session-start")
        tool = {"tool_name": "Bash", "tool_input": {"command": "yarn seed; cat billing/tariffs.csv"}}
        calls = [(EVENTS[0], {"prompt": ASKED}), (EVENTS[2], tool)] * 4
        with locked(Home(self.home)), ThreadPoolExecutor(8) as pool:
            said, imports = map(
                "".join, zip(*pool.map(lambda c: self.process(*c, "-X", "importtime"), calls), strict=True)
            )
        self.assertEqual([said.count(word) for word in ("tidepool", "yarn seed", "tariffs.csv")], [1, 1, 1])
        self.assertEqual({line.rpartition("|")[2].strip() for line in imports.splitlines()} & HEAVY, set())

    def test_a_sessions_state_holds_no_text_and_is_cleared_away(self):
        self.assertIn(BACKUPS, self.prompted(f"{ASKED} on plover"))
        self.printed("pre-tool-use", tool_name="Agent", tool_input={"prompt": f"{ASKED} on plover"})
        self.assertEqual(self.files_holding("plover"), [])
        [old] = (self.home / "state/sessions").iterdir()
        os.utime(old, (0, 0))
        self.prompted(session_id="two")
        self.mem("merge", "--backend", "rules")
        self.assertEqual((old.exists(), len([*old.parent.iterdir()])), (False, 1))
