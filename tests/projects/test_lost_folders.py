from support.repositories import WithRepositories

SHOP, URL = "github.com/acme/shop", "https://github.com/acme/shop"
FILES = [
    f"src/billing/{name}.py"
    for name in ["invoice", "refund", "ledger", "tax", "coupon", "basket", "order", "price", "stock"]
]
OTHER_FILES = ["lib/orbit/kepler.rb", "lib/orbit/newton.rb"]


class LostFolders(WithRepositories):
    def test_worktrees_that_git_has_forgotten_join_a_checkout_that_never_had_a_session(self):
        self.checkout("code/shop", URL, FILES)
        self.checkout("code/shop-admin", f"{URL}-admin", OTHER_FILES)
        sessions = [
            *map(self.said, ("conductor/workspaces/shop/oslo", "conductor/workspaces/shop/lima/docs")),
            *map(self.said, (".codex/worktrees/0f3a/shop", ".cursor/worktrees/shop/abc", ".worktrees/shop/one")),
            *map(self.said, ("code/shop.worktrees/two", "code/shop__worktrees/three/src", "wt/shop/four")),
            self.said("code/shop-fix-login", branch="fix/login"),
            self.said("code/rounding", branch="dev/rounding", files=FILES[:1]),
            self.said("conductor/workspaces/shop-v1/rome", files=FILES[:2]),
            self.said("conductor/workspaces/shop-v1/bern"),
            self.said("old/shop2", branch="main", files=FILES[:3]),
            self.said("code/first-name", branch="main", files=FILES),
            self.said("/home/no-such-user/code/shop", branch="main"),
        ]
        self.backfill()
        self.assertEqual(self.placed(), dict.fromkeys(sessions, SHOP))
        self.assertEqual([run["kind"] for run in self.records("log")], ["backfill"])

    def test_what_is_in_doubt_stays_apart(self):
        self.checkout("code/shop", URL, [*FILES, "README.md", "src/index.ts", "src/app/page.tsx", "package.json"])
        self.checkout("a/api", "https://github.com/a/api"), self.checkout("b/api", "https://github.com/b/api")
        folders = {
            "client/shop": ["README.md", "src/index.ts", "src/app/page.tsx", "package.json"],
            "code/shop-admin": FILES[:2],
            "code/unrelated": FILES[:5],
            "conductor/workspaces/shop/oslo": OTHER_FILES,
            "workspaces/shop/notes": [],
            ".codex/worktrees/0f3a/api": [],
            ".worktrees/one/fix": [],
            ".worktrees/two/fix": [],
        }
        sessions = {self.said(name, files=files): str(self.user_home / name) for name, files in folders.items()}
        self.backfill()
        self.assertEqual(self.placed(), sessions)

    def test_files_tell_two_repositories_of_one_name_apart(self):
        self.checkout("code/shop", URL, FILES)
        self.checkout("client/shop", "https://example.com/client/shop", OTHER_FILES)
        ours = self.said(".codex/worktrees/0f3a/shop", files=FILES[:1])
        theirs = self.said(".codex/worktrees/77b1/shop", files=OTHER_FILES)
        beside = self.said("code/shop.worktrees/fix")
        self.backfill()
        self.assertEqual(self.placed(), {ours: SHOP, theirs: "example.com/client/shop", beside: SHOP})

    def test_worktrees_stay_together_until_their_checkout_appears_and_that_join_can_be_undone(self):
        self.said("conductor/workspaces/shop/oslo")
        self.said("conductor/workspaces/shop/lima", "The queue is Kafka.")
        self.backfill()
        self.assertEqual(len(set(self.placed().values())), 1)
        self.said(self.checkout("code/shop", URL), "Never edit generated files.")
        self.backfill()
        self.assertIn("Kafka", self.told("code/shop"))
        [run] = [run["id"] for run in self.records("log") if run["kind"] == "join"]
        self.mem("undo", run)
        self.said("conductor/workspaces/shop/oslo", "The docs server runs on port 4100.")
        self.backfill()
        self.assertEqual([words in self.told("code/shop") for words in ("generated", "Kafka", "4100")], [1, 0, 0])
