"""The viewer's first screen: a project's rules and how they reach the agent, its guards, holds and hand-off."""

from datetime import datetime, timezone
from unittest import mock

from support.browser import InChromium
from support.model import atom

RULE = "Never force-push to main."


class Project(InChromium):
    def reaches(self, page):
        """Of the standing rules, by id."""
        rows = "[...main.querySelector('.list').querySelectorAll('.fact')]"
        return dict(page.evaluate(f"{rows}.map((row) => [row.dataset.id, row.querySelector('.tag').innerText])"))

    def test_every_standing_rule_is_listed_with_how_it_reaches_the_agent(self):
        self.write_note([f"Always run check {n} before you touch shard {n}, {'really ' * 20}." for n in range(70)])
        self.said(RULE)
        self.said("Always lint the code.", cwd=self.folder("work/other"), date="2026-02-01")
        self.mem("remember", "The cache is Redis.")
        (self.project / "AGENTS.md").write_text(f"- {RULE}\n")
        for enabled, rest in ((True, "when its subject comes up"), (False, "only by search")):
            self.configure(recall={"enabled": enabled})
            page, at_start = self.open(width=400), self.records("inject")[0]["facts"]
            expected = {
                f["id"]: "at every start" if f["id"] in at_start else rest for f in self.facts() if "shard" in f["text"]
            }
            self.assertEqual(self.reaches(page), {**expected, self.id_of(RULE): "in an instruction file"})
            reaching = 71 if enabled else len(expected.keys() & at_start) + 1
            self.assertIn(f"{reaching} of 71 reach the agent", page.inner_text("main h2"))
            self.assert_in_view(page, ".reaches", ".fact")
        page.click(".reaches >> text=only by search")
        self.assertIn("only by search", page.inner_text(".selected"))
        page.click(".tabs >> text=Session start")
        self.assertEqual(page.text_content("main pre"), self.mem("inject").stdout)
        self.assertEqual(self.open(view=["--cwd", self.root]).inner_text("h1"), "other")

    def test_what_was_asked_once_stands_apart(self):
        self.model(
            extract=lambda asked: {"atoms": [atom([asked.line("tabs")], "Use tabs in the parser.", "preference")]}
        )
        self.transcript().user("Use tabs in the parser.")
        self.backfill(backend="local")
        self.mem("remember", RULE)
        page = self.open()
        self.assertEqual(list(self.reaches(page)), [self.id_of(RULE)])
        self.assertRegex(page.inner_text("main"), r"(?s)Asked for once.*Use tabs")

    def test_no_rule_reaches_the_agent_in_an_excluded_project(self):
        self.said(RULE)
        self.configure(projects={"exclude": [str(self.project)]})
        self.assertIn("0 of 1 reach the agent", self.open().inner_text("main h2"))

    def test_a_guard_shows_with_its_rule_and_can_be_turned_off(self):
        self.said(RULE)
        for words in ("git push --force", "git push -f"):
            self.mem("guard", "add", self.id_of(RULE), "--command", words)
        page = self.open()
        self.assertIn("guarded", page.inner_text(".fact"))
        page.click(".tabs >> text=Guards")
        self.assertRegex(page.inner_text(".guard"), rf"(?s)Refuses git push --force.*{RULE}")
        page.click("text=Turn off")
        self.paste(page)
        self.assertEqual([guard["command"] for guard in self.records("guard")], ["git push -f"])

    def test_a_fact_that_is_held_back_shows_with_the_reason(self):
        (self.project / "CLAUDE.md").write_text("- Always use pnpm, never npm.\n")
        self.said("Always use npm.")
        self.mem("cycle", "--backend", "rules")
        page = self.open()
        self.assertEqual(list(self.reaches(page).values()), ["held back"])
        page.click(".tabs >> text=Held back")
        self.assertRegex(page.inner_text(".fact"), r"(?s)Always use npm.*CLAUDE.md:1 says otherwise.*pnpm")
        page.click("aside >> text='Pin'")
        self.paste(page)
        self.assertEqual(list(self.reaches(self.open()).values()), ["at every start"])

    def test_the_hand_off_of_an_open_session_shows_before_anything_is_compiled(self):
        todos = [
            {"content": "Write the parser", "status": "completed"},
            {"content": "Add CSV tests", "status": "pending"},
        ]
        session = self.transcript().on(datetime.now(timezone.utc).isoformat()[:10])
        session.user("Add a CSV export to the reports page.")
        session.assistant([{"type": "tool_use", "id": "toolu_1", "name": "TodoWrite", "input": {"todos": todos}}])
        page = self.open()
        self.assertRegex(page.inner_text(".handoff"), r"(?s)Add a CSV export.*Remains: Add CSV tests")
        page.click(".handoff")
        self.assertRegex(page.inner_text("main"), r"(?s)Task.*CSV export.*Remains.*Add CSV tests.*Write the parser")
        with mock.patch("engine.viewer.projects.HANDOFFS", 0):
            self.said(RULE)
            page = self.open()
        page.click(".tabs >> text=Hand-off")
        self.assertIn("recent projects only", page.inner_text("main"))
