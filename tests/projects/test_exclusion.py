import json

from support.repositories import WithRepositories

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
