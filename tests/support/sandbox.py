"""A throwaway HOME and memory home, and the real command line with a scrubbed environment."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import REPO
from support.model import ScriptedModel
from support.transcripts import Transcript

NO_SERVER = "off://no-server"  # Refused before any socket opens, so no test probes a default port.


def holds(data, text):
    """Digits also turn up by chance, in times, hashes, ports and UUIDs."""
    if text.isdigit():
        return bool(re.search(rb"(?<![0-9a-f])%s(?![0-9a-f]|-[0-9a-f]{4})" % text.encode(), data))
    return text.encode() in data


class Sandbox(unittest.TestCase):
    mem_py = REPO / "mem.py"

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="mem-test-")
        self.addCleanup(folder.cleanup)
        unflushed = mock.patch("os.fsync", lambda _: None)  # No test can cut the power, and the disk is slow.
        unflushed.start()
        self.addCleanup(unflushed.stop)
        self.root = Path(folder.name).resolve()
        self.user_home = self.root / "home"
        self.home = self.root / "memory"
        self.knowledge = self.home / "knowledge"
        self.project = self.folder("work/app")
        self.user_home.mkdir()
        self.env = {
            "HOME": str(self.user_home),
            "USERPROFILE": str(self.user_home),
            "MEM_HOME": str(self.home),
            "PATH": str(self.folder("bin")),  # Empty: a test links in only the programs that it needs.
            **{name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
        }
        self.config = {"backends": {"local": {"url": NO_SERVER}}}
        self.configure()

    def folder(self, name):
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def configure(self, **sections):
        for name, value in sections.items():
            self.config[name] = {**self.config.get(name, {}), **value} if isinstance(value, dict) else value
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.json").write_text(json.dumps(self.config))

    def model(self, **script):
        """A scripted model on loopback, which `auto` and `local` then find."""
        model = ScriptedModel(**script)
        self.addCleanup(model.close)
        self.configure(backends={"local": {"url": model.url}})
        return model

    def transcript(self, name=None, cwd=None):
        """A Claude Code session, in the folder where `capture` and `backfill` look."""
        return Transcript(self.user_home / ".claude/projects/app", name, str(cwd or self.project))

    def mem(self, *args, code=0, stdin="", cwd=None, env=None):
        done = self._run_mem(list(map(str, args)), stdin, cwd or self.project, {**self.env, **(env or {})})
        self.assertNotIn("Traceback", done.stderr)
        self.assertNotIn("Unexpected ", done.stderr)
        if code is not None:
            self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def _run_mem(self, args, stdin, cwd, env):
        command = [sys.executable, str(self.mem_py), *args]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, env=env, timeout=300
        )

    def records(self, *args, **options):
        return [json.loads(line) for line in self.mem(*args, "--json", **options).stdout.split("\n") if line]

    def backfill(self, *args, backend="rules", **options):
        return self.mem("backfill", *args, "--backend", backend, "--adopt", "--yes", **options)

    def facts(self, status="current"):
        return [fact for fact in self.records("export") if status in (None, fact["status"])]

    def texts(self, status="current"):
        return sorted(fact["text"] for fact in self.facts(status))

    def notes(self):
        """Every file in knowledge/, as bytes."""
        return {str(p.relative_to(self.knowledge)): p.read_bytes() for p in self.knowledge.rglob("*") if p.is_file()}

    def files_holding(self, text):
        return [str(p) for p in self.home.rglob("*") if p.is_file() and holds(p.read_bytes(), text)]

    def note_holding(self, text):
        [path] = [p for p in self.knowledge.rglob("*.md") if p.name != "index.md" and text.encode() in p.read_bytes()]
        return path

    def edit(self, path, old, new):
        """Replace the first occurrence, as someone with an editor would."""
        data = path.read_bytes()
        self.assertIn(old.encode(), data)
        path.write_bytes(data.replace(old.encode(), new.encode(), 1))

    def delete_line(self, path, holding):
        """Returns the first line that held the words."""
        line = next(line for line in path.read_bytes().decode().splitlines(keepends=True) if holding in line)
        self.edit(path, line, "")
        return line


class InProcess(Sandbox):
    """The same commands without a new interpreter for each: much faster, and open to `mock.patch`."""

    def _run_mem(self, args, stdin, cwd, env):
        from engine.cli.dispatch import dispatch

        out, err = io.StringIO(), io.StringIO()
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch.dict(os.environ, {**env, "MEM_DEBUG": "1"}, clear=True))
            stack.enter_context(mock.patch.multiple(sys, stdin=io.StringIO(stdin), stdout=out, stderr=err))
            stack.callback(os.chdir, os.getcwd())
            os.chdir(cwd)
            try:
                code = dispatch(args)
            except SystemExit as stop:
                code = stop.code
        return subprocess.CompletedProcess(args, code, out.getvalue(), err.getvalue())
