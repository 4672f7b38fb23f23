"""The command line at a terminal, with someone who reads each question before answering it."""

import os
import re
import select
import subprocess
import sys

from support import REPO

_QUESTION = re.compile(r"\[(?:y/N|Y/n|\d+)\] \Z")


class Terminal:
    def __init__(self, test, *args, cwd=None):
        self._ours, theirs = os.openpty()
        command, streams = (
            [sys.executable, REPO / "mem.py", *args],
            dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        self._process = subprocess.Popen(command, env={**test.env, "NO_COLOR": "1"}, cwd=cwd or test.project, **streams)
        os.close(theirs)
        test.addCleanup(self._close)
        self._shown = b""

    @property
    def screen(self):
        """All that was shown, without lines that were drawn over."""
        return re.sub(r"[^\n]*\r\x1b\[K", "", self._shown.decode(errors="replace").replace("\r\n", "\n"))

    def question(self):
        """Waits for the next one. Returns what was shown since the last, or None once the command has ended."""
        before = len(self.screen)
        while self._read():
            if _QUESTION.search(self.screen):
                return self.screen[before:]
        return None

    def type(self, text):
        os.write(self._ours, text.encode())

    def answer(self, *answers):
        """Returns the exit code. Any question more or fewer is a failure."""
        for text in answers:
            assert self.question(), self.screen
            self.type(f"{text}\n")
        assert self.question() is None, self.screen
        return self._process.wait()

    def _read(self):
        assert select.select([self._ours], [], [], 120)[0], self.screen
        try:
            data = os.read(self._ours, 65536)
        except OSError:  # How Linux says that the other side has closed.
            return False
        self._shown += data
        return bool(data)

    def _close(self):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)
