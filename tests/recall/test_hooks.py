import json
import os
import shutil
import subprocess
import sys
import threading
import unicodedata

from support import REPO
from support.fake_claude import FakeClaude
from support.sandbox import InProcess

FACT = "The staging server listens on port 8443."
HEAVY = {"re", "json", "pathlib", "dataclasses", "typing", "hashlib", "sqlite3", "argparse", "enum", "collections"}


class SessionStart(FakeClaude):
    def _run_mem(self, args, *rest):
        """Only a hook needs a process of its own."""
        return (FakeClaude if "hook" in args else InProcess)._run_mem(self, args, *rest)

    def setUp(self):
        super().setUp()
        self.transcript().user(FACT)
        self.backfill()

    def imports(self):
        command = [sys.executable, "-S", "-X", "importtime", REPO / "mem.py", "hook", "claude-code", "session-start"]
        payload = json.dumps({"cwd": str(self.project)})
        done = subprocess.run(command, input=payload, env=self.env, capture_output=True, encoding="utf-8")
        self.assertIn("8443", done.stdout)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    def test_the_model_gets_what_inject_prints_and_the_person_one_line(self):
        context, notice = self.start()
        self.assertEqual(context, self.mem("inject", "--full").stdout)  # Recall cannot follow a session with no id.
        self.assertEqual(notice, "Memory: loaded 1 fact for app.")
        self.assertNotIn("8443", self.start(cwd=self.folder("work/other"))[0])

    def test_a_second_start_and_the_first_after_a_cycle_import_nothing_heavy(self):
        self.assertLess({"re", "sqlite3"}, self.imports())
        self.assertEqual(self.imports() & HEAVY, set())
        self.transcript().on("2026-02-01").user("The cache server listens on port 6380.").user("Now tidy the lexer")
        self.mem("cycle", "--backend", "rules")
        self.assertEqual(self.imports() & HEAVY, set())
        self.assertIn("6380", self.start()[0])

    def test_the_last_session_is_reported_even_when_no_model_may_read_it(self):
        self.start()
        self.hook("session-end", self.transcript().on("2026-02-01").user("Now tidy the lexer").assistant("Half done."))
        self.settle()
        context, notice = self.start()
        self.assertIn("tidy the lexer", context)
        self.assertIn("/memory-refresh", notice)

    def test_an_edit_to_a_note_the_instructions_or_the_config_shows_at_once(self):
        self.start()
        note = self.home / self.facts()[0]["note"]
        note.write_text(note.read_text().replace("- The staging server listens on port 8443", "- Staging is on 9443"))
        self.assertIn("Staging is on 9443", self.start()[0])
        (self.project / "CLAUDE.md").write_text("Staging is on 9443.\n")
        self.assertNotIn("Staging is on 9443", self.start()[0])
        self.configure(projects={"exclude": [str(self.project)]})
        self.assertEqual(self.start(), ("", ""))

    def test_an_edit_to_a_shown_fact_shows_at_once_among_hundreds_of_notes(self):
        note = self.home / self.facts()[0]["note"]
        for number in range(400):
            (note.parent / f"{number}.md").write_text("# Empty\n")
        self.start()
        note.write_text(note.read_text().replace("- The staging server listens on port 8443", "- Staging is on 9443"))
        self.assertIn("Staging is on 9443", self.start()[0])

    def test_an_edit_to_a_large_project_shows_while_a_run_holds_the_lock(self):
        note = self.note_holding(FACT)
        (note.parent / "long.md").write_text("# Long\n\n" + "Prose. " * 80_000)
        self.start()
        asked, answer = threading.Event(), threading.Event()
        self.model(extract=lambda _: asked.set() or (answer.wait(120) and {"atoms": []}))
        self.hook("session-end", self.transcript().user("Now tidy the lexer"))
        self.addCleanup(answer.set)
        self.assertTrue(asked.wait(120))
        self.edit(note, "- The staging server", "- The preview server")
        self.assertIn("preview server", self.start()[0])
        answer.set()
        self.settle()
        self.assertIn("preview server", self.start()[0])

    def test_forgotten_text_is_in_no_prebuilt_file(self):
        self.start()
        self.mem("forget", "--match", "8443", "--yes")
        self.assertEqual(self.files_holding("8443"), [])
        self.assertNotIn("8443", self.start()[0])

    def test_a_damaged_or_deleted_cache_changes_nothing(self):
        first = self.start()
        for damage in (b"", b"{", b'{"key": 3}', b"\xff" * 99):
            for path in (self.home / "state/cache/start").iterdir():
                path.write_bytes(damage)
            self.mem("merge")
            self.assertEqual(self.start(), first)
        shutil.rmtree(self.home / "state/cache")
        self.assertEqual(self.start(), first)

    def test_a_broken_config_is_said_aloud(self):
        self.start()
        (self.home / "config.json").write_text("{ nope")
        for said in self.start():
            self.assertIn("config.json, line 1", said)

    def test_garbage_an_open_stdin_and_a_held_lock_all_return_with_exit_0(self):
        import fcntl

        with open(self.home / "state/lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.configure(background={"enabled": False})
            for garbage in (
                "",
                "\0\x1b",
                "[1]",
                '{"cwd": 5, "transcript_path": []}',
                '{"cwd": "\\u0000"',
                '{"a":' * 9999 + "}",
            ):
                self.assertIn("8443", self.mem("hook", "claude-code", "session-start", stdin=garbage).stdout)
                self.assertEqual(self.mem("hook", "claude-code", "session-end", stdin=garbage).stdout, "")
            command = [sys.executable, REPO / "mem.py", "hook", "claude-code", "session-start"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            with subprocess.Popen(command, env=self.env, cwd=self.project, **pipes) as hook:
                self.assertEqual((hook.wait(60), b"8443" in hook.stdout.read()), (0, True))
        self.assertIn("the events are", self.mem("hook", "claude-code", "lunch").stderr)
        self.assertIn("the agents are", self.mem("hook", "nobody", "session-start").stderr)

    def test_a_missing_home_is_reported_and_not_replaced(self):
        self.assertIn("/memory-setup", self.start(env={"MEM_HOME": str(self.root / "new")})[1])
        self.folder("home/.config/memory-agent").joinpath("home").write_text(str(self.root / "unmounted"))
        self.assertIn("is missing", self.start(env={"MEM_HOME": ""})[1])
        self.hook("session-end", self.transcript().user(FACT), env={"MEM_HOME": ""})
        self.assertFalse((self.root / "new").exists() or (self.root / "unmounted").exists())

    def test_windows_folders_legacy_streams_and_decomposed_names_give_valid_utf8(self):
        accented = "/work/café"
        self.transcript(cwd="D:\\Проект x").user("The сервер listens on port 7001.")
        self.transcript(cwd=unicodedata.normalize("NFD", accented)).user("The till listens on port 7002.")
        self.backfill()
        for _ in ("built", "prebuilt"):
            for cwd, expected in (("D:\\Проект x", "сервер listens on port 7001"), (accented, "7002")):
                payload = json.dumps({"cwd": cwd}, ensure_ascii=False)
                said = self.mem(
                    "hook", "claude-code", "session-start", stdin=payload, env={"PYTHONIOENCODING": "cp1252"}
                )
                self.assertIn(expected, json.loads(said.stdout)["hookSpecificOutput"]["additionalContext"])


class SessionEnd(FakeClaude):
    def test_an_ending_or_a_compaction_is_remembered_with_no_command(self):
        self.name_backend("rules")
        session = self.transcript().user(FACT)
        self.hook("pre-compact", session)
        self.settle()
        self.assertEqual(self.texts(), [FACT])
        self.hook("session-end", session.user("The cache server listens on port 6380."))
        self.settle()
        self.assertIn("6380", self.start()[0])
        self.assertIn("1 added", (self.home / "state/logs/cycle.log").read_text())

    def test_with_the_background_off_it_only_queues(self):
        self.configure(background={"enabled": False})
        self.hook("session-end", self.transcript().user(FACT))
        self.assertFalse((self.home / "state/started.lock").exists())
        self.assertEqual(self.records("status")[0]["queue"]["files"], 1)

    def test_an_agent_that_is_switched_off_is_neither_read_nor_told(self):
        self.transcript().user(FACT)
        self.backfill()
        self.configure(agents=[{"adapter": "claude-code", "enabled": False}])
        self.hook("session-end", self.transcript().user("The cache server listens on port 6380."))
        self.assertEqual((self.start(), list(self.home.glob("state/inbox/*"))), (("", ""), []))

    def test_twenty_hooks_with_stdin_left_open_start_one_worker_which_reads_them_all(self):
        self.fake_claude(f"import time\nwhile not os.path.exists({str(self.root / 'go')!r}): time.sleep(0.05)")
        self.addCleanup((self.root / "go").touch)
        self.name_backend("subscription")
        self.mem("capture")
        command, hooks = [sys.executable, REPO / "mem.py", "hook", "claude-code", "session-end"], []
        for number in range(20):
            session = self.transcript().user(f"Server {number} listens on port {8000 + number}.")
            hooks.append(subprocess.Popen(command, env=self.env, cwd=self.project, stdin=subprocess.PIPE))
            self.addCleanup(hooks[-1].stdin.close)
            hooks[-1].stdin.write(json.dumps({"transcript_path": str(session.path)}).encode())
            hooks[-1].stdin.flush()
        self.assertEqual({hook.wait(120) for hook in hooks}, {0})
        (self.root / "go").touch()
        self.settle()
        self.assertEqual((self.home / "state/logs/cycle.log").read_text().count("== "), 1)
        self.assertEqual(len(self.texts()), 20)

    def test_a_model_that_hangs_is_gone_with_its_worker_at_the_deadline_and_the_lock_recovers(self):
        self.fake_claude("import time; time.sleep(3600)")
        self.name_backend("subscription")
        for seconds in (3, 30):  # A busy machine may not reach the model within the first.
            self.configure(background={"timeLimitSeconds": seconds})
            self.hook("session-end", self.transcript("s1").user(FACT))
            self.settle()
            if self.calls():
                break
        self.until(lambda: not any(_alive(call["pid"]) for call in self.calls()))
        self.assertIn(f"stopped after {seconds} s", self.start()[1])
        self.fake_claude()
        self.mem("cycle", "--yes")
        self.assertEqual(self.texts(), [FACT])

    def test_logs_rotate(self):
        self.mem("cycle", "--background")
        for _ in range(4):
            with open(self.home / "state/logs/cycle.log", "a") as log:
                log.write("x" * 300_000)
            self.assertEqual(self.mem("cycle", "--background").stdout, "")
        self.assertEqual(sorted(os.listdir(self.home / "state/logs")), ["cycle.1.log", "cycle.2.log", "cycle.log"])
        self.assertLess((self.home / "state/logs/cycle.log").stat().st_size, 1000)


def _alive(pid):
    """A container may have nothing that collects ended orphans."""
    try:
        os.kill(pid, 0)
        if os.path.isdir("/proc/self"):
            with open(f"/proc/{pid}/stat") as status:
                return status.read().rpartition(") ")[2][0] != "Z"
    except (ProcessLookupError, FileNotFoundError):
        return False
    return True
