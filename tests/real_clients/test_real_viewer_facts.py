"""The viewer tells the truth about a fact, and the commands that it copies do what they say."""

import json
from unittest import mock

from core.evidence import Evidence
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.lineage import dispute
from engine.store.opening import open_workspace
from support.browser import InChromium

RULE = "Always run the linter."


class Receipts(InChromium):
    def test_a_hand_edit_is_dated_when_it_was_typed_and_is_no_repeat(self):
        self.said("The cache listens on port 6379.")
        self.edit(self.note_holding("6379"), "6379", "7000")
        with mock.patch("core.clock.now", return_value="2026-06-05T09:00:00Z"):
            self.mem("cycle", "--backend", "rules")
        page = self.open("#/timeline")
        self.assertEqual(page.locator(".timeline h2").all_inner_texts(), ["5 Jun 2026"])
        self.assertNotRegex(page.inner_text(".fact"), "again|learned|2 sessions")
        self.assertRegex(page.inner_text("aside"), r"(?s)typed in the note.*Before your edit.*10 Jan 2026.*6379")

    def test_the_users_words_lead_and_every_receipt_can_be_reached(self):
        self.said(RULE)
        call = {"name": "remember", "arguments": {"text": RULE}}
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        self.mem("mcp", stdin=f"{request}\n" * 7)
        self.assertEqual([r["role"] for r in self.fact(RULE)["receipts"]], ["user"] + ["assistant"] * 7)
        page = self.open()
        self.assertRegex(page.inner_text("aside section"), r"Said by\s+You")
        page.click("text=Show 5 more receipts")
        self.assertEqual(page.locator("aside blockquote").count(), 8)
        self.assert_in_view(page, "aside >> text=Correct", "aside >> text=Forget")

    def test_what_a_program_wrote_into_a_turn_is_not_shown_as_the_users(self):
        self.said(f"Host notice. {RULE} Thanks.")
        with Evidence(Home(self.home)) as evidence:
            [turn] = evidence.turns(evidence.sessions()[0].key)
            evidence.disown({turn.id: [(0, len("Host notice."))]})
        self.assertEqual(self.open().inner_text("aside blockquote"), f"{RULE} Thanks.")

    def test_times_are_in_the_readers_zone(self):
        self.said("The cache listens on port 6379.", "2026-01-10T20:00")
        self.said("The cache listens on port 7000.", "2026-03-01T20:00")
        page = self.open("#/timeline", timezone_id="Asia/Tokyo")
        self.assertEqual(page.locator(".timeline h2").all_inner_texts(), ["2 Mar 2026", "11 Jan 2026"])
        self.assertRegex(page.inner_text("aside"), r"(?s)2 Mar 2026, 05:00 GMT\+9.*Replaced on 2 Mar 2026")

    def test_markdown_in_a_conversation_is_set_even_where_it_is_cut(self):
        before = f"**Look: {'very ' * 50}bold** and [a link](http://a.invalid).\n\n## Plan\n- `one`\n- *two*"
        after = f"| a | b |\n|---|---|\n| 1 | 2 |\n```sh\n{'ls **/*.py **/x' * 30}\n```"
        self.transcript().assistant(before).user(f"{RULE} Thanks.").assistant(after)
        self.backfill()
        page = self.open()
        first, second = page.locator("aside .turn").all_inner_texts()
        self.assertRegex(first, r"very bold and a link.\nPlan\n• one\n• two$")
        self.assertRegex(second, r"^Agent a · b\n1 · 2\nls \*\*/\*.py \*\*/x[^`]*$")
        self.assertIn("very bold", page.locator("aside .turn b").nth(1).inner_text())
        self.assertEqual(page.inner_text("aside mark"), RULE)


