import os
import random
import shutil
import subprocess
import sys
import unittest
from unittest import mock

from support import REPO
from support.asking import Asking

OLD, NEW = "The staging database listens on port 5432.", "The staging database listens on port 6543."


class Searching(Asking):
    def found(self, *args, **options):
        return [hit["text"] for hit in self.records("search", *args, **options)]

    def chat(self, *texts, date="2026-01-10", **where):
        """One session for each text, which the assistant says, so that none becomes a fact."""
        for text in texts:
            self.transcript(**where).on(date).assistant(text)
        self.backfill()


class Words(Searching):
    def test_chinese_hits_down_to_two_characters_and_so_does_latin_glued_to_it(self):
        texts = "我们需要验证用户身份之后再继续", "这个指针是悬空的吗", "请检查itgc控制的报告", "サーバーの設定を確認"
        self.chat(*texts)
        for query, text in zip(("用户身份", "悬空", "itgc", "設定"), texts, strict=True):
            self.assertEqual(self.found(query), [text])
        self.assertEqual(self.found("悬"), [texts[1]])

    def test_chinese_titles_get_files_of_their_own(self):
        self.mem("remember", "登录需要用户身份", "--note", "用户身份")
        self.mem("remember", "悬空指针会崩溃", "--note", "悬空指针")
        self.assertEqual({fact["note"].rpartition("/")[2] for fact in self.facts()}, {"用户身份.md", "悬空指针.md"})
        self.assertEqual(self.found("悬空"), ["悬空指针会崩溃"])
        self.assertIn("悬空指针会崩溃", self.mem("show", "悬空指针").stdout)

    def test_stems_identifiers_paths_and_accents(self):
        cases = {
            "Deployments failed twice": ("deploy", "failing", "DEPLOYED"),
            "Look at parseRetryHeader first": ("retry header", "parseRetryHeader", "parse_retry_header"),
            "It is in src/auth/token_store.py somewhere": ("token_store.py", "src\\auth\\token_store.py", "tokenStore"),
            "Zoë wrote the café menu": ("zoe", "cafe\u0301", "written"),
            "Ported to C++ at last": ("c++",),
            "Сервер перезапущен": ("сервер",),
            "The configuration is frozen": ("config",),
        }
        self.chat(*cases, "Plan C is out")
        for text, queries in cases.items():
            for query in queries:
                self.assertEqual(self.found(query)[:1], [text], query)

    def test_no_query_is_a_syntax_error(self):
        self.said(OLD)
        marks = [
            '"',
            "'",
            "*",
            "(",
            ")",
            "NEAR",
            "AND",
            "NOT",
            "^",
            ":",
            "{",
            "%",
            "\\",
            "\x00",
            "\udc80",
            "🙂",
            "may",
            "0000-13",
        ]
        chance = random.Random(5)
        for _ in range(25):
            noise = " ".join(chance.choices(marks, k=4))
            self.assertIn(OLD, self.found(f"{noise} staging{chance.choice(marks[:5])}"))
        self.assertEqual(self.found("?!"), [])
        self.mem("search", " ", code=2)

    def test_without_fts5_a_scan_gives_the_same_answers(self):
        self.said(f"{OLD} Always vacuum the database.")
        self.chat("The configuration of the database is frozen", "这个指针是悬空的吗")
        queries = [
            ("database port",),
            ("config",),
            ("悬空",),
            ("database", "--kind", "rule"),
            ("database", "--since", "2026"),
        ]
        expected = [self.records("search", *query) for query in queries]
        shutil.rmtree(self.home / "state/cache")
        with mock.patch("engine.recall.search.index.has_fts5", return_value=False):
            self.assertEqual([self.records("search", *query) for query in queries], expected)
        self.assertNotIn(b"fts5", (self.home / "state/cache/search.db").read_bytes())
        self.assertTrue(all(expected))


class Ranking(Searching):
    def test_the_current_value_comes_first_even_when_the_old_one_is_asked_for(self):
        self.said(OLD)
        self.said(NEW, "2026-03-01")
        for query in ("staging database port", "5432"):
            hits = self.records("search", query)
            facts = [(hit["text"], hit["status"]) for hit in hits if hit["type"] == "fact"]
            self.assertEqual((hits[0]["text"], facts), (NEW, [(NEW, "current"), (OLD, "superseded")]))
        printed = self.mem("search", "5432").stdout
        self.assertRegex(printed, r"superseded by \w+ on 2026-03-01")
        self.assertIn("since replaced by", printed)

    def test_recency_breaks_a_tie_but_does_not_bury_a_better_match(self):
        self.chat("Rotate the signing key", "Flush the alpha queue", date="2021-01-01")
        self.chat("Rotate the access log", "Flush the omega queue", date="2026-01-01")
        self.assertEqual(self.found("flush queue")[0], "Flush the omega queue")
        self.assertEqual(self.found("rotate signing")[0], "Rotate the signing key")
        self.assertEqual(self.found("flush queue in January 2021")[0], "Flush the alpha queue")

    def test_repetition_breaks_a_tie(self):
        self.said("Never rebase the release branch.")
        self.said("Never rebase the release branch. Never delete the release branch.", "2026-01-11")
        self.assertEqual(self.found("release branch")[0], "Never rebase the release branch.")

    def test_an_answer_is_found_by_the_words_of_its_question(self):
        self.transcript().user("Which library parses the invoices?").assistant("That would be pdfplumber.")
        self.backfill()
        self.assertIn("That would be pdfplumber.", self.found("invoice library"))

    def test_common_words_still_find_the_turn_that_holds_them_all(self):
        session = self.transcript().assistant("alpha beta together")
        for number in range(30):
            session.assistant(f"{'alpha' if number < 15 else 'beta'} filler {number}").assistant("gap").assistant("gap")
        self.backfill()
        with mock.patch.multiple("engine.recall.search.corpus", RANKED=5, COUNTED=8):
            self.assertEqual(self.found("alpha beta")[0], "alpha beta together")


