import shutil

from support.repositories import WithRepositories


class Renames(WithRepositories):
    def compiled(self, name, remote=None):
        folder = self.checkout(name, remote)
        self.said(folder)
        self.backfill()
        return folder

    def assert_follows(self, folder, project):
        self.assertIn("Redis", self.told(folder))  # Before any cycle has run.
        self.said(folder, "The queue is Kafka.")
        self.backfill()
        self.assertIn("Redis", self.told(folder))
        self.assertEqual({*self.placed().values(), *(fact["project"] for fact in self.facts())}, {project})

    def test_memory_follows_a_remote_there_and_back(self):
        folder = self.compiled("api", "git@example.com:dev/api")
        for name in ("acme/orchard", "dev/api"):
            self.git(folder, "remote", "set-url", "origin", f"git@example.com:{name}")
            self.assert_follows(folder, f"example.com/{name}")

    def test_memory_follows_a_renamed_folder_and_not_its_old_name(self):
        moved = self.compiled("prototype").rename(self.user_home / "orchard")
        self.assert_follows(moved, str(moved))
        self.assertNotIn("Redis", self.told(self.checkout("prototype")))

    def test_memory_follows_a_repository_to_another_disk(self):
        folder = self.checkout("prototype")
        self.commit(folder)
        self.said(folder)
        self.backfill()
        moved = shutil.copytree(folder, self.user_home / "orchard", copy_function=shutil.copyfile)
        shutil.rmtree(folder)
        self.assert_follows(moved, str(moved))

    def test_a_reused_folder_inherits_nothing(self):
        def plain(name, _):
            return self.folder(self.user_home / name)

        cases = [(None, self.checkout, None), (None, self.checkout, "git@example.com:b/x"), (None, plain, None)]
        cases += [("git@example.com:a/y", self.checkout, "git@example.com:b/y"), ("git@example.com:a/z", plain, None)]
        for number, (old, _, _) in enumerate(cases):
            self.said(self.checkout(f"f{number}", old), f"The w{number} server runs on port 111{number}.")
        self.backfill()
        for number, (_, make, new) in enumerate(cases):
            shutil.rmtree(self.user_home / f"f{number}")
            folder = make(f"f{number}", new)
            self.assertNotIn("port 111", self.told(folder))
            self.said(folder, f"The v{number} server runs on port 222{number}.", branch="")
        self.backfill()
        self.mem("recompile", "--adopt", "--backend", "rules", "--yes")
        for number in range(len(cases)):
            told = self.told(f"f{number}")
            self.assertEqual(("port 111" in told, f"222{number}" in told), (False, True), number)

    def test_projects_from_one_template_share_nothing(self):
        first = self.compiled("first", "git@example.com:acme/starter")
        self.git(first, "remote", "set-url", "origin", "git@example.com:acme/first")
        self.mem("merge")
        second = self.compiled("second", "git@example.com:acme/starter")
        self.git(second, "remote", "set-url", "origin", "git@example.com:acme/second")
        self.mem("merge")
        self.assertEqual(set(self.placed().values()), {"example.com/acme/first", "example.com/acme/second"})

    def test_what_was_deleted_stays_deleted_under_the_new_name(self):
        folder = self.compiled("api")
        self.note_holding("Redis").unlink()
        self.mem("merge")
        self.git(folder, "remote", "add", "origin", "git@example.com:acme/api")
        self.said(folder, on="2026-01-11")
        self.backfill()
        self.assertEqual(self.facts(), [])

    def test_an_alias_may_be_a_glob_or_an_old_remote(self):
        self.said_to_codex("gone", "The cache is Redis.", "git@example.com:dev/old.git")
        self.said("scratch/try-1/src", "The queue is Kafka.")
        self.said("scratch/try-2", "The docs server runs on port 4100.")
        self.backfill()
        api = self.checkout("api", "git@example.com:acme/api")
        aliases = {"git@example.com:dev/old.git": str(api), "~/scratch/try-*": "~/api", "~/scratch/try-2": "other"}
        self.configure(projects={"aliases": aliases})
        self.mem("merge")
        self.assertEqual([words in self.told(api) for words in ("Redis", "Kafka", "4100")], [True, True, False])
