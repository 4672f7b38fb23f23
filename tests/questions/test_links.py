"""Projects that the user links see each other's decisions."""

from support.listening import Listening

DECISION = "We paginate the orders endpoint with opaque cursors."
OTHERS = {"rule": "Never rename the orders endpoint.", "fact": "The orders endpoint takes 40 ms."}


class Links(Listening):
    def setUp(self):
        super().setUp()
        self.api = self.checkout("work/api", "git@example.com:me/api.git")
        self.project = self.checkout("app", "git@example.com:me/app.git")
        for kind, text in {"decision": DECISION, **OTHERS}.items():
            self.mem("remember", "--kind", kind, text, cwd=self.api)
        self.mem("remember", "--kind", "decision", "We keep the basket in IndexedDB.")
        [self.id] = [fact["id"] for fact in self.facts() if fact["text"] == DECISION]

    def heard(self):
        """By each way that memory reaches an agent in the app."""
        question = "paginate the orders endpoint with cursors"
        self.sessions = getattr(self, "sessions", 0) + 1
        return [
            self.hook("session-start"),
            self.hook("user-prompt-submit", session_id=f"s{self.sessions}", prompt=question),
            self.mem("search", question).stdout,
            self.mem("context", question).stdout,
            self.tool("search", query=question),
            self.tool("context", task=question),
        ]

    def assert_unheard(self):
        self.assertNotIn("opaque", "".join(self.heard()))

    def test_only_decisions_cross_marked_with_their_origin_and_only_while_linked(self):
        self.said("work/api", "hm, is the orders endpoint slow with zebra cursors?")
        self.backfill()
        self.assert_unheard()
        self.mem("projects", "link", ".", "api")
        for text in self.heard():
            self.assertRegex(text, r"(?s)opaque cursors.*decided in (the linked project )?api")
            self.assertNotRegex(text, "rename|40 ms|zebra")
        self.assertIn("IndexedDB", self.mem("inject", cwd=self.api).stdout)
        self.assertIn("linked: example.com/me/api", self.mem("projects").stdout)
        self.assertIn("opaque", self.mem("why", "orders cursors").stdout)
        self.assertIn("opaque", self.tool("why", id="orders cursors"))
        self.assertNotIn("40 ms", self.tool("why", id="takes 40") + self.tool("read_note", path=str(self.api)))
        self.mem("projects", "unlink", "api", "app")
        self.assert_unheard()

    def test_a_partners_partner_sees_nothing_and_no_agent_changes_a_partners_decision(self):
        site = self.checkout("site")
        self.mem("projects", "link", "app", "api")
        self.mem("projects", "link", "app", site)
        self.assertNotIn("opaque", self.mem("inject", cwd=site).stdout + self.mem("search", "orders", cwd=site).stdout)
        self.assertIn("IndexedDB", self.mem("inject", cwd=site).stdout)
        self.tool("retire", id=self.id)
        self.assertIn(DECISION, self.texts())

    def test_an_exclusion_of_the_folder_the_remote_or_a_part_ends_it_at_once(self):
        self.said("work/api/secret", "hm, what now?")
        self.backfill()
        self.mem("projects", "link", "app", "api")
        for rule in ("~/work", "example.com/me/api", "~/work/api/secret"):
            self.configure(projects={"exclude": []})
            self.assertIn("opaque", self.hook("session-start"))
            self.configure(projects={"exclude": [rule]})
            self.assert_unheard()
            self.assertIn("exclude", self.mem("projects", "link", "app", "api", code=1).stderr)

    def test_an_edit_a_clash_and_a_forget_there_hold_here(self):
        self.mem("projects", "link", "app", "api")
        self.heard()
        self.edit(self.note_holding(DECISION), "opaque cursors", "signed cursors")
        self.assertEqual([text.count("signed cursors") for text in self.heard()], [1] * 6)
        self.mem("forget", self.id, "--yes")
        self.assertEqual(self.files_holding("signed cursors"), [])
        self.mem("remember", "--kind", "decision", "Use npm to install packages.", cwd=self.api)
        self.assertIn("npm", self.hook("session-start"))
        (self.api / "AGENTS.md").write_text("Never use npm to install packages.\n")
        self.mem("merge")
        self.assertNotIn("npm", self.hook("session-start") + self.tool("search", query="install packages"))
