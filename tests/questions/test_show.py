"""`show user`, `show --rules` and `show --path`."""

from support.listening import Listening


class Showing(Listening):
    def setUp(self):
        super().setUp()
        self.project = self.checkout("shop", "git@example.com:me/shop.git", ["src/billing/tax_rate.py"])

    def test_the_user_is_told_what_is_known_of_them_and_an_agent_nothing_of_other_projects(self):
        self.assertIn("Nothing is known", self.mem("show", "user").stdout)
        blog = self.checkout("blog")
        self.said("blog", "hm, what now?")
        self.backfill()
        self.remember("I am colour-blind.", "--user", "--kind", "fact")
        self.remember("I prefer short answers.", "--kind", "preference")
        self.remember("I prefer long posts.", "--kind", "preference", cwd=blog)
        self.remember("The table of users has no e-mail column.", "--note", "user")
        shown, told = self.mem("show", "user").stdout, self.tool("read_note", note="user")
        for text in (shown, told):
            self.assertRegex(text, "(?s)colour-blind.*In shop.*short answers")
            self.assertNotRegex(text, "long posts|e-mail")
        self.assertEqual(("blog: 1 session" in shown, "blog" in told), (True, False))
        self.assertIn("e-mail", self.mem("show", "user.md").stdout)

    def test_each_rule_is_listed_under_the_way_in_which_it_does_reach_the_agent(self):
        written = self.remember("Never edit generated files.")
        clashing = self.remember("Always use npm to install packages.")
        guarded = self.remember("Never force-push.", "--user")
        lines = (f"- Always keep module m{n} {'really ' * 60}tidy." for n in range(24))
        (self.note_holding("generated").parent / "modules.md").write_text("\n".join(["# Modules", "", *lines, ""]))
        (self.project / "CLAUDE.md").write_text("Never use npm to install packages.\n")
        self.mem("pin", written, "--write")
        self.mem("guard", "add", guarded, "--command", "git push --force")
        rules = {rule["id"]: rule for rule in self.records("show", "--rules")}
        at_start = {name for name, rule in rules.items() if rule["reach"] == "start"}
        self.assertEqual(at_start, set(self.records("inject")[0]["facts"]))
        self.assertEqual({rule["reach"] for rule in rules.values()}, {"start", "subject", "file", "held_back"})
        self.assertEqual((len(rules), rules[written]["written"]), (27, "CLAUDE.md"))
        self.assertIn("CLAUDE.md:1 says otherwise", rules[clashing]["why"])
        self.assertIn("a guard refuses `git push --force`", self.mem("show", "--rules").stdout)
        self.configure(recall={"enabled": False})
        self.assertIn("search", {rule["reach"] for rule in self.records("show", "--rules")})

    def test_the_map_has_a_paths_facts_and_the_sessions_that_changed_it_in_any_worktree(self):
        first = self.said("shop", "hm, the tax?", files=["src/billing/tax_rate.py", "README.md"])
        second = self.said("shop/.worktrees/vat", "hm, VAT?", files=["src/billing/tax_rate.py"], on="2026-02-01")
        self.said("shop", "hm, the old one?", files=["src/billing_old/gone.py"])
        self.said("blog", "hm, elsewhere?", files=["src/billing/tax_rate.py"])
        self.backfill()
        expected = {
            self.remember("`tax_rate.py` rounds half up."): "itself",
            self.remember("`TaxRate` is frozen."): "name",
            self.remember("Everything in src/billing/ counts in cents."): "above",
        }
        self.remember("docs/tax_rate.py is only an example.")
        file = self.project / "src/billing/tax_rate.py"
        for path, cwd in ((file, self.user_home), ("tax_rate.py:12", file.parent), ("billing\\tax_rate.py", None)):
            [found] = self.records("show", "--path", path, cwd=cwd)
            self.assertEqual({fact["id"]: fact["relation"] for fact in found["facts"]}, expected)
            self.assertEqual([each["session"].partition(":")[2] for each in found["sessions"]], [second, first])
        folder = self.mem("show", "--path", "src/billing/").stdout
        self.assertRegex(folder, r"(?s)About it.*cents.*what is in it.*half up.*tax_rate.py \(2 sessions\)")
        self.assertNotIn("old one", folder)
        self.assertIn("old one", self.mem("show", "--path", "gone.py").stdout)
        self.assertIn("No fact names", self.mem("show", "--path", "nowhere.txt").stderr)
        self.assertIn("half up", self.tool("read_note", path="src/billing"))
