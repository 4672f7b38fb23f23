import unittest

from core.repository.names import normal_remote, respelled
from support.repositories import WithRepositories

API = "https://github.com/acme/api.git"


class Spellings(unittest.TestCase):
    def test_each_address_of_a_repository_has_one_name_without_credentials(self):
        same = {
            "github.com/acme/api": (
                "ssh://git@ssh.github.com:443/Acme/api.git",
                "https://www.github.com/acme/api/",
                "https://github.com/acme/api.git?private_token=hunter2",
                "helper::https://bob:hunter2@github.com/acme/api.git",
                "git+ssh://git@github.com/acme/api",
            ),
            "dev.azure.com/acme/shop/_git/api": (
                "git@ssh.dev.azure.com:v3/acme/shop/api",
                "https://acme@dev.azure.com/acme/shop/_git/api",
                "https://acme.visualstudio.com/DefaultCollection/shop/_git/api",
                "acme@vs-ssh.visualstudio.com:v3/acme/shop/api",
            ),
            "bitbucket.example.com/shop/api": (
                "https://bitbucket.example.com/scm/shop/api.git",
                "ssh://git@bitbucket.example.com:7999/shop/api.git",
            ),
        }
        for name, urls in same.items():
            self.assertEqual({normal_remote(url) for url in urls}, {name})
            self.assertEqual(respelled(name), name)

    def test_names_that_the_first_release_wrote_are_understood(self):
        for old in ("github.com/acme/api.git?private_token=x", "helper/:https://bob:x@github.com/acme/api"):
            self.assertEqual(respelled(old), "github.com/acme/api")


class Resolving(WithRepositories):
    def test_clones_that_git_and_ssh_resolve_to_one_remote_share_its_memory(self):
        (self.user_home / ".gitconfig").write_text(
            '[url "git@github.com:"]\ninsteadOf = gh:\n[url "git@example.com:"]\ninsteadOf = gh:acme/other\n'
            '[includeIf "gitdir:~/job/"]\n\tpath = job.inc\n'
        )
        (self.user_home / "job.inc").write_text('[URL "https://github.com/acme/"] InsteadOf = "job:" ; short\r\n')
        (self.folder(self.user_home / ".ssh") / "config").write_text("Include hosts/*\nHost *\n User git\n")
        (self.folder(self.user_home / ".ssh/hosts") / "job").write_text("Host a hub-* !hub-x\n HostName=github.com\n")
        self.said(self.checkout("plain", API))
        self.backfill()
        second_url = self.checkout("two", API)
        self.git(second_url, "remote", "set-url", "--add", "origin", "git@example.com:mirror/api")
        same = [("short", "gh:acme/api"), ("job/api", "job:api"), ("alias", "git@hub-job:acme/api.git")]
        for folder in (second_url, *(self.checkout(*clone) for clone in same)):
            self.assertIn("Redis", self.told(folder), folder)
        for clone in (("own/api", "job:api"), ("x", "git@hub-x:acme/api"), ("web", "https://hub-job/acme/api")):
            self.assertNotIn("Redis", self.told(self.checkout(*clone)), clone)

    def test_a_session_belongs_to_the_remote_that_it_records(self):
        self.checkout("code/api", "git@github.com:other/api.git")
        session = self.said_to_codex(".codex/worktrees/1a2b/api", "The cache is Redis.", f"{API}?token=hunter2")
        self.backfill()
        self.assertEqual(self.placed(), {session: "github.com/acme/api"})
        self.assertNotIn("Redis", self.told("code/api"))
        self.assertIn("Redis", self.told(self.checkout("later", API)))
        self.assertEqual(self.files_holding("hunter2"), [])

    def test_an_earlier_remote_is_joined_only_to_a_checkout_that_has_its_commit(self):
        moved, reused = self.checkout("api", API), self.checkout("web", "https://github.com/acme/web")
        self.commit(reused)
        commit = self.commit(moved)
        self.git(moved, "gc", "-q")
        self.said_to_codex(moved, "The cache is Redis.", "https://github.com/dev/api", commit)
        self.said_to_codex(reused, "The queue is Kafka.", "https://github.com/client/web", "1" * 40)
        self.backfill()
        self.assertIn("Redis", self.told(moved))
        self.assertNotIn("Kafka", self.told(reused))
