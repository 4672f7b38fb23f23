"""Several homes and a bare repository. Commands run in this process, since these tests run a great many."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import unittest
from datetime import datetime, timedelta, timezone
from unittest.mock import patch

from core import clock
from engine.cli.dispatch import dispatch
from support.sandbox import NO_SERVER, Sandbox, holds
from support.transcripts import Transcript

GIT = shutil.which("git")
PROJECT_URL = "git@git.invalid:acme/app.git"  # Names the project. Nothing connects to it.


class Machine:
    """Its project is a clone of the same repository as the others', in a folder of its own."""

    def __init__(self, test, name, project=None):
        self.test, self.name = test, name
        self.user_home, self.home = test.folder(f"{name}/home"), test.folder(f"{name}/memory")
        self.knowledge = self.home / "knowledge"
        self.project = project or test.folder(f"{name}/app")
        if not project:
            (test.folder(f"{name}/app/.git") / "config").write_text(f'[remote "origin"]\n\turl = {PROJECT_URL}\n')
        self.env = {**test.env, "HOME": str(self.user_home), "MEM_HOME": str(self.home), "MEM_DEBUG": "1"}
        self.configure()
        self._sessions = 0

    def configure(self, **sections):
        (self.home / "config.json").write_text(json.dumps({"backends": {"local": {"url": NO_SERVER}}, **sections}))

    def mem(self, *args, code=0):
        out, errors, before = io.StringIO(), io.StringIO(), os.getcwd()
        os.chdir(self.project)
        try:
            with (
                patch.dict(os.environ, self.env, clear=True),
                patch("sys.stdin", io.StringIO()),
                contextlib.redirect_stdout(out),
                contextlib.redirect_stderr(errors),
            ):
                returned = dispatch([str(arg) for arg in args])
        finally:
            os.chdir(before)
        if code is not None:
            self.test.assertEqual(returned, code, f"{self.name} {args}: {out.getvalue()}{errors.getvalue()}")
        return subprocess.CompletedProcess(args, returned, out.getvalue(), errors.getvalue())

    def records(self, *args):
        return [json.loads(line) for line in self.mem(*args, "--json").stdout.split("\n") if line]

    def sync(self, code=0):
        return self.mem("sync", "--remote", self.test.remote, code=code)

    def learn(self, *sentences, on="2026-01-10"):
        self._sessions += 1
        folder = self.user_home / ".claude/projects/app"
        transcript = Transcript(folder, f"{self.name}-session-{self._sessions}", str(self.project)).on(on)
        for sentence in sentences:
            transcript.user(sentence)
        self.read(transcript)
        return transcript

    def read(self, transcript):
        self.mem("backfill", transcript.path, "--backend", "rules", "--adopt", "--yes")

    def facts(self, status="current"):
        return [fact for fact in self.records("export") if status in (None, fact["status"])]

    def texts(self, status="current"):
        return sorted(fact["text"] for fact in self.facts(status))

    def fact(self, words):
        [found] = [fact for fact in self.facts(None) if words in fact["text"]]
        return found

    def note(self, words):
        return self.home / self.fact(words)["note"]

    def edit(self, fact, text):
        """Rewords a bullet as a person would. None deletes it."""
        path, reference = self.home / fact["note"], f" [^{fact['id']}]"
        lines = path.read_text("utf-8").split("\n")
        bullets = [i for i, line in enumerate(lines) if line.startswith("- ") and reference in line]
        if not bullets:  # Just typed, so it has no reference yet.
            bullets, reference = [lines.index(f"- {fact['text']}")], ""
        [index] = bullets
        lines[index : index + 1] = [] if text is None else [f"- {text}{reference}"]
        path.write_text("\n".join(lines), "utf-8")

    def replace(self, path, old, new):
        text = path.read_text("utf-8")
        self.test.assertIn(old, text)
        path.write_text(text.replace(old, new, 1), "utf-8")

    def notes(self):
        return {p.relative_to(self.knowledge).as_posix(): p.read_bytes() for p in self._files(self.knowledge)}

    def files_holding(self, text):
        return [str(path) for path in self._files(self.home) if holds(path.read_bytes(), text)]

    def _files(self, top):
        return [path for path in top.rglob("*") if path.is_file() and ".git" not in path.parts]


@unittest.skipUnless(GIT, "git is not installed")
class Machines(Sandbox):
    def setUp(self):
        super().setUp()
        self.env.update(PATH=os.pathsep.join([self.env["PATH"], os.path.dirname(GIT)]), GIT_CONFIG_NOSYSTEM="1")
        self.remote = self.bare("remote.git")
        self._moment = datetime(2026, 6, 1, tzinfo=timezone.utc)
        ticking = patch.object(clock, "now", self._now)  # So that a seed always gives the same run.
        ticking.start()
        self.addCleanup(ticking.stop)

    def _now(self):
        self._moment += timedelta(seconds=1)
        return clock.stamp(self._moment)

    def machines(self, *names):
        return [Machine(self, name) for name in names]

    def bare(self, name):
        self.git(self.root, "init", "--quiet", "--bare", "--initial-branch=main", name)
        return self.root / name

    def git(self, folder, *args, stdin=None):
        identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"]
        done = subprocess.run(
            [GIT, *identity, *map(str, args)], cwd=folder, env=self.env, input=stdin, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode().strip()

    def put_on(self, repository, branch, path, content, mode="100644"):
        """Commits one entry with plumbing, which takes names that `git add` would not."""
        oid = self.git(repository, "hash-object", "-w", "--stdin", stdin=content)

        def tree(old, parts):
            lines = self.git(repository, "ls-tree", "-z", old).split("\0")[:-1] if old else []
            entries = {line.split("\t")[1]: line.split("\t")[0] for line in lines}
            below = entries[parts[0]].split()[2] if parts[0] in entries else None
            entries[parts[0]] = f"040000 tree {tree(below, parts[1:])}" if parts[1:] else f"{mode} blob {oid}"
            listing = "".join(f"{about}\t{name}\0" for name, about in entries.items())
            return self.git(repository, "mktree", "-z", stdin=listing.encode())

        tip = self.git(repository, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")
        commit = self.git(
            repository, "commit-tree", tree(tip, path.split("/")), *["-p", tip] * bool(tip), "-m", "By hand"
        )
        self.git(repository, "update-ref", f"refs/heads/{branch}", commit)

    def script(self, path, body):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def settle(self, *machines):
        """Everyone pushes, and then everyone has what the last one pushed."""
        for machine in (*machines, *machines[:-1]):
            machine.sync()
        for machine in machines:
            self.assertEqual(machine.notes(), machines[0].notes(), machine.name)
            machine.mem("check")
