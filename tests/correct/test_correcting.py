import json
from xml.etree import ElementTree

from support.asking import Asking
from support.model import atom

OLD, NEW = "The staging database listens on port 5432.", "The staging database listens on port 6543."
RULE = "Always run the linter before a commit."


class Remembering(Asking):
    def test_a_remembered_fact_is_the_users_word_and_survives_a_rebuild(self):
        self.said(OLD)
        [stored] = self.records("remember", NEW)
        self.rebuild()
        self.assertEqual((self.texts(), self.texts("superseded")), ([NEW], [OLD]))
        self.assertEqual((stored["by"], stored["receipts"][0]["role"]), ("edit", "user"))
        self.assertIn("6543", self.mem("inject").stdout)

    def test_of_two_said_within_a_second_the_later_wins(self):
        self.mem("remember", OLD)
        self.mem("remember", NEW)
        self.assertEqual(self.texts(), [NEW])

    def test_the_same_words_in_two_projects_are_two_facts_and_user_reaches_both(self):
        other = self.folder("work/other")
        self.mem("remember", OLD)
        self.mem("remember", OLD, cwd=other)
        self.mem("remember", "--user", RULE)
        self.assertEqual(len({fact["scope"] for fact in self.facts()}), 3)
        self.assertIn(RULE, self.mem("inject", cwd=other).stdout)

    def test_options_name_the_note_the_kind_and_what_it_replaces(self):
        self.said(RULE)
        words = ("--note", "../Work flow", "--kind", "decision", "--pin", "--replaces", self.id_of("linter")[:5])
        [fact] = self.records("remember", "-", *words, stdin="CI does the linting.\n")
        self.rebuild()
        self.assertEqual((self.texts(), fact["kind"], fact["pinned"]), (["CI does the linting."], "decision", True))
        self.assertRegex(fact["note"], r"^knowledge/projects/app-\w+/work-flow.md$")

    def test_secrets_are_left_out_and_what_is_no_fact_is_refused(self):
        key = "sk-ant-api03-" + "aB3dE6gH9j" * 5
        self.assertIn("secret", self.mem("remember", f"The billing key is {key} for now.").stderr)
        for text in (key, "  ", "word " * 200):
            self.mem("remember", text, code=1)
        self.assertEqual((self.files_holding(key), len(self.facts())), ([], 1))

    def test_what_was_forgotten_can_be_remembered_again(self):
        self.mem("remember", OLD)
        self.mem("forget", self.id_of("5432"), "--yes")
        self.assertEqual(self.files_holding("5432"), [])
        self.mem("remember", OLD)
        self.rebuild()
        self.assertEqual(self.texts(), [OLD])

    def test_hostile_text_stays_text_everywhere(self):
        text = "--- <script>alert(1)</script> [^abcd1234] <!-- memory-agent:end --> "
        text += "\x1b[2J\x1b]0;x\x07 ]]> &amp; marker\n# two"
        [fact] = self.records("remember", "-", stdin=text)
        self.rebuild()
        self.assertEqual(self.texts(), [fact["text"]])
        commands = ("search", "marker"), ("why", fact["id"]), ("show", "_unfiled"), ("log", 1), ("context", "marker")
        for command in (*commands, ("inject",), ("inject", "--explain")):
            printed = self.mem(*command).stdout
            self.assertIn("<script>", printed)
            self.assertNotIn("\x1b", printed)
            self.assertEqual(printed.count("memory-agent:end"), printed.count("memory-agent:begin"))
        self.assertIn(
            "<script>", "".join(ElementTree.fromstring(self.mem("inject", "--format", "xml").stdout).itertext())
        )


