import json

from support.mcp import request
from support.repositories import WithRepositories
from support.sandbox import Sandbox

URL = "git@example.com:client/app.git"


class Exclusion(WithRepositories):
    def read_with(self, rule):
        self.configure(projects={"exclude": [rule]})
        return {
            session["id"] for session in self.records("distill", self.user_home / ".claude", self.user_home / ".codex")
        }

    def test_each_way_to_name_a_project_covers_all_its_folders_and_no_other(self):
        app = self.checkout("code/app", URL)
        self.commit(app)
        self.git(app, "worktree", "add", "-q", self.user_home / "trees/fix")
        (self.user_home / "jobs").symlink_to(app.parent)
        (self.folder(self.user_home / "clients") / "client-x").symlink_to(app)
        self.env["CODE"] = str(app.parent)
        for folder in (app, self.folder(app / "src"), "jobs/app", "trees/fix", self.checkout("code/app/vendor/x")):
            self.said(folder)
        self.said_to_codex("gone", "The cache is Redis.", "https://example.com/client/app")
        self.said("conductor/workspaces/app/oslo")
        others = {self.said(self.checkout("code/app2", "git@example.com:me/app2")), self.said("code/apple")}
        folders = ["~/code/app", "~/code/app/", "~/code/app/*", "~/code/app/**", " ~/code/x/../app ", "~/**/code/app"]
        folders += ["$HOME/code/app", "${CODE}/app", "%USERPROFILE%/code/app", "**/app/**", f"file://{app}"]
        links = ["~/jobs/app", "~/jobs/a?p", "~/clients/client-*", "~/clients"]
        remotes = [URL, "https://example.com/Client/app/tree/main", "example.com/client/*", "example.com/client"]
        for rule in folders + links + remotes:
            self.assertEqual(self.read_with(rule), others, rule)

    def test_a_deep_pattern_covers_a_lost_worktree_though_no_session_was_in_the_checkout(self):
        self.checkout("code/team/app", URL)
        self.said_to_codex("gone", "The cache is Redis.", URL)
        other = self.said("notes")
        for rule in ("~/**/code/team/app", "~/**/app"):
            self.assertEqual(self.read_with(rule), {other}, rule)

    def test_a_subfolder_is_covered_in_every_worktree(self):
        app = self.checkout("app", URL, ["secret/plan.md"])
        self.commit(app)
        self.git(app, "worktree", "add", "-q", self.user_home / "fix")
        self.said(self.folder(self.user_home / "fix/secret"))
        self.said(".cursor/worktrees/app/abc/secret")
        others = {self.said("fix"), self.said_to_codex(".codex/worktrees/0f3a/app", "The cache is Redis.", URL)}
        self.assertEqual(self.read_with("~/app/secret"), others)

    def test_nothing_is_stored_or_injected_there(self):
        app = self.checkout("app", URL)
        self.mem("remember", "--user", "Never edit generated files.")
        self.configure(projects={"exclude": [URL]})
        self.said(app)
        self.backfill(code=None)
        self.assertEqual((self.files_holding("Redis"), "generated" in self.told(app)), ([], False))

    def test_what_was_learned_before_the_rule_reaches_no_agent(self):
        app, other = self.checkout("app", URL), self.checkout("other")
        self.said(app)
        self.backfill()
        [fact], [turn] = self.facts(), self.records("search", "--all", "--only", "turns", "cache")
        (self.home / fact["note"]).with_name("mine.md").write_text("- Flush the Redis cache weekly.\n")
        calls = [("search", {"query": "cache", "all_projects": True}), ("read_note", {"note": fact["note"]})]
        calls += [("why", {"id": fact["id"]}), ("why", {"id": turn["id"]})]

        def told():
            asked = "".join(request("tools/call", name=name, arguments=given) + "\n" for name, given in calls)
            answers = Sandbox._run_mem(self, ["mcp"], asked, other, self.env).stdout.splitlines()
            answers += [self.mem("context", "cache", *where, cwd=other).stdout for where in (["--all"], ["--cwd", app])]
            return ["Redis" in answer for answer in answers]

        self.assertEqual(told(), [True] * 6)
        self.configure(projects={"exclude": [URL]})
        self.assertEqual(told(), [False] * 6)
        self.assertIn(fact["text"], self.texts())

    def test_what_was_learned_before_the_rule_reaches_no_model(self):
        app, model = self.checkout("app", URL), self.model()
        self.said(app, " ".join(f"Redis shard s{number} listens on port {7000 + number}." for number in range(12)))
        self.backfill(backend="local")
        self.mem("capture")
        self.said(app, "The Redis queue drains at noon.", on="2026-02-01")
        self.mem("capture")
        self.mem("refresh", "--yes")
        self.assertEqual(self.records("status")[0]["queue"]["atoms"], 1)
        self.configure(projects={"exclude": [URL]})
        model.asked.clear()
        model.script["extract"] = lambda _: {"atoms": []}
        self.said("other", "Thanks.")  # A quiet session leaves a call for tidying.
        self.mem("cycle", "--yes")
        self.assertEqual(("Thanks" in model.sent(), "Redis" in model.sent()), (True, False))
        self.assertEqual(self.records("status")[0]["queue"]["atoms"], 0)

    def test_a_rule_that_is_not_understood_stops_the_run(self):
        self.said(self.checkout("code/app"))
        rules = ["code/app", "./app", "app", "", "$NOT_SET/app", "~nobody-here/app", "~/code/{app,web}", "!~/code"]
        for projects in [*({"exclude": [rule]} for rule in rules), {"excludes": ["~/code"]}, {"ignore": ["~/code"]}]:
            self.config.pop("projects", None)
            self.configure(projects=projects)
            self.assertIn("line 1: projects.", self.mem("config", "validate", code=1).stderr)
            self.backfill(code=1)
        self.assertEqual(self.files_holding("Redis"), [])

    def test_the_plugins_config_adds_to_the_exclusions_of_the_home(self):
        self.said(self.checkout("app"))
        self.said_to_codex("gone", "The cache is Redis.", URL)
        self.env["CLAUDE_PLUGIN_DATA"] = str(self.folder("plugin"))
        (self.root / "plugin/config.json").write_text(json.dumps({"projects": {"exclude": [URL]}}))
        self.assertEqual(self.read_with("~/app"), set())
