import json
import subprocess
import sys

from input.dates import any_time
from input.handlers import HANDLERS, load
from input.source import Source
from support import REPO, SHARED, needs_shared
from support import formats as f
from support.formats import ANSWERED, ASKED, AT, FILES, NOISE, write
from support.sandbox import InProcess

SAID = [("user", ASKED), ("assistant", ANSWERED)]


class Reading(InProcess):
    def said(self, *paths):
        return [
            (turn["role"], turn["text"]) for session in self.records("distill", *paths) for turn in session["turns"]
        ]

    def stored(self):
        records = (
            json.loads(line)
            for path in (self.home / "state/evidence").rglob("*.jsonl")
            for line in path.read_bytes().splitlines()
        )
        return [(record["role"], record["text"]) for record in records if "turn" in record]

    def sample(self, ending):
        [name] = [name for name in FILES if name.endswith(ending)]
        return write(self.user_home / name, FILES[name][1])


class EveryFormat(Reading):
    def test_only_what_was_said_is_read_however_the_file_was_saved(self):
        savings = {
            "plain": lambda text: text.encode(),
            "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
            "UTF-16": lambda text: text.encode("utf-16"),
            "no last line end": lambda text: text.rstrip("\n").encode(),
        }
        for name, (agent, text) in FILES.items():
            for saving, encoded in savings.items():
                with self.subTest(name, saving=saving):
                    [session] = self.records("distill", write(self.root / saving / name, encoded(text)))
                    self.assertEqual([(turn["role"], turn["text"]) for turn in session["turns"]], SAID)
                    self.assertEqual(session["agent"], agent)
                    if agent != "aider" and ("2026" in text or "1772359200" in text):
                        self.assertEqual(session["turns"][0]["at"], AT)

    def test_a_file_is_known_by_its_content_and_by_one_handler(self):
        for name, (agent, text) in FILES.items():
            with self.subTest(name):
                path = write(self.root / "download", text)
                claimed = [handler for handler in HANDLERS if load(handler).claims(Source(path))]
                self.assertEqual(len(claimed), agent != "generic", claimed)
                self.assertEqual(self.said(path), SAID)

    def test_a_file_cut_anywhere_gives_what_is_whole_or_a_cause(self):
        for name, (_, text) in FILES.items():
            for length in (9, len(text) // 3, len(text) - 9):
                with self.subTest(name, length=length):
                    done = self.mem("distill", write(self.root / name, text[:length]), code=None)
                    self.assertTrue(NOISE not in done.stdout or name.endswith("v2.jsonl"))  # Its patch is cut off.
                    if name.endswith(".json") or (name.endswith(".jsonl") and length > len(text) / 2):
                        self.assertIn("cut short", done.stderr)

    def test_a_log_that_was_saved_again_as_a_list_or_indented_reads_the_same(self):
        for name, (_, text) in FILES.items():
            records = [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else []
            for saved in (f.pretty(records), "\n".join(map(f.pretty, records)), text.replace("\n", "\r")) * bool(
                records
            ):
                with self.subTest(name, start=saved[:3]):
                    self.assertEqual(self.said(write(self.root / name, saved)), SAID)

    def test_a_known_tool_with_an_unknown_layout_is_reported(self):
        drifted = [
            f.codex({"type": "user_message", "words": ASKED}),
            f.lines({"sessionId": "1", "projectHash": "0"}, {"id": "1", "speaker": "person", "words": ASKED}),
            f.lines({"type": "user.message", "data": {"words": ASKED}}),
            f.lines({"type": "session", "id": "1", "cwd": "/"}, {"type": "message", "words": ASKED}),
            f.pretty({"sessionId": "1", "history": [{"words": ASKED}]}),
            f.pretty([{"uuid": "1", "chat_messages": [{"words": ASKED}]}]),
            f.pretty([{"mapping": {"a": {"parent": None}, "b": {"parent": "a", "words": ASKED}}}]),
            f.pretty({"responderUsername": "x", "requests": [{"words": ASKED}]}),
            f.lines(*[{"a": 1, "words": ASKED}] * 15),
        ]
        for text in drifted:
            with self.subTest(text):
                self.assertRegex(
                    self.mem("distill", write(self.root / "x.json", text), code=1).stderr, "Skipped .*know"
                )

    def test_opencode_before_its_database_and_as_it_exports(self):
        info = {"id": "ses_1", "projectID": "p", "directory": f.CWD, "time": {}}
        message, part = {"role": "user", "time": {"created": f.MS}}, {"type": "text", "text": ASKED}
        storage = self.user_home / ".local/share/opencode/storage"
        for name, value in (("session/p/ses_1", info), ("message/ses_1/msg_1", message), ("part/msg_1/prt_1", part)):
            write(storage / f"{name}.json", f.pretty(value))
        export = write(
            self.root / "export.json", f.pretty({"info": info, "messages": [{"info": message, "parts": [part]}]})
        )
        self.assertEqual([self.said(storage), self.said(export)], [SAID[:1]] * 2)

    def test_a_claude_code_file_loads_no_other_handler(self):
        script = "import sys, pathlib; from input.distill import *;"
        script += "list(distill(Source(pathlib.Path(sys.argv[1])))); print(*sys.modules)"
        path = self.transcript().user(ASKED).path
        loaded = subprocess.run(
            [sys.executable, "-c", script, path], cwd=REPO, env=self.env, capture_output=True, text=True
        ).stdout.split()
        self.assertEqual(
            {name.split(".")[2][:11] for name in loaded if name.startswith("input.handlers.")}, {"claude_code"}
        )

    def test_dates_in_other_spellings(self):
        spellings = (
            "Mar 1, 2026, 5:00:00\u202fAM EST",
            "1 Mar 2026, 10:00:00 GMT",
            "1. 3. 2026 11:00:00 SEČ",
            "1 mars 2026, 11:00:00 CET",
            "1 de mar. de 2026, 07:00:00 BRT",
            "2026/03/01 19:00:00 JST",
            "2026年3月1日 下午6:00:00 GMT+8",
            "1 мар. 2026 г., 13:00:00 MSK",
            "Sun, 01 Mar 2026 15:30:00 +0530",
            "Sun Mar  1 10:00:00 2026",
            "2026. 3. 1. 오후 7:00:00 KST",
            "1772359200",
        )
        self.assertEqual({text: any_time(text) for text in spellings}, dict.fromkeys(spellings, AT))
        self.assertEqual([any_time(text) for text in ("01/03/2026 10:00", "31/02/2026", "soon")], [None] * 3)


class TakenBack(Reading):
    def test_a_codex_rollback_that_arrives_later_retracts_the_turn(self):
        events = [
            {"type": "user_message", "message": "The licence is MIT."},
            {"type": "thread_rolled_back", "num_turns": 1},
        ]
        path = write(self.root / "rollout.jsonl", f.codex(*events))
        self.backfill(path)
        self.assertEqual(self.texts(), ["The licence is MIT."])
        self.backfill(write(path, f.codex(*events, {"type": "user_message", "message": ASKED})))
        self.assertEqual(self.texts(None), ["The staging server listens on port 8443."])

    def test_a_gemini_rewind_takes_back_what_follows_it(self):
        first, second = ({"id": name, "type": "user", "content": name} for name in (NOISE, ASKED))
        log = f.lines({"sessionId": "1", "projectHash": "0"}, first, {"$rewindTo": NOISE}, second)
        self.assertEqual(self.said(write(self.root / "chat.jsonl", log)), SAID[:1])

    def test_a_prompt_edited_between_two_exports_is_retracted(self):
        chat = f.chatgpt(asked="The licence is MIT.")
        self.backfill(write(self.root / "one.json", f.pretty([chat])))
        chat["mapping"]["new"], chat["current_node"] = f.chatgpt_node("root", "user", ASKED), "new"
        self.backfill(write(self.root / "two.json", f.pretty([chat])))
        self.assertEqual(self.texts(None), ["The staging server listens on port 8443."])


class SavedTwice(Reading):
    def test_a_specstory_copy_counts_once_whichever_comes_first(self):
        original = self.transcript("s1").user(ASKED).assistant(ANSWERED).path
        copy = write(self.root / "copy.md", f.specstory("Claude Code", "s1", ("User", ASKED), ("Agent", ANSWERED)))
        for number, order in enumerate([(original, copy), (copy, original)]):
            self.env["MEM_HOME"] = str(self.root / f"memory{number}")
            self.home = self.root / f"memory{number}"
            self.configure()
            for path in order:
                self.backfill(path)
            self.assertEqual(self.stored(), SAID)
            self.assertEqual(self.said(*order), SAID)

    def test_a_cursor_session_in_both_forms_counts_once_and_keeps_its_project(self):
        self.sample("k1.jsonl")
        f.cursor_database(self.user_home / ".config/Cursor/User/globalStorage/state.vscdb", "k1")
        self.backfill(self.user_home)
        self.assertEqual(self.stored(), SAID)
        self.assertIn("projects/app-", self.facts()[0]["note"])

    def test_both_forms_of_a_gemini_session_and_of_a_takeout_count_once(self):
        self.backfill(*map(self.sample, ("session-1.json", "session-1.jsonl", "MyActivity.json", "ten.html")))
        self.assertEqual(self.stored(), SAID * 2)

    def test_a_codex_fork_that_replays_its_parent_adds_only_its_own_turns(self):
        parent = FILES[".codex/sessions/2026/03/01/rollout-old.jsonl"][1]
        own = f.lines(f.codex_line("event_msg", type="user_message", message="Thanks."))
        fork = (
            f.lines(f.codex_line("session_meta", id="fork", forked_from_id="c1"))
            + parent.replace("03-01", "04-01")
            + own
        )
        self.backfill(write(self.root / "a.jsonl", parent), write(self.root / "b.jsonl", fork))
        self.assertCountEqual(self.stored(), [*SAID, ("user", "Thanks.")])


class Capture(Reading):
    def test_every_agent_is_found_without_any_configuration(self):
        project = self.folder("home/app")
        self.mem("capture", cwd=project)
        exports = ("saved", "chatgpt", "claude", "Takeout", "logs")
        names = [
            name
            for name in FILES
            if not name.startswith(exports) and (sys.platform == "linux" or ".config" not in name)
        ]
        for name in names:
            write(self.user_home / name, FILES[name][1])
        self.assertEqual(self.records("capture", cwd=project)[0]["queued"], len(names))
        self.assertEqual(self.records("capture")[0], {"files": len(names), "queued": 0, "baseline": False})

    def test_old_history_in_a_newly_seen_project_is_left_for_backfill(self):
        path = self.sample("history.md")
        self.mem("capture")
        self.assertEqual(self.records("capture", cwd=path.parent)[0]["queued"], 0)
        write(path, path.read_text(encoding="utf-8") + "\n#### More  \n")
        self.assertEqual(self.records("capture")[0]["queued"], 1)

    def test_a_change_that_is_only_in_the_wal_file_is_read(self):
        path = self.user_home / ".local/share/opencode/opencode.db"
        db = f.opencode_database(path)
        self.addCleanup(db.close)
        self.mem("capture")
        before = path.read_bytes()
        for number, (text, synthetic) in enumerate([(NOISE, True), (ASKED, False), ("Thanks.", False)]):
            f.opencode_says(db, number, text, synthetic=synthetic)
            self.mem("cycle", "--backend", "rules")
        self.assertEqual((self.stored(), path.read_bytes()), ([SAID[0], ("user", "Thanks.")], before))
        self.assertEqual(self.records("capture")[0]["queued"], 0)

    def test_a_database_is_left_as_it_was_and_its_other_tables_cannot_be_read(self):
        path = self.root / "data/opencode.db"
        db = f.opencode_database(path)
        f.opencode_says(db, 1, ASKED)
        db.close()
        self.assertEqual((self.said(path), list(path.parent.iterdir())), (SAID[:1], [path]))
        from core.errors import Unreadable
        from input.database import opened

        with self.assertRaisesRegex(Unreadable, "prohibited"), opened(Source(path), ("session",)) as reader:
            reader.execute("SELECT value FROM credential")

    def test_side_files_are_counted_in_one_line_and_never_stored(self):
        self.sample("rollout-new.jsonl")
        side = (
            ".codex/auth.json",
            ".codex/history.jsonl",
            ".codex/log/tui.log",
            ".codex/AGENTS.md",
            ".gemini/settings.json",
            ".claude/projects/a/s/tool-results/1.txt",
            ".claude/paste.png",
            ".ssh/notes.txt",
            "app/.env",
            "app/main.py",
        )
        for name in side:
            write(
                self.user_home / name,
                f.lines({"role": "user", "text": NOISE}) if ".json" in name else f"The {NOISE} is here.",
            )
        warnings = self.backfill(self.user_home).stderr
        self.assertIn(f"Passed over {len(side)} files", warnings)
        self.assertEqual((self.files_holding(NOISE), "Skipped" in warnings), ([], False))

    def test_the_memory_home_is_never_read_as_documents(self):
        self.backfill(self.sample("rollout-new.jsonl"))
        self.assertEqual(self.said(self.root), SAID)


@needs_shared
class PublicSamples(Reading):
    def test_every_client_sample_gives_what_was_typed(self):
        top = SHARED / "client-samples"
        for name, expected in json.loads((top / "expected.json").read_text())["files"].items():
            sessions = self.records("distill", top / name)
            cases = [
                (expected, sessions),
                *((own, [s for s in sessions if s["id"] == key]) for key, own in expected.get("sessions", {}).items()),
            ]
            for wanted, found in cases:
                with self.subTest(name):
                    typed = [turn["text"] for session in found for turn in session["turns"] if turn["role"] == "user"]
                    extra = wanted.get("in_tool_results", []) + wanted.get("commands", [])
                    self.assertEqual(
                        [text for text in typed if text not in extra],
                        [text for text in wanted["human"] if text not in wanted.get("rewound", [])],
                    )
                    self.assertLessEqual(set(wanted.get("in_tool_results", [])), set(typed))
                    self.assertEqual([mark for mark in wanted.get("not_human", []) if mark in "".join(typed)], [])

    def test_no_public_file_is_unreadable_or_claimed_twice(self):
        self.assertIn("; 0 skipped.", self.mem("distill", SHARED / "data").stderr)
        for path in filter(
            lambda path: path.is_file(), [*SHARED.glob("data/**/*"), *SHARED.glob("client-samples/**/*")]
        ):
            claimed = [handler for handler in HANDLERS if load(handler).claims(Source(path))]
            self.assertLessEqual(len(claimed), 1, (path, claimed))