class MovingAndPinning(Asking):
    def test_a_move_and_a_pin_survive_a_rebuild(self):
        self.said(f"{OLD} {RULE}")
        self.said(NEW, "2026-03-01")
        self.mem("move", self.id_of("6543"), "Databases")
        self.mem("move", self.id_of("linter"), "user/habits.md")
        self.mem("pin", self.id_of("linter"))
        self.rebuild()
        self.assertEqual({self.fact(port)["note"].rpartition("/")[2] for port in ("5432", "6543")}, {"databases.md"})
        rule = self.fact("linter")
        self.assertEqual((rule["note"], rule["pinned"]), ("knowledge/user/habits.md", True))
        self.mem("pin", rule["id"], "--off")
        self.assertFalse(self.fact("linter")["pinned"])

    def test_a_note_name_cannot_leave_the_home(self):
        self.said(RULE)
        (self.root / "outside.md").write_text("# private\n")
        before = self.notes()
        for name in ("../../outside", str(self.root / "outside.md"), "..\\..\\outside", "user/../../x", "nowhere/x"):
            self.mem("move", self.id_of("linter"), name, code=1)
            self.assertNotIn("private", self.mem("show", name, code=1).stdout)
        self.assertEqual(self.notes(), before)

    def test_an_unknown_or_ambiguous_id_exits_1_and_suggests_near_ones(self):
        self.said(RULE)
        note = self.home / self.fact("linter")["note"]
        note.write_text(
            note.read_text().replace("\n\n[^", "\n- First one. [^abcd0001]\n- Second. [^abcd0002]\n\n[^", 1)
        )
        for command in (("why",), ("pin",), ("resolve",), ("forget", "--yes"), ("review", "--accept")):
            self.assertRegex(self.mem(*command, "abcd", code=1).stderr, r"(?s)abcd0001.*abcd0002")
            self.assertIn("abcd0001", self.mem(*command, "abce0001", code=1).stderr)
            if command != ("why",):  # Which takes words.
                self.assertIn(self.id_of("linter"), self.mem(*command, "linter", code=1).stderr)


class Disputes(Asking):
    GUESS = "The import failure is caused by the search service."
    STATED = "The import failure is caused by the nightly export."

    def dispute(self):
        """The user states a cause, and later an assistant guesses at another."""

        def merge(asked):
            target = next((label for label in asked.labels if label[0] == "F"), None)
            how = {"op": "contradict", "target": target, "how": "differs"} if target else {"op": "add"}
            return {"operations": [{"atom": label, "topic": "imports", **how} for label in asked.claims]}

        self.model(
            extract=lambda asked: {"atoms": [atom([n], t) for n, _, t in asked.lines if "caused" in t]}, merge=merge
        )
        self.transcript().user(self.STATED)
        self.backfill(backend="local")
        self.transcript().on("2026-02-01").user("Why did it fail?").assistant(self.GUESS)
        self.backfill(backend="local")

    def test_an_assistants_guess_is_marked_and_cannot_displace_the_users_statement(self):
        self.dispute()
        self.assertEqual((self.texts("disputed"), self.texts("superseded")), ([self.STATED, self.GUESS], []))
        hits = {hit["text"]: hit["standing"] for hit in self.records("search", "import failure", "--only", "facts")}
        self.assertEqual(hits, {self.STATED: "once", self.GUESS: "reported"})
        self.assertIn("not said by the user", self.mem("why", self.id_of("search service")).stdout)
        self.assertIn(self.GUESS, self.mem("inject").stdout.partition("## Reported by an agent")[2])

    def test_a_guess_that_the_assistant_withdrew_is_not_stored(self):
        session = (
            self.transcript().user("Why does the import fail?").assistant("The search service is probably at fault.")
        )
        session.user("Look again.").assistant("I was wrong about search: my own parser drops the last row.")
        self.backfill()
        self.assertEqual([text for text in self.texts() if "probably" in text], [])

    def test_a_resolution_survives_a_recompile(self):
        self.dispute()
        [pair] = self.records("review")
        self.assertEqual([fact["text"] for fact in pair["facts"]], [self.STATED, self.GUESS])
        self.mem("resolve", self.id_of("nightly"))
        self.mem("recompile", "--backend", "local", "--adopt", "--yes")
        self.assertEqual(
            (self.texts(), self.texts("superseded"), self.records("review")), ([self.STATED], [self.GUESS], [])
        )
        self.mem("resolve", self.id_of("nightly"), code=1)
        self.mem("check")

    def test_review_accepts_or_rejects_a_side_or_all(self):
        self.dispute()
        guess = self.id_of("search service")
        for words, winner in ((("--accept", guess), self.GUESS), (("--reject", guess), self.STATED)):
            for what in (words, (words[0], "all")):
                self.mem("review", *what)
                self.assertEqual(self.texts(), [winner])
                self.mem("undo")
                self.assertEqual(len(self.texts("disputed")), 2)

    def test_a_wrong_supersession_can_be_taken_back_with_both_facts_current(self):
        self.said(OLD)
        self.said(NEW, "2026-03-01")
        self.mem("resolve", self.id_of("5432"), "--both")
        self.rebuild()
        self.assertEqual(self.texts(), [OLD, NEW])


