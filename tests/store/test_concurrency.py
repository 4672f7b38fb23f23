"""Hooks, cycles and an editor working on one home at the same time. MEM_AT_ONCE_ROUNDS repeats the crowd."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

from core import promotion
from core.home import Home
from core.lock import locked
from support import REPO
from support.fake_claude import Hooked
from support.sandbox import InProcess

FACTS = ["The dev server runs on port 8421.", "The dev shell is Fish.", "The local editor is Helix."]
NEW_PORT = "The dev server runs on port 9530."


class Notes(InProcess):
    def setUp(self):
        super().setUp()
        chat = self.transcript()
        for text in FACTS:
            chat.user(text)
        self.backfill()
        self.note = self.note_holding("Helix")

    def assert_current(self, *texts, tombstones=0):
        self.mem("merge")
        self.assertEqual(self.texts(), sorted(texts))
        self.assertEqual(len(list(self.knowledge.glob(".tombstones/*"))), tombstones)
        self.mem("check")

    def news(self, *texts, code=0):
        chat = self.transcript().on("2026-03-01")
        for text in texts:
            chat.user(text)
        self.backfill(code=code)


class Editors(Notes):
    def test_a_note_that_is_empty_or_away_in_mid_save_is_no_deletion(self):
        text = self.note.read_bytes()
        for begin_to_save in (self.note.unlink, lambda: self.note.write_bytes(b"")):
            begin_to_save()
            with mock.patch("time.sleep", lambda _: self.note.write_bytes(text)):
                self.mem("merge")
            self.assert_current(*FACTS)

    def test_a_save_while_the_new_note_is_being_flushed_is_kept(self):
        def save(path, *rest, real=promotion.write_if):
            if path == self.note and b"Zed" not in path.read_bytes():
                self.edit(path, "Helix", "Zed")
            return real(path, *rest)

        with mock.patch("core.promotion.write_if", save):
            self.news(NEW_PORT)
        self.assert_current(NEW_PORT, FACTS[1], "The local editor is Zed.")

    def test_saving_a_copy_from_before_two_runs_keeps_the_edit_and_what_they_brought(self):
        opened = self.note.read_text()
        self.news(NEW_PORT)
        self.news("The dev container is Podman.")
        self.note.write_text(opened.replace("Helix", "Zed", 1))
        self.assertIn("older copy", self.mem("merge").stderr)
        self.assert_current(NEW_PORT, FACTS[1], "The local editor is Zed.", "The dev container is Podman.")
        self.assertEqual(self.texts("superseded"), [FACTS[0]])

    def test_deleting_the_newest_fact_with_its_footnote_is_still_a_deletion(self):
        self.news("The dev container is Podman.")
        for _ in ("bullet", "footnote"):
            self.delete_line(self.note, "Podman")
        self.assert_current(*FACTS, tombstones=1)

    def test_putting_an_older_note_back_unchanged_deletes_nothing(self):
        earlier = self.note.read_bytes()
        self.news("The dev container is Podman.")
        self.note.write_bytes(earlier)
        self.assert_current(*FACTS, "The dev container is Podman.")


class AfterACrash(Notes):
    def crash(self, where):
        with where:
            self.news("The dev container is Podman.", code=130)

    def test_a_new_fact_deleted_before_the_recovery_stays_deleted(self):
        self.crash(mock.patch("core.promotion.Atoms.settle", side_effect=KeyboardInterrupt))
        for _ in ("bullet", "footnote"):
            self.delete_line(self.note, "Podman")
        self.assert_current(*FACTS, tombstones=1)

    def test_even_if_the_crash_came_just_as_its_note_was_written(self):
        def write(*args, real=promotion.write_if):
            real(*args)
            raise KeyboardInterrupt

        self.crash(mock.patch("core.promotion.write_if", write))
        self.delete_line(self.note, "- The dev container")
        self.assert_current(*FACTS, tombstones=1)


@unittest.skipUnless(sys.platform == "linux", "it looks for processes in /proc")
class Crowd(Hooked, Notes):
    def spawn(self, *args, stdin=""):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [sys.executable, REPO / "mem.py", *args], cwd=self.project, env=self.env, text=True, **pipes
        )
        process.stdin.write(stdin)
        process.stdin.flush()
        return process

    def type_until(self, stop, typed):
        """Like an editor that reloads a changed file: it saves in place, over what it has just seen."""
        most = len(typed) + 12
        while not stop.wait(0.2) and len(typed) < most:
            text = f"The user typed reminder number {len(typed)} by hand."
            with open(self.note, "r+") as file:
                seen = file.read()
                if os.path.samestat(os.fstat(file.fileno()), self.note.stat()):
                    file.truncate(file.seek(0))
                    time.sleep(0.005)
                    file.write(seen.replace("\n- ", f"\n- {text}\n- ", 1))
                    typed.append(text)

    def processes(self):
        """Those that were started with this test's throwaway home."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                found += [folder.name] * (str(self.home).encode() in (folder / "cmdline").read_bytes())
        return found

    def test_twenty_hooks_two_cycles_and_an_editor_lose_and_double_nothing(self):
        self.name_backend("rules")
        said, typed = [], []
        for round_ in range(int(os.environ.get("MEM_AT_ONCE_ROUNDS", "1"))):
            said += [
                f"The dev worker{round_}x{number} runs on port {7000 + 20 * round_ + number}." for number in range(20)
            ]
            self.crowd([self.transcript().on("2026-03-01").user(text) for text in said[-20:]], typed)
        self.assertEqual(self.processes(), [])
        for name in self.home.glob("state/*lock"):
            with locked(Home(self.home), wait=0, name=name.name):
                pass
        self.assertEqual(self.records("status")[0]["queue"], {"files": 0, "sessions": 0, "atoms": 0})
        self.assert_current(*FACTS, *said, *typed)
        self.assertEqual({len(fact["receipts"]) for fact in self.facts()}, {1})
        self.assertEqual(list(self.home.rglob("*.mem-tmp")), [])

    def crowd(self, chats, typed):
        stop = threading.Event()
        editor = threading.Thread(target=self.type_until, args=(stop, typed))
        editor.start()
        try:
            cycles, hooks = [self.spawn("cycle") for _ in range(2)], []
            for number, chat in enumerate(chats):
                payload = json.dumps({"cwd": str(self.project), "transcript_path": str(chat.path)})
                for event in ["session-end", "session-start"][: 1 + (number % 5 == 0)]:
                    hooks.append(self.spawn("hook", "claude-code", event, stdin=payload))
            for hook in hooks:
                out, errors = hook.communicate()
                self.assertEqual((hook.returncode, errors, "could not be loaded" in out), (0, "", False))
            for cycle in cycles:
                errors = cycle.communicate()[1]
                self.assertTrue(not cycle.returncode or "Another memory-agent process" in errors, errors)
            self.settle()
        finally:
            stop.set()
            editor.join()
