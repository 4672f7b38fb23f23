import shutil

from support.sandbox import InProcess


class Projects(InProcess):
    def repository(self, name, remote=None):
        (self.folder(f"{name}/.git") / "config").write_text(f'[remote "origin"]\n\turl = {remote}\n' if remote else "")
        return self.root / name

    def worktree(self, repository, name):
        tree, entry = self.folder(name), self.folder(repository / ".git/worktrees" / name)
        (tree / ".git").write_text(f"gitdir: {entry}\n")
        (entry / "commondir").write_text("../..\n")
        (entry / "gitdir").write_text(f"{tree / '.git'}\n")
        return tree

    def tell(self, *folders):
        for number, folder in enumerate(folders):
            self.transcript(f"s{number}", folder).user(f"The w{number} worker is in rack r{number}.")
        self.backfill()
        return [fact["project"] for fact in self.facts(None)]

    def test_a_repository_its_clones_worktrees_and_subfolders_are_one_project(self):
        main = self.repository("api", "git@github.com:Acme/api.git")
        clone = self.repository("copy", "https://bob:hunter2@github.com/acme/api")
        gone = self.worktree(main, "gone")
        shutil.rmtree(gone)
        folders = [gone, main, clone, self.worktree(main, "fix"), self.folder("api/src"), main / "deleted"]
        self.assertEqual(self.tell(*folders), ["github.com/acme/api"] * 6)
        self.assertEqual(self.files_holding("hunter2"), [])

    def test_a_worktree_is_remembered_after_git_has_forgotten_it(self):
        main = self.repository("api")
        tree = self.worktree(main, "fix")
        self.tell(tree)
        shutil.rmtree(tree)
        shutil.rmtree(main / ".git/worktrees")
        self.transcript(cwd=tree / "src").user("The cache is Redis.")
        self.backfill()
        self.assertEqual([fact["project"] for fact in self.facts()], [main.as_posix()] * 2)

    def test_two_folders_of_one_name_are_two_projects_and_never_conflict(self):
        first, second = self.repository("a/api"), self.repository("b/api")
        self.transcript(cwd=first).user("Use pnpm, not npm.").user("The db is on port 1111.")
        self.transcript(cwd=second).on("2026-02-01").user("Use npm, not pnpm.").user("The db is on port 2222.")
        self.backfill()
        self.assertEqual((len(self.facts()), len({fact["scope"] for fact in self.facts()})), (4, 2))
        text = self.mem("inject", "--cwd", second).stdout
        self.assertEqual(
            [words in text for words in ("Use npm", "2222", "Use pnpm", "1111")], [True, True, False, False]
        )

    def test_a_rule_given_in_two_projects_holds_in_all(self):
        for name in ("a", "b"):
            self.transcript(cwd=self.repository(name)).user("Never commit generated files.")
        self.backfill()
        self.assertEqual([(fact["scope"], len(fact["receipts"])) for fact in self.facts()], [("user", 2)])

    def test_notes_follow_a_folder_that_gains_a_remote_with_what_the_user_typed(self):
        self.transcript(cwd=self.repository("api")).user("The cache is Redis.")
        self.backfill()
        typed = "One paragraph.\n\n```\ncode\n\n## not a heading\n```\n\n- The cache"
        self.edit(self.note_holding("Redis"), "- The cache", typed)
        self.repository("api", "git@github.com:acme/api.git")
        self.mem("merge")
        self.assertIn(typed, self.note_holding("Redis").read_text("utf-8"))
        self.assertEqual([fact["project"] for fact in self.facts()], ["github.com/acme/api"])
        self.assertEqual(len(list(self.knowledge.glob("projects/*"))), 1)

    def test_an_alias_joins_folders_and_an_excluded_folder_is_not_stored_until_that_is_lifted(self):
        scratch, private = self.folder("scratch"), self.folder("private/x")
        self.configure(projects={"aliases": {str(scratch): str(self.project)}, "exclude": [str(private.parent)]})
        self.assertEqual(self.tell(self.project, scratch, private), [self.project.as_posix()] * 2)
        self.assertEqual(self.files_holding("w2 worker"), [])
        self.configure(projects={"exclude": []})
        self.backfill()
        self.assertEqual(len(self.facts()), 3)

    def test_the_injection_stays_small_and_whole_however_much_is_known(self):
        (self.knowledge / "user").mkdir(parents=True)
        for number in range(2000):
            (self.knowledge / f"user/n{number}.md").write_text(f"- Always feed 🙂 cat {number} first.\n", "utf-8")
        (self.knowledge / "user/big.md").write_text("- Never " + "stop " * 16_000 + "\n")
        text = self.mem("inject").stdout
        self.assertLessEqual(len(text.encode()), 9000)
        fed = [line for line in text.split("\n") if line.startswith("- Always feed")]
        self.assertTrue(fed and all(" first." in line for line in fed))
        self.assertIn(f"Left out: {2001 - len(fed):,} facts", text)