class Commands(InChromium):
    def test_a_correction_runs_as_copied_and_the_shell_reads_none_of_it(self):
        self.said(RULE)
        page = self.open()
        page.click("aside >> text=Correct")
        self.assertEqual(page.input_value("#wording"), RULE)
        wording = """--force isn't for `make` or $(make), in "$HOME" or C:\\tmp!"""
        page.fill("#wording", wording)
        page.keyboard.press("Enter")
        self.paste(page)
        self.assertEqual([(fact["text"], fact["kind"]) for fact in self.facts()], [(wording, "rule")])

    def test_each_disputes_command_settles_that_dispute_alone(self):
        texts = ["Deploy from the main branch.", "Releases need a tag.", "Fridays are frozen."]
        for text in texts:
            self.mem("remember", text)
        with open_workspace(Home(self.home)) as workspace:
            knowledge, ids = Knowledge(self.knowledge, to_write=True), [*map(self.id_of, texts)]
            for other in ids[1:]:
                dispute(knowledge, knowledge.fact(ids[0]), knowledge.fact(other))
            workspace.record(knowledge, "merge")
        page = self.open("#/disputes")
        page.click(".dispute:has(.fact:has-text('Fridays')) .side:has-text('Deploy') > .command")
        self.paste(page)
        self.assertEqual((self.texts("superseded"), self.texts("disputed")), (texts[2:], texts[:2]))
        self.assertIn("not in dispute with", self.mem("resolve", ids[0], "--against", ids[2], code=1).stderr)
        page.click(".dispute:has(.fact:has-text('Releases')) >> text=Both are true")
        self.paste(page)
        self.assertEqual(self.texts(), texts[:2])


class Health(InChromium):
    def test_it_has_the_problems_that_status_has(self):
        self.model()
        self.said(RULE)
        self.assertIn("Nothing needs your attention", self.open("#/health").inner_text("main"))
        self.configure(backends={"local": {"url": "off://no-server"}}, background={"enabled": False})
        (self.home / "state/health.json").write_text(json.dumps({"lastSuccess": "2020-01-01T00:00:00Z"}))
        trouble = {"since": "2026-01-11T00:00:00Z", "message": "The remote is gone."}
        (self.home / "state/sync.json").write_text(json.dumps({"trouble": trouble}))
        problems = self.records("status")[0]["problems"]
        self.assertEqual([problem["about"] for problem in problems], ["Updates", "Sync", "Model"])
        page = self.open()
        self.assertRegex(page.inner_text(".notice"), r"(?s)not updated.*2 more")
        page.click(".notice")
        for problem, notice in zip(problems, page.locator(".notice").all_inner_texts(), strict=True):
            self.assertIn(problem["message"].replace("`", ""), notice)

    def test_an_old_page_says_that_it_is_old(self):
        self.model()
        with mock.patch("core.clock.now", return_value="2020-01-01T00:00:00Z"):
            self.assertRegex(self.open("#/health").inner_text(".notice"), r"made [\d,]+ days ago")

    def test_a_staged_first_backfill_is_the_first_screen_and_can_be_accepted_from_it(self):
        self.transcript().user(RULE)
        self.mem("backfill", "--backend", "rules")
        page = self.open()
        self.assertEqual((page.inner_text("h1"), self.shown(page)), ("Waiting for your review", [RULE]))
        self.assertIn("app › unfiled", page.inner_text(".fact"))
        self.assertIn("Matches the stored conversation", page.inner_text("aside"))
        page.click("text=review --accept 1")
        self.paste(page)
        self.assertEqual(self.texts(), [RULE])

    def test_a_list_that_is_cut_says_so(self):
        self.said(f"{RULE} Never push to main. The cache listens on port 6379.")
        self.mem("remember", "Fridays are frozen.")
        self.said("Always write tests first. Never use tabs. The queue listens on port 5672.")
        with mock.patch.multiple("engine.viewer.runs", RUNS=2, CHANGES=2):
            page = self.open("#/health")
        page.click("summary")
        page.reload()
        self.assertRegex(page.inner_text("main"), r"(?s)The first 2 of 3 changes.*The latest 2 of 3 runs")
