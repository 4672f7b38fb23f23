import os
import shutil
import subprocess
import sys
import unittest

from support import REPO
from support.machines import GIT, Machines

PORT = "The staging server listens on port 8443."
RULE = "Always run the linter before a commit."
DATABASE = "The database runs on Postgres 16."
SSH_URL = "ssh://git.invalid/memory.git"  # Reached only through a fake ssh.

# Dies without any clean-up, just before its Nth file write or git command.
KILLER = """
import os, subprocess, sys
sys.path.insert(0, sys.argv[1])
left = int(sys.argv[2])
def fatal(real):
    def call(*args, **options):
        global left
        left -= 1
        if not left:
            os._exit(9)
        return real(*args, **options)
    return call
os.replace, subprocess.Popen = fatal(os.replace), fatal(subprocess.Popen)
from engine.cli.dispatch import dispatch
sys.exit(dispatch(["sync"]))
"""


@unittest.skipIf(sys.platform == "win32", "the fake programs are shell scripts")
class Faults(Machines):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.machines("laptop", "desktop")
        self.a.learn(PORT)
        self.a.sync()
        self.b.learn(RULE)

    def fails_then_recovers(self, says, repair, *args):
        notes, tip = self.b.notes(), self.git(self.remote, "rev-parse", "main")
        failed = self.b.mem("sync", *(args or ("--remote", self.remote)), code=1)
        self.assertRegex(failed.stderr, says)
        del notes["index.md"]
        self.assertLessEqual(notes.items(), self.b.notes().items())
        self.assertEqual(self.git(self.remote, "rev-parse", "main"), tip)
        repair()
        self.b.sync()
        self.a.sync()
        self.assertEqual((self.a.texts(), self.b.texts()), ([RULE, PORT], [RULE, PORT]))
        return failed.stderr

    def with_ssh(self, body):
        self.b.env["GIT_SSH_COMMAND"] = str(self.script(self.root / "ssh", body))

    def test_no_git(self):
        self.b.env["PATH"] = str(self.root / "bin")
        self.fails_then_recovers("needs git", lambda: self.b.env.update(PATH=self.env["PATH"]))

    def test_no_network(self):
        self.with_ssh("echo 'ssh: Could not resolve hostname git.invalid' >&2; exit 255")
        self.fails_then_recovers("could not be reached: ssh: Could not resolve", lambda: None, "--remote", SSH_URL)

    def test_a_remote_that_never_answers(self):
        self.b.configure(sync={"timeoutSeconds": 1})
        self.with_ssh("sleep 600")
        self.fails_then_recovers("no answer in 1 s", self.b.configure, "--remote", SSH_URL)

    def test_ssh_finds_no_terminal_to_ask_for_a_passphrase_on(self):
        self.with_ssh("read answer < /dev/tty; exit 255")
        self.fails_then_recovers("wants credentials", lambda: None, "--remote", SSH_URL)

    def test_git_does_not_ask_for_a_password_and_a_token_in_the_url_is_not_shown(self):
        self.script(self.root / "helpers/git-remote-https", f"echo url=https://git.invalid | {GIT} credential fill")
        self.b.env["GIT_EXEC_PATH"] = str(self.root / "helpers")
        url = "https://me:hunter2@git.invalid/memory.git"
        said = self.fails_then_recovers("wants credentials", lambda: self.b.env.pop("GIT_EXEC_PATH"), "--remote", url)
        self.assertNotIn("hunter2", said)

    def test_a_rejected_push_is_reported_until_one_succeeds(self):
        hook = self.script(self.remote / "hooks/pre-receive", "echo 'closed for the day' >&2; exit 1")
        self.assertRegex(self.b.sync(code=1).stderr, "rejected the push.*closed for the day")
        self.assertEqual(self.b.texts(), [RULE, PORT])
        self.assertIn("Sync has failed", self.b.mem("status", code=None).stdout)
        hook.unlink()
        self.settle(self.b, self.a)
        self.assertNotIn("Sync has failed", self.b.mem("status", code=None).stdout)

    def test_a_push_that_loses_a_race_merges_again_and_is_never_forced(self):
        first = self.git(self.remote, "rev-parse", "main")
        self.a.learn(DATABASE)
        self.a.sync()
        second = self.git(self.remote, "rev-parse", "main")
        self.git(self.remote, "update-ref", "refs/heads/main", first)
        overtake = f"{GIT} -C {self.remote} update-ref refs/heads/main {second} {first} 2>/dev/null"
        self.script(self.root / "bin/git", f'case "$*" in *" push "*) {overtake} ;; esac; exec {GIT} "$@"')
        self.b.sync()
        self.git(self.remote, "merge-base", "--is-ancestor", second, "main")
        self.assertEqual(self.b.texts(), [RULE, DATABASE, PORT])

    def test_a_remote_with_something_unfit_in_it_is_refused_whole(self):
        good = self.git(self.remote, "rev-parse", "main")
        stone = b'{"id":"../../x","why":"deleted","at":"","hash":"","scope":"","anchors":[],"session":""}'
        self.b.mem("sync")
        notes = self.b.notes()
        for path, content, mode, says in [
            (".memory-format", b"2\n", "100644", "note format 2.*Update memory-agent"),
            ("user/new.md", b"---\nformat: 2\n---\n- A fact.\n", "100644", "note format 2.*Update memory-agent"),
            ("user/link.md", b"../../config.json", "120000", "user/link.md is a symlink"),
            ("user/../../escaped.md", b"- Out.\n", "100644", "not a safe path"),
            (".git/hooks/post-merge", b"#!/bin/sh\n", "100755", "not a safe path"),
            ("user/a\\..\\..\\b.md", b"- Out.\n", "100644", "not a safe path"),
            ("user/big.md", b"x" * (6 << 20), "100644", "user/big.md is too large"),
            ("user/clash.md", b"<<<<<<< ours\n- One.\n>>>>>>> theirs\n", "100644", "conflict markers"),
            (".tombstones/aaaaaaaa.json", stone, "100644", "is damaged"),
        ]:
            with self.subTest(path):
                self.git(self.remote, "update-ref", "refs/heads/main", good)
                self.put_on(self.remote, "main", path, content, mode)
                tip = self.git(self.remote, "rev-parse", "main")
                self.assertRegex(self.b.sync(code=1).stderr, says)
                self.assertEqual((self.b.notes(), self.git(self.remote, "rev-parse", "main")), (notes, tip))
        self.assertEqual(list(self.root.rglob("escaped.md")), [])
        self.git(self.remote, "update-ref", "refs/heads/main", good)
        self.settle(self.b, self.a)

    def test_other_files_on_the_remote_stay_there(self):
        self.put_on(self.remote, "main", "state/format", b"9\n")
        self.assertIn("outside the store, such as state/format", self.b.sync().stderr)
        self.assertFalse((self.b.knowledge / "state").exists())
        self.assertEqual(self.git(self.remote, "show", "main:state/format"), "9")

    def test_notes_are_not_pushed_into_a_repository_of_code(self):
        code = self.bare("code.git")
        self.put_on(code, "main", "src/app.py", b"print()\n")
        self.fails_then_recovers("not a repository of notes", lambda: None, "--remote", code)
        self.assertEqual(self.git(code, "rev-list", "--count", "--all"), "1")

    def test_a_new_repository_with_a_readme_and_another_branch_name_is_used_as_it_is(self):
        self.remote = self.bare("hosted.git")
        self.put_on(self.remote, "trunk", "README.md", b"# memory\n")
        self.settle(self.a, self.b)
        self.assertEqual(self.git(self.remote, "branch", "--format=%(refname:short)"), "trunk")
        self.assertEqual(self.git(self.remote, "show", "trunk:README.md"), "# memory")

    def test_a_note_that_cannot_be_read_stops_the_sync_and_is_not_taken_for_deleted(self):
        note = self.b.note(RULE)
        text = note.read_text()
        note.write_text(f"{text}<<<<<<< HEAD\n")
        self.fails_then_recovers("cannot be read.*Fix it", lambda: note.write_text(text))

    def test_locks_that_a_killed_git_left_are_cleared(self):
        self.b.mem("sync")
        for name in ("config.lock", "HEAD.lock", "index.lock", "refs/heads/main.lock"):
            (self.b.knowledge / ".git" / name).touch()
            os.utime(self.b.knowledge / ".git" / name, (0, 0))
        self.settle(self.b, self.a)

    def test_a_kill_at_any_step_is_recovered_by_the_next_run(self):
        self.a.learn(DATABASE)
        self.settle(self.a, self.b)
        self.b.edit(self.b.fact(RULE), "Always lint first.")
        self.b.mem("merge")
        self.a.mem("forget", self.a.fact(PORT)["id"], "--yes")
        self.a.edit(self.a.fact(DATABASE), "The database is Postgres 17.")
        self.a.sync()
        places = (self.b.home, self.remote)
        for place in places:
            shutil.copytree(place, f"{place}.before")
        self.b.sync()
        undisturbed = self.b.notes()
        for step in range(1, 500, 1 if os.environ.get("MEM_SYNC_SEEDS") else 37):
            for place in places:
                shutil.rmtree(place)
                shutil.copytree(f"{place}.before", place)
            command = [sys.executable, "-c", KILLER, str(REPO), str(step)]
            if not (code := subprocess.run(command, env=self.b.env, capture_output=True).returncode):
                break
            with self.subTest(step):
                self.assertEqual(code, 9)
                self.b.sync()
                self.assertEqual((self.b.notes(), self.b.files_holding("port 8443")), (undisturbed, []))
                self.assertIn("Always lint first.", self.git(self.remote, "grep", "-h", "lint", "main"))
                self.b.mem("check")
        self.assertGreater(step, 30)