class Filters(Searching):
    def test_projects_stay_apart_unless_all_are_asked_for(self):
        other = self.folder("work/other")
        self.said("We use pnpm for packages.")
        self.said("We use yarn for packages.", cwd=other)
        self.mem("remember", "--project", "general", "Packages arrive on Mondays.")
        mine = {"We use pnpm for packages.", "Packages arrive on Mondays."}
        self.assertEqual(set(self.found("packages")), mine)
        self.assertEqual(set(self.found("packages", "--project", "other")), {"We use yarn for packages."})
        self.assertEqual(len(set(self.found("packages", "--all"))), 3)
        self.assertEqual(len(set(self.found("packages", cwd=self.user_home))), 3)
        self.assertEqual(self.found("pnpm", "--cwd", self.folder("unknown")), [])
        self.assertIn("--all", self.mem("search", "yarn").stderr)
        self.assertIn("other", self.mem("search", "x", "--project", "othr", code=1).stderr)
        self.configure(projects={"exclude": [str(other)]})
        self.assertEqual(self.found("yarn", "--all", "--only", "turns"), [])

    def test_date_kind_agent_and_limit(self):
        self.said("Always tag the release.")
        self.said("The release server runs on port 9000.", "2026-03-14")
        for words, number in {
            ("--since", "2026-03"): 2,
            ("--until", "2026-01-10"): 2,
            ("--since", "2026-03-15"): 0,
            ("--kind", "rule"): 1,
            ("--agent", "codex"): 0,
            ("--agent", "claude-code", "--only", "turns"): 2,
            ("--limit", "3"): 3,
        }.items():
            self.assertEqual(len(self.found("release", *words)), number, words)
        for words in (("--since", "soon"), ("--limit", "0"), ("--kind", "rule", "--only", "turns")):
            self.mem("search", "release", *words, code=2)

    def test_a_turn_shows_its_agent_date_and_files(self):
        self.transcript("s1").user("Why is login slow?").tool("ok", "Edit", str(self.project / "auth.py"))
        self.backfill()
        [hit] = self.records("search", "login")
        self.assertEqual(
            (hit["session"], hit["agent"], hit["at"]), ("claude-code:s1", "claude-code", "2026-01-10T09:00:10Z")
        )
        self.assertIn("2026-01-10 · claude-code:s1 · touched auth.py", self.mem("search", "login").stdout)


