"""Repositories, worktrees that are gone, and sessions in them."""

import json
import shutil
import subprocess
import uuid

from support.sandbox import InProcess

GIT = shutil.which("git")


class WithRepositories(InProcess):
    """Folders are named from the user's home."""

    def git(self, folder, *words):
        if not GIT:
            self.skipTest("git is not installed")
        identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        done = subprocess.run([GIT, *identity, *map(str, words)], cwd=folder, env=self.env, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode().strip()

    def checkout(self, name, remote=None, files=()):
        folder = self.folder(self.user_home / name)
        self.git(folder, "init", "-q")
        if remote:
            self.git(folder, "remote", "add", "origin", remote)
        for file in files:
            self.folder((folder / file).parent)
            (folder / file).touch()
        return folder

    def commit(self, folder):
        self.git(folder, "commit", "-q", "--allow-empty", "-m", str(uuid.uuid4()))
        return self.git(folder, "rev-parse", "HEAD")

    def said(self, folder, text="The cache is Redis.", branch="work", files=(), on="2026-01-10"):
        """A Claude Code session. Returns its id."""
        cwd = self.user_home / folder
        transcript = self.transcript(cwd=cwd).on(on).user(text, gitBranch=branch)
        for file in files:
            edit = {"type": "tool_use", "id": "toolu_1", "name": "Edit", "input": {"file_path": str(cwd / file)}}
            transcript.assistant([edit])
        return transcript.id

    def said_to_codex(self, folder, text, remote, commit=None):
        name = str(uuid.uuid4())
        git = {"repository_url": remote, "commit_hash": commit}
        records = [
            ("session_meta", {"id": name, "cwd": str(self.user_home / folder), "source": "cli", "git": git}),
            ("event_msg", {"type": "user_message", "message": text}),
        ]
        lines = [{"timestamp": "2026-01-10T09:00:00.000Z", "type": kind, "payload": body} for kind, body in records]
        path = self.folder(self.user_home / ".codex/sessions/2026/01/10") / f"rollout-2026-01-10T09-00-00-{name}.jsonl"
        path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
        return name

    def told(self, folder):
        return self.mem("inject", "--cwd", self.user_home / folder).stdout

    def placed(self):
        """The project of each stored session, by its id."""
        return {each["session"].partition(":")[2]: each["project"] for each in self.records("sessions", "--all")}
