"""A fact whose name has left the main line is kept from agents, shown to the user, and back when the name is."""

import json
import os
import shutil
import unittest
from unittest import mock

from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.lineage import dispute
from engine.compile.codecheck import check, main_line, removals
from engine.compile.codecheck.names import relied_on
from support.repositories import GIT, WithRepositories

FILES = {
    "src/table.py": "ROUTES = []\n",
    "src/app.py": "import lib\n\ndef load_routes():\n    return lib.fetch_all()\n",
    "package.json": '{"scripts": {\n  "db:seed": "node seed",\n  "lint": "eslint"\n}}\n',
    "CHANGELOG.md": "Added load_routes and src/table.py.\n",
}
TABLE = "The route table lives in src/table.py."


@unittest.skipUnless(GIT, "git is not installed")
class Repository(WithRepositories):
    def setUp(self):
        super().setUp()
        (self.root / "bin/git").symlink_to(GIT)
        self.git(self.project, "init", "-q", "-b", "main")
        self.change(FILES, "2026-01-01")

    def change(self, files, on="2026-02-01", folder=None):
        folder = folder or self.project
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).unlink() if text is None else (folder / name).write_text(text)
        self.env["GIT_COMMITTER_DATE"] = f"{on}T12:00:00Z"
        self.git(folder, "add", "-A")
        self.commit(folder)

    def know(self, *texts, on="2026-01-10"):
        with mock.patch("core.clock.now", return_value=f"{on}T09:00:00Z"):
            for text in texts:
                self.mem("remember", text)

    def held(self, query="route"):
        self.mem("cycle")
        return sorted(name for hit in self.records("search", query, "--only", "facts") for name in hit["missing_files"])


class GoneNames(Repository):
    def test_it_is_held_back_with_the_reason_until_the_name_returns(self):
        self.know(TABLE, "Each route needs a test.")
        notes = self.notes()
        self.change({"src/table.py": None})
        self.assertEqual(self.held(), ["src/table.py"])
        [fact] = [fact for fact in self.facts() if fact["text"] == TABLE]
        for words in (("search", "route"), ("why", fact["id"]), ("show", fact["note"])):
            self.assertIn("no longer in the repository: src/table.py", " ".join(self.mem(*words).stdout.split()))
        for words in (("context", "route"), ("inject",)):
            told = self.mem(*words).stdout
            self.assertEqual((TABLE in told, "Each route needs a test." in told), (False, True), words)
        self.change({"src/table.py": "back"}, "2026-02-02")
        self.assertEqual(self.held(), [])
        self.assertIn(TABLE, self.mem("inject").stdout)
        self.assertEqual(self.notes(), notes)

    def test_symbols_and_scripts_count_but_not_a_librarys_names_or_a_rule_against_one(self):
        self.know(
            "`load_routes` caches each route.",
            "Seed the route data with `npm run db:seed`.",
            "The vendor's `fetch_all` returns one route at most.",
            "Never import a route from src/table.py.",
            "Production reads its route list from conf/live.yaml.",
        )
        self.change({"src/app.py": "", "src/table.py": None, "package.json": "{}"})
        self.assertEqual(self.held(), ["db:seed", "load_routes"])

    def test_a_branch_changes_nothing_until_it_is_merged(self):
        self.know(TABLE, "The route cache is in src/draft.py.")
        self.git(self.project, "checkout", "-qb", "work")
        self.change({"src/draft.py": "x"})
        self.change({"src/draft.py": None, "src/table.py": None, "src/routes.py": FILES["src/table.py"]})
        self.assertEqual(self.held(), [])
        self.assertRegex(self.mem("inject").stdout, rf"{TABLE} \(\w{{8}}, 2026-01-10\)")
        self.git(self.project, "checkout", "-q", "main")
        self.git(self.project, "merge", "--squash", "work")
        self.change({}, "2026-02-03")
        self.assertEqual(self.held(), ["src/table.py"])

    def test_a_removal_counts_from_when_it_arrived_whatever_its_date(self):
        self.know(TABLE)
        self.assertEqual(self.held(), [])
        self.change({"src/table.py": None}, "2026-01-05")
        self.assertEqual(self.held(), ["src/table.py"])

    def test_what_is_said_after_the_removal_or_pinned_or_only_untracked_is_handed_over(self):
        self.know("The route plugins are listed in src/app.py.", "Each route script is in package.json.")
        self.git(self.project, "rm", "-q", "--cached", "src/app.py")
        self.change({"src/table.py": None, "package.json": None, ".gitignore": "app.py\n"})
        self.know(TABLE, on="2026-03-01")
        self.assertEqual(self.held(), ["package.json"])
        self.mem("pin", next(fact["id"] for fact in self.facts() if "script" in fact["text"]))
        self.assertIn("package.json", self.mem("inject").stdout)

    def test_a_dispute_is_settled_once_and_undo_holds(self):
        self.know(TABLE, "Routes are declared by decorators.")
        knowledge = Knowledge(Home(self.home).knowledge, to_write=True)
        dispute(knowledge, *(fact for _, fact in knowledge.facts()))
        for path, text in knowledge.rendered().items():
            (self.knowledge / path).write_text(text)
        self.mem("cycle")
        self.assertEqual(len(self.facts("disputed")), 2)
        self.change({"src/table.py": None})
        self.mem("cycle")
        self.assertEqual((self.texts("superseded"), self.texts()), ([TABLE], ["Routes are declared by decorators."]))
        self.mem("undo")
        self.mem("cycle")
        self.assertEqual(len(self.facts("disputed")), 2)

    def test_forget_leaves_no_name_behind_and_frees_no_other_fact(self):
        self.know("`load_routes` caches each route.", TABLE)
        self.change({"src/app.py": "", "src/table.py": None})
        self.assertEqual(self.held(), ["load_routes", "src/table.py"])
        self.mem("forget", next(fact["id"] for fact in self.facts() if "caches" in fact["text"]), "--yes")
        self.assertEqual(self.files_holding("load_routes"), [])
        self.assertNotIn(TABLE, self.mem("inject").stdout)


