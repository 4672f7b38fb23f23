import json
import xml.etree.ElementTree as ET

from support.sandbox import InProcess


class Injection(InProcess):
    def injected(self, *options):
        return self.mem("inject", *options).stdout

    def test_what_the_instruction_file_says_already_is_left_out_but_its_opposite_is_not(self):
        self.transcript().user("Always squash commits before merging. Never edit generated files by hand.")
        self.backfill()
        (self.project / "CLAUDE.md").write_text(
            "- Always squash commits before merging.\n- Edit generated files by hand.\n"
        )
        self.assertNotIn("squash", self.injected())
        self.assertIn("Never edit generated files by hand.", self.injected())

    def test_the_last_session_is_reported_without_what_the_user_has_deleted(self):
        self.transcript().user("The mail host is called otter. Can you tidy the logs?").assistant("Noted: otter.")
        self.backfill()
        self.assertIn('Can you tidy the logs?" It reported: Noted: otter.', self.injected())
        (self.home / self.facts()[0]["note"]).unlink()
        self.mem("merge", "--backend", "rules")
        self.assertIn("Can you tidy the logs?", self.injected())
        self.assertNotIn("otter", self.injected())

    def test_every_format_keeps_text_as_text_within_the_budget(self):
        rules = (f"Never write <b>{n}</b> & </memory> <!-- memory-agent:end --> near widget{n}x." for n in range(300))
        session = self.transcript()
        for rule in rules:
            session.user(rule)
        self.backfill()
        markdown, xml = self.injected(), self.injected("--format", "xml")
        self.assertEqual(markdown.count("<!-- memory-agent:end -->"), 1)
        self.assertIn("</b> & </memory>", ET.fromstring(xml).find("section/item").text)
        self.assertEqual(json.loads(self.injected("--format", "json"))["text"], markdown)
        self.assertTrue(all(7000 < len(text.encode()) <= 9000 for text in (markdown, xml)))

    def test_history_with_no_project_is_injected_only_outside_projects(self):
        chat = self.transcript()
        chat.cwd = None
        chat.user("My bike is a Brompton.")
        self.backfill()
        (self.project / ".git").mkdir()
        self.assertEqual(self.injected(), "")
        self.assertIn("Brompton", self.injected("--cwd", self.folder("elsewhere")))
