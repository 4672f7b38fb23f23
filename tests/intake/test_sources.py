"""History in the places and forms that current clients keep it in."""

import json
import shutil
import sys
import unittest
import zipfile

from support import formats as f
from support.formats import ANSWERED, ASKED, CWD, MS, NOISE, blocks, lines, write
from support.sandbox import InProcess


class Sources(InProcess):
    def found(self):
        """What a backfill stores from the usual places: each session's project, and its words."""
        self.backfill(code=None)
        self.assertEqual(self.files_holding(NOISE), [])
        return sorted((each["project"] or "", each["turns"]) for each in self.records("sessions", "--all"))


class CurrentClients(Sources):
    def test_opencode_2_without_subagents_or_a_reply_that_is_still_coming(self):
        db = f.opencode_database(self.user_home / ".local/share/opencode/opencode.db")
        self.addCleanup(db.close)
        db.executescript(
            "CREATE TABLE session_v2 AS SELECT * FROM session; DELETE FROM session;"
            "INSERT INTO session_v2 VALUES ('sub', 'ses_1', '/srv/app', '', 1, 1);"
            "CREATE TABLE session_message (session_id, type, seq, time_created, time_updated, data)"
        )
        messages = (
            ("ses_1", "user", {"text": ASKED}),
            ("ses_1", "assistant", {"content": blocks(ANSWERED), "finish": "stop"}),
            ("ses_1", "synthetic", {"text": NOISE}),
            ("ses_1", "assistant", {"content": blocks(NOISE)}),
            ("sub", "user", {"text": NOISE}),
        )
        for n, (name, kind, data) in enumerate(messages):
            db.execute("INSERT INTO session_message VALUES (?,?,?,?,?,?)", (name, kind, n, MS, MS, json.dumps(data)))
        self.assertEqual(self.found(), [(CWD, 2)])

    def test_clines_sessions_go_to_the_remote_in_their_manifest(self):
        messages = [
            {"role": "user", "content": blocks(f'<user_input mode="act">{ASKED}</user_input>'), "ts": MS},
            {"role": "user", "content": blocks(NOISE), "metadata": {"userRunSpan": 0}},
        ]
        folder, body = self.user_home / ".cline/data/sessions/s", {"version": 1, "sessionId": "s", "agent": "lead"}
        write(folder / "s.messages.json", f.pretty({**body, "messages": messages}))
        write(folder / "s.json", f.pretty({"cwd": CWD, "metadata": {"git": {"url": "git@example.com:acme/app.git"}}}))
        self.assertEqual(self.found(), [("example.com/acme/app", 1)])

    def test_antigravity_is_placed_by_its_side_files_and_its_copies_and_subagents_are_left(self):
        app = self.user_home / ".gemini/antigravity-cli"
        for name, asked in (("listed", "One."), ("typed", "Two."), ("short", "Three."), ("sub", NOISE)):
            write(app / f"brain/{name}/.system_generated/logs/transcript_full.jsonl", f.antigravity(asked))
            write(app / f"brain/{name}/.system_generated/logs/transcript.jsonl", f.antigravity(NOISE))
        prompts = ({"conversationId": "typed", "workspace": "/srv/b"}, {"display": "Three.", "workspace": "/srv/c"})
        write(app / "history.jsonl", lines(*prompts))
        f.database(
            app / "conversation_summaries.db",
            "CREATE TABLE conversation_summaries (conversation_id, workspace_uris, parent_conversation_id);"
            """INSERT INTO conversation_summaries VALUES ('listed', '["file:///srv/a%20a"]', ''), ('sub', '', 'x')""",
        ).close()
        self.assertEqual([project for project, _ in self.found()], ["/srv/a a", "/srv/b", "/srv/c"])

    def test_a_claude_export_in_parts_is_read_and_its_list_of_links_says_what_to_do(self):
        folder = self.folder("export")
        links = {"data_files": [{"export_url": "https://example.com/1", "filename": "conversations-000.zip"}]}
        write(folder / "manifest-1.json", f.pretty(links))
        self.assertIn("Download and name", self.mem("distill", folder, code=None).stderr)
        chats = [{"uuid": "c", "chat_messages": [{"uuid": "m", "sender": "human", "text": ASKED}]}]
        for name, member, content in (("conversations", "conversations", chats), ("light_metadata", "users", [{}])):
            with zipfile.ZipFile(folder / f"{name}-000.zip", "w") as part:
                part.writestr(f"{member}.json", json.dumps(content))
        done = self.mem("distill", folder)
        self.assertEqual(("8443" in done.stdout, "Skipped" in done.stderr), (True, False))


class Places(Sources):
    def packed_rollout(self):
        """A Zstandard frame of one stored block."""
        data = f.codex({"type": "user_message", "message": ASKED}).encode()
        frame = b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little")
        write(self.user_home / ".codex/sessions/2026/03/01/rollout-1.jsonl.zst", frame + data)

    @unittest.skipIf(sys.version_info >= (3, 14), "this Python reads Zstandard itself")
    def test_a_packed_rollout_that_cannot_be_read_is_named_until_it_can(self):
        self.packed_rollout()
        self.assertEqual(self.found(), [])
        self.assertRegex(self.mem("status", code=None).stdout, r"rollout-1\.jsonl\.zst.*Install the `zstd` program")
        if not (program := shutil.which("zstd")):
            self.skipTest("zstd is not installed")
        (self.root / "bin/zstd").symlink_to(program)
        self.mem("cycle", "--yes")
        self.assertIn("8443", " ".join(self.texts()))

    def test_a_linked_folder_is_followed_and_a_loop_is_not(self):
        folder = self.transcript(cwd=CWD).user(ASKED).path.parent
        folder.symlink_to(folder.rename(self.root / "second-disk"))
        (folder / "loop").symlink_to(folder.parent)
        self.assertEqual(len(self.records("distill", folder.parent)), 1)
        self.assertEqual(self.found(), [(CWD, 1)])

    def test_the_configured_format_chooses_the_handler(self):
        header = {"kind": "a host's own first line"}
        said = {"type": "message", "id": "1", "message": {"role": "user", "content": blocks(ASKED)}}
        write(self.root / "logs/1.jsonl", lines(header, {"type": "session", "id": "i", "cwd": CWD}, said))
        self.configure(agents=[{"adapter": "pi", "transcripts": {"dir": str(self.root / "logs"), "format": "pi"}}])
        [session] = self.records("distill", self.root / "logs")
        self.assertEqual((session["agent"], session["project"]), ("pi", CWD))