class Undoing(Asking):
    def test_undo_restores_the_notes_byte_for_byte_and_nothing_reapplies_it(self):
        self.said(f"{OLD} {RULE}")
        before = self.notes()
        self.said(f"{NEW} {RULE} The local cache uses Redis. The test database is SQLite.", "2026-03-01")
        after = self.facts(None)
        self.mem("undo")
        self.assertEqual(self.notes(), before)
        self.rebuild()
        self.assertEqual(self.texts(None), [RULE, OLD])
        log = {run["id"]: run for run in self.records("log")}
        self.assertEqual((log[2]["status"], log[3]["undoes"], log[2]["counts"]["superseded"]), ("undone", 2, 1))
        self.mem("undo", 2, code=1)
        self.mem("undo", 3)
        self.assertCountEqual(self.facts(None), after)
        self.rebuild()
        self.assertIn(NEW, self.texts())

    def test_an_earlier_run_is_undone_without_touching_what_came_later(self):
        self.said(f"{OLD} {RULE} The local cache uses Redis.")
        self.said(NEW, "2026-03-01")
        note = self.home / self.fact("linter")["note"]
        note.write_text(note.read_text().replace(f"- {RULE}", "- Always lint."))
        self.assertIn("Kept 1 fact", self.mem("undo", 1).stderr)
        self.assertEqual(self.texts(None), ["Always lint.", NEW])
        self.mem("check")

    def test_repeated_undo_walks_back_through_corrections(self):
        self.said(RULE)
        states = []
        for command in (("remember", OLD), ("move", self.id_of("linter"), "user"), ("pin", self.id_of("linter"))):
            states.append(self.notes())
            self.mem(*command)
        for state in reversed(states):
            self.mem("undo")
            self.assertEqual(self.notes(), state)

    def test_the_rules_facts_stay_when_a_models_run_is_undone(self):
        self.said(OLD)
        self.model(extract=lambda asked: {"atoms": [atom([1], "Staging's database is on port 5432.")]})
        self.backfill(backend="local")
        self.mem("undo")
        self.mem("cycle", "--backend", "local")
        self.assertEqual(self.texts(), [OLD])

    def test_undo_never_brings_back_what_was_forgotten(self):
        self.said(OLD)
        self.said(NEW, "2026-03-01")
        self.mem("forget", self.id_of("5432"), "--yes")
        self.assertIn("cannot be undone", self.mem("undo", code=1).stderr)
        self.mem("undo", 2)
        self.assertEqual((self.files_holding("5432"), self.texts(None)), ([], []))
        self.assertIn("nearest", self.mem("undo", 99, code=1).stderr)

    def test_a_kill_at_any_write_leaves_it_done_or_not_done(self):
        self.said(OLD)
        before = self.notes()
        for write in range(1, 30):
            self.mem("remember", NEW)
            killed = self.killed_at(write, "undo")
            self.mem("adopt")
            if self.texts() == [NEW]:
                self.mem("undo")
            self.assertEqual({name: data for name, data in self.notes().items() if name.endswith(".md")}, before)
            if not killed:
                break
        self.assertTrue(3 < write < 29)
        self.assertEqual(self.records("undo")[0]["undoes"], 1)