class TheIndex(Searching):
    def test_it_follows_new_turns_rewinds_and_hand_edits(self):
        session = self.said(OLD).assistant("Noted.")
        fork = session.last
        self.assertEqual(self.found("walrus"), [])
        session.user("What about the walrus?")
        self.backfill()
        self.assertEqual(self.found("walrus")[0], "What about the walrus?")
        session.last = fork
        session.user("What about the narwhal?")
        self.backfill()
        self.assertEqual((self.found("walrus"), self.found("narwhal")[0]), ([], "What about the narwhal?"))
        note = self.home / self.fact("5432")["note"]
        note.write_text(note.read_text().replace(f"- {OLD}", "- Staging moved to Frankfurt."))
        self.assertEqual(self.found("frankfurt"), ["Staging moved to Frankfurt."])
        note.unlink()
        self.assertEqual(self.found("frankfurt"), [])

    def test_it_is_rebuilt_when_missing_or_damaged(self):
        self.said(OLD)
        expected, index = self.records("search", "staging"), self.home / "state/cache/search.db"
        whole = index.read_bytes()
        for damaged in (
            b"",
            b"not a database" * 99,
            whole[: len(whole) // 2],
            whole[:4096] + b"\xff" * (len(whole) - 4096),
        ):
            index.write_bytes(damaged)
            self.assertEqual(self.records("search", "staging"), expected)
        shutil.rmtree(index.parent)
        self.assertEqual(self.records("search", "staging"), expected)

    def test_when_nothing_changed_it_loads_no_note_and_no_conversation(self):
        self.said(OLD)
        for _ in range(2):
            self.found("staging")
        command = [sys.executable, "-X", "importtime", REPO / "mem.py", "search", "staging"]
        done = subprocess.run(command, env=self.env, cwd=self.project, capture_output=True, encoding="utf-8")
        self.assertIn(OLD, done.stdout)
        self.assertNotRegex(done.stderr, r"core\.evidence|core\.notes\.(?!listing)|dataclasses")

    def test_an_empty_home_has_no_hits_and_is_not_created(self):
        for command in (("search", "x"), ("context", "x"), ("sessions",), ("show",), ("log",), ("review",)):
            self.mem(*command)
        self.assertEqual([path.name for path in self.home.iterdir()], ["config.json"])

    @unittest.skipIf(sys.platform == "win32", "it needs a pseudo-terminal")
    def test_colour_is_for_terminals_without_no_color(self):
        self.said(OLD)
        for env, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            reader, writer = os.openpty()
            command = [sys.executable, REPO / "mem.py", "search", "staging"]
            subprocess.run(command, env={**self.env, **env}, cwd=self.project, stdout=writer, check=True)
            self.assertEqual(b"\x1b[" in os.read(reader, 4096), coloured)
            os.close(reader), os.close(writer)
        self.assertNotIn("\x1b", self.mem("search", "staging").stdout)


class Reading(Searching):
    def test_why_shows_the_quote_in_its_conversation_and_what_it_replaced(self):
        self.said(OLD)
        self.transcript("s2").on("2026-03-01").assistant("Which port?").user(f"Hello. {NEW}").assistant("Understood.")
        self.backfill()
        printed = self.mem("why", f"[^{self.id_of('6543')}]").stdout
        order = (
            "user, 2026-03-01T00:00:20Z, claude-code:s2",
            "Which port?",
            "Hello.",
            f"> {NEW}",
            "Understood.",
            f"Replaced: {OLD}",
        )
        self.assertEqual(sorted(order, key=printed.index), list(order))
        self.assertEqual(self.records("why", self.id_of("5432"))[0]["replaced_by"]["text"], NEW)
        turn = self.records("search", "hello", "--only", "turns")[0]["id"]
        self.assertEqual(len(self.records("why", turn)[0]["turns"]), 3)
        stored = next((self.home / "state/evidence").rglob("s2*"))
        stored.write_text(stored.read_text().replace("6543", "1111"))
        self.assertIn("does not hold this quote", self.mem("why", self.id_of("6543")).stdout)

    def test_show_prints_a_note_without_quotes_or_past_values(self):
        self.said(OLD)
        self.said(f"By the way, t{NEW[1:]}", "2026-03-01")
        printed = self.mem("show", self.fact("6543")["note"]).stdout
        self.assertIn(f"- {NEW} ({self.id_of('6543')}, 2026-03-01)", printed)
        self.assertNotRegex(printed, "5432|By the way|<!--")
        self.assertIn("_unfiled.md", self.mem("show", "unfiled", code=1).stderr)

    def test_sessions_lists_date_length_agent_and_files_and_prints_one(self):
        session = self.transcript("first").user("Fix the login.").tool("ok", "Edit", str(self.project / "auth.py"))
        session.on("2026-01-10T09:30").assistant("Fixed.")
        self.said("Hello again.", "2026-02-01", name="second")
        self.assertEqual(
            [record["session"] for record in self.records("sessions")], ["claude-code:second", "claude-code:first"]
        )
        self.assertRegex(
            self.mem("sessions").stdout, r"2026-01-10 09:30 +app +claude-code:first +2 turns, 30 min .*auth.py"
        )
        self.assertEqual(len(self.records("sessions", "--until", "2026-01")), 1)
        self.assertIn("Fixed.", self.mem("sessions", "fir").stdout)

    def test_context_is_bounded_relevant_and_free_of_past_values(self):
        self.said(f"{OLD} Always back up the database before a migration. The docs are written in British English.")
        self.said(NEW, "2026-03-01")
        self.said(" ".join(f"The database table t{n}x has {n} replicas." for n in range(100, 160)), "2026-03-02")
        self.mem("remember", "Answer briefly.", "--kind", "rule", "--pin")
        text = self.mem("context", "migrate the staging database").stdout
        for wanted in ("Answer briefly.", "Always back up", NEW, "## Past sessions"):
            self.assertIn(wanted, text)
        self.assertNotRegex(text, "5432|British")
        for budget in (600, 1500, 4000):
            self.assertTrue(
                budget / 2 < len(self.mem("context", "database", "--budget", budget).stdout.encode()) <= budget
            )

    def test_explain_says_why_a_fact_is_left_out(self):
        self.said(f"{OLD} Always run the linter before a commit.")
        self.said(NEW, "2026-03-01")
        (self.project / "AGENTS.md").write_text("Always run the linter before a commit.\n")
        reasons = {reason["text"]: reason for reason in self.records("inject", "--explain")[0]["explain"]}
        self.assertTrue(reasons[NEW]["shown"])
        self.assertIn("superseded", reasons[OLD]["why"])
        self.assertRegex(self.mem("inject", "--explain").stdout, "left out .* Always run .* instruction file")