class NeverInTheWay(Repository):
    def snapshot(self):
        return {path: path.stat().st_mtime_ns for path in self.project.rglob("*")}

    def test_nothing_is_written_or_run_and_a_still_repository_costs_no_git(self):
        self.know(TABLE, "`load_routes` caches each route.")
        self.change({"src/table.py": None, "src/app.py": "", ".gitattributes": "* diff=x\n"})
        trap = self.root / "trap"
        trap.write_text(f"#!/bin/sh\n: > {self.project}/ran\n")
        trap.chmod(0o755)
        for key in ("diff.external", "diff.x.textconv", "diff.x.command", "core.fsmonitor", "core.pager"):
            self.git(self.project, "config", key, trap)
        before = self.snapshot()
        self.assertEqual(self.held(), ["load_routes", "src/table.py"])
        self.assertEqual(self.snapshot(), before)
        with mock.patch.object(main_line, "run_git") as git:
            self.mem("cycle")
        git.assert_not_called()

    def clone(self, *options):
        source = self.root / "source"
        shutil.move(self.project, source)
        self.git(self.root, "clone", "-q", "--bare", "-c", "uploadpack.allowFilter=true", source, "remote.git")
        self.git(self.root, "clone", "-q", *options, (self.root / "remote.git").as_uri(), self.project)
        return source

    def test_a_partial_clone_fetches_nothing_and_still_knows_its_files(self):
        self.change({"src/table.py": None, "src/app.py": ""})
        self.clone("--filter=blob:none")
        self.assertIn("?", self.git(self.project, "rev-list", "--objects", "--missing=print", "HEAD"))
        self.know(TABLE, "`load_routes` caches each route.")
        before = self.snapshot()
        self.assertEqual(self.held(), ["src/table.py"])
        self.assertEqual(self.snapshot(), before)

    def test_a_shallow_clone_follows_its_remote_from_a_worktree(self):
        source = self.clone("--depth=1")
        self.git(self.project, "worktree", "add", "-qb", "work", self.root / "tree")
        self.project = self.root / "tree"
        self.know(TABLE)
        self.assertEqual(self.held(), [])
        self.change({"src/table.py": None}, folder=source)
        self.git(source, "push", "-q", self.root / "remote.git", "main")
        self.git(self.project, "fetch", "-q", "--depth=1")
        self.assertEqual(self.held(), ["src/table.py"])

    def test_without_time_or_git_the_last_verdicts_stay_and_a_later_cycle_goes_on(self):
        self.know(TABLE, "`load_routes` caches each route.")
        self.change({"src/table.py": None})
        self.assertEqual(self.held(), ["src/table.py"])
        self.change({"src/app.py": ""}, "2026-02-02")
        with mock.patch.object(check, "SECONDS", 0):
            self.assertEqual(self.held(), ["src/table.py"])
        with mock.patch.object(removals.Removals, "_read", side_effect=main_line.OutOfTime):
            self.assertEqual(self.held(), ["src/table.py"])
        with mock.patch.dict(self.env, PATH=os.devnull):
            self.assertEqual(self.held(), ["src/table.py"])
        self.assertEqual(self.held(), ["load_routes", "src/table.py"])
        (self.home / "state/held_back.json").write_text(json.dumps({"x": 1}))
        self.assertEqual(self.held(), ["load_routes", "src/table.py"])


class NamesInAFact(unittest.TestCase):
    def test_only_what_it_relies_on(self):
        for text, names in {
            "See ./src/a.py:12, and `docs/*.md`.": ["path:src/a.py", "path:docs"],
            "Use our parser instead of `yargs`: it is `parseFlags`.": ["symbol:parseFlags"],
            "Don't call old_api(); use new_api().": ["symbol:new_api"],
            "`retry_once` does not sleep.": ["symbol:retry_once"],
            "Never commit without running `make check-all`.": ["script:check-all"],
            "Make sure that tests pass, just once.": [],
            "src/a.py was removed in March.": [],
            "src/a.py must not be imported.": [],
            "Write plans to `plans/`.": [],
            "Name tests after their module, e.g. test_app.py.": [],
            "Keys are in ~/.ssh/id.pub, ../keys/a.txt, /etc/a.conf and https://example.com/a/b.js.": [],
            "設定はsrc/config.goにある。": ["path:src/config.go"],
        }.items():
            self.assertEqual(relied_on(text), names, text)