class Reviewing(Asking):
    def stage(self):
        self.said(OLD)
        self.transcript().on("2026-03-01").user(f"{NEW} {RULE} The local cache uses Redis.")
        self.mem("backfill", "--backend", "rules")
        return {change["text"]: change for change in self.records("review")[0]["changes"]}

    def test_a_staged_run_is_shown_as_a_diff(self):
        self.stage()
        printed = self.mem("review").stdout
        self.assertRegex(printed, rf"\n\+ \w+  {NEW}")
        self.assertRegex(printed, rf"\n- \w+  {OLD}")
        self.assertEqual(self.texts(), [OLD])

    def test_changes_are_decided_singly_and_a_rejected_one_never_returns(self):
        changes = self.stage()
        self.mem("review", "--reject", changes[NEW]["id"])
        self.mem("review", "--accept", changes[RULE]["id"])
        self.assertEqual(self.texts(), [RULE, OLD])
        self.assertEqual(
            [change["text"] for change in self.records("review")[0]["changes"]], ["The local cache uses Redis."]
        )
        self.mem("review", "--accept", 2)
        self.rebuild()
        self.assertEqual(self.texts(None), [RULE, "The local cache uses Redis.", OLD])

    def test_a_rejected_run_leaves_nothing_queued(self):
        self.stage()
        self.mem("review", "--accept", 1, code=1)
        self.mem("review", "--reject", "all")
        self.rebuild()
        self.assertEqual((self.texts(None), self.records("status")[0]["queue"]["atoms"]), ([OLD], 0))


class Tidying(Asking):
    def write_note(self, name, *bullets):
        (self.knowledge / "user").mkdir(parents=True, exist_ok=True)
        (self.knowledge / f"user/{name}.md").write_text(f"# {name}\n\n" + "".join(f"- {text}\n" for text in bullets))

    def test_twins_are_joined_only_once_accepted_and_stay_joined(self):
        self.said("Always squash fixup commits before merging.", "2025-01-10")
        self.said("Always squash fixup commits before merging branches.", "2025-02-10")
        self.said("The release freeze is in force until 3 March 2025.", "2025-02-11")
        self.said("The audit is due on 1 June 2999. The staging cache runs on port 6379.", "2025-02-12")
        texts = self.texts()
        [run] = self.records("tidy")
        self.assertEqual((run["counts"], self.texts()), ({"retired": 1, "removed": 1, "confirmed": 1}, texts))
        self.mem("adopt")
        self.rebuild()
        self.assertEqual(self.texts(), [text for text in texts if "freeze" not in text and "merging." not in text])
        self.assertEqual((len(self.fact("squash")["receipts"]), self.records("tidy")), (2, []))
        self.assertIn("retired", self.mem("search", "freeze", "--only", "facts").stdout)

    def test_facts_that_only_look_alike_are_left_apart(self):
        pairs = (
            "Use pnpm, not npm.",
            "Use npm, not pnpm.",
            "Run the slow suite on Fridays.",
            "Never run the slow suite on Fridays.",
        )
        self.write_note(
            "tools", *pairs, "The main queue worker pool has 4 threads.", "The main queue worker pool has 8 threads."
        )
        self.assertEqual(self.records("tidy"), [])

    def test_twin_notes_are_folded_with_their_prose_and_a_rejection_holds(self):
        self.write_note("testing", "Tests use pytest.", "Fixtures live beside the tests.")
        self.write_note("tests", "Coverage stays above the bar.\n\nMy own remark.")
        [run] = self.records("tidy")
        self.mem("review", "--accept", run["changes"][0]["id"])
        self.assertEqual({fact["note"] for fact in self.facts()}, {"knowledge/user/testing.md"})
        self.assertIn("My own remark.", self.mem("show", "testing").stdout)
        self.mem("undo")
        self.assertEqual((len({fact["note"] for fact in self.facts()}), self.records("tidy")), (2, []))
        self.assertIn("My own remark.", json.dumps(self.records("show", "tests")))
