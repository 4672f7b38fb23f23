from support.repositories import WithRepositories

SHOP = "github.com/acme/shop"


class Command(WithRepositories):
    def setUp(self):
        super().setUp()
        self.shop, self.old = self.checkout("code/shop", f"https://{SHOP}"), self.user_home / "old/shop"
        self.said(self.shop, "The docs server runs on port 1111.")
        self.said(self.old, "The docs server runs on port 2222.", on="2026-02-01")
        self.said(self.old)
        self.backfill()

    def projects_of_facts(self):
        return {fact["text"]: fact["project"] for fact in self.facts()}

    def test_the_list_suggests_a_join_and_doctor_names_the_stranded_memory(self):
        old, shop = self.records("projects")
        self.assertEqual((shop["project"], shop["folders"], shop["sessions"]), (SHOP, [str(self.shop)], 1))
        self.assertEqual((old["gone"], old["facts"], old["stranded"], old["likely"]), ([str(self.old)], 2, True, SHOP))
        self.assertFalse(shop["stranded"] or shop["likely"])
        for command in ("projects", "doctor"):
            self.assertIn(f"projects join {self.old} {SHOP}", self.mem(command, code=None).stdout)

    def test_undo_takes_back_a_join_with_what_the_user_typed_and_can_be_undone(self):
        self.edit(self.note_holding("Redis"), "- The", "A paragraph of my own.\n\n- The")
        self.mem("merge")
        before, placed = self.notes(), self.placed()
        self.mem("projects", "join", "old/shop", self.shop)
        self.assertIn("Redis", self.told(self.shop))
        self.assertEqual(set(self.placed().values()), {SHOP})
        [undo] = self.records("undo")
        self.mem("merge")
        self.assertEqual((self.notes(), self.placed()), (before, placed))
        self.mem("undo", undo["id"])
        self.assertEqual({*self.placed().values(), *self.projects_of_facts().values()}, {SHOP})

    def test_a_split_takes_what_was_said_there_since_and_restores_what_that_replaced(self):
        before = self.projects_of_facts()
        self.mem("projects", "join", self.old, SHOP)
        self.said(self.old, "The queue is Kafka.")
        self.backfill()
        self.mem("merge")
        self.assertNotIn("1111", " ".join(self.texts()))
        joined = self.projects_of_facts()
        self.mem("projects", "split", self.old)
        self.assertEqual(self.projects_of_facts(), {**before, "The queue is Kafka.": str(self.old)})
        self.mem("undo")
        self.assertEqual((self.projects_of_facts(), set(self.placed().values())), (joined, {SHOP}))
        self.mem("check")

    def test_a_split_of_a_tools_folder_takes_out_all_its_worktrees_for_good(self):
        trees = [self.said(f"conductor/workspaces/shop/{name}", files=["a.py"]) for name in ("oslo", "lima")]
        self.mem("projects", "join", self.old, SHOP)
        self.backfill()
        self.assertEqual(set(self.placed().values()), {SHOP})
        self.mem("projects", "split", "~/conductor/workspaces/shop")
        trees.append(self.said("conductor/workspaces/shop/oslo", "The queue is Kafka."))
        self.backfill()
        self.assertEqual({name for name, project in self.placed().items() if project != SHOP}, set(trees))

    def test_a_name_that_is_wrong_changes_nothing(self):
        before = self.notes()
        for words, message in (
            (("join", "shop", SHOP), "could be"),
            (("join", "nope", SHOP), "no project nope"),
            (("join", self.shop, SHOP), "one project already"),
            (("join", "user", SHOP), "no project"),
            (("split", SHOP), "was not joined"),
        ):
            self.assertIn(message, self.mem("projects", *words, code=1).stderr)
        self.mem("projects", "join", SHOP, code=2)
        self.assertEqual(self.notes(), before)
