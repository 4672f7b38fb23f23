"""The first cycle after an upgrade mends what release 0.1.0 stored. The transcripts are gone, and there is no model."""

from dataclasses import replace

from core.home import Home
from core.text import digest
from core.types import Atom, Receipt, Session, Turn
from engine.store.opening import open_workspace
from support.model import atom
from support.sandbox import InProcess

RULE, NOISE = "Never edit generated files.", "The layout here is odd."
HOST_RULE = "Always name branches after cities."
WRAPPED = (
    f"<host_instruction>\nYou are working inside Harbour, which runs agents.\n{HOST_RULE}\n</host_instruction>\n\n"
)
UNTAGGED = (
    f"{HOST_RULE} Each workspace is a copy of the repository that the app made for one task. Files that are shared "
    "between agents go in a folder that git ignores. The app shows a diff of the work once a turn has ended. Checks "
    "are started by the app and their results are sent in the next message.\n\n"
)


class Upgrade(InProcess):
    def setUp(self):
        super().setUp()
        self.stored = 0
        (self.project / ".git").mkdir()

    def store(self, text, *claims, by="rules", cwd=None):
        """One session as 0.1.0 kept it: the prompt whole, its folder as its project, and each claim as the user's."""
        self.stored += 1
        folder, at = (cwd or self.project).as_posix(), f"2026-01-{self.stored:02}T10:00:00Z"
        session = Session("claude-code", f"session-{self.stored}", [Turn("user", text, at, f"t{self.stored}")], folder)
        with open_workspace(Home(self.home, "--home")) as workspace:
            workspace.evidence.add(session, folder)
            for claim in claims:
                receipt = Receipt("user", at, session.key, claim, f"t{self.stored}", text.index(claim))
                receipts = (replace(receipt, end=receipt.start + len(claim)),)
                workspace.atoms.add([Atom(digest(claim, at), claim, "rule", receipts, folder, False, by)])
            workspace.atoms.mark_read([(session.key, 0, 1)], by)

    def merge(self):
        self.mem("merge", "--backend", "rules")

    def cycle(self):
        said = self.mem("cycle", "--backend", "rules")
        self.mem("check")
        return said.stdout + said.stderr

    def test_one_run_withdraws_noise_and_machine_text_and_stays_undone(self):
        self.store(f"{NOISE} {RULE}", NOISE, RULE)
        self.store(f"{WRAPPED}Add a footer.", HOST_RULE, by="model")
        self.merge()
        before = self.facts(None)
        self.assertRegex(self.cycle(), r"2 removed.*undo 2")
        self.assertEqual((self.texts(), self.records("log")[0]["kind"]), ([RULE], "upgrade"))
        self.mem("undo")
        self.cycle()
        self.assertCountEqual(self.facts(None), before)

    def test_edits_pins_and_deletions_stand(self):
        others = ["The header looks off.", "The footer is cramped."]
        self.store(" ".join([NOISE, *others, RULE]), NOISE, *others, RULE)
        self.merge()
        self.mem("pin", next(fact["id"] for fact in self.facts() if fact["text"] == NOISE))
        self.edit(self.note_holding(others[0]), f"- {others[0]}", "- The header needs more room.")
        self.delete_line(self.note_holding(RULE), f"- {RULE}")
        self.cycle()
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.texts(), ["The header needs more room.", NOISE])

    def test_claims_that_wait_or_are_staged_are_mended_too(self):
        self.store(f"{NOISE} {RULE}", NOISE, RULE)
        self.configure(merge={"autoPromote": False})
        self.merge()
        self.configure(merge={"autoPromote": True})
        self.store(f"{WRAPPED}Add a footer.", HOST_RULE, by="model")
        self.cycle()
        self.mem("adopt")
        self.assertEqual(self.texts(), [RULE])

    def test_text_that_opened_many_sessions_does_not_come_back(self):
        for task in ("Add a footer.", "Rename the loader.", "Drop the banner.", "Sort the list.", "Fix the menu."):
            self.store(UNTAGGED + task, HOST_RULE)
        self.merge()
        self.cycle()
        self.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.texts(), [])
        self.assertIn('unfinished: "Fix the menu."', self.mem("inject", "--cwd", self.project).stdout)
        seen = []
        self.model(extract=lambda asked: seen.append(asked.text) or {"atoms": [atom([asked.line("menu")], "A menu.")]})
        self.mem("refresh", "--backend", "local")
        self.assertTrue(seen)
        self.assertNotIn("cities", "".join(seen))

    def test_split_projects_are_joined_and_their_facts_meet(self):
        first, second = (self.user_home / f"conductor/workspaces/orchard/{name}" for name in ("lima", "oslo"))
        ports = [f"The dev server runs on port {number}." for number in (3000, 4000)]
        self.store(f"{RULE} {ports[0]}", RULE, ports[0], cwd=first)
        self.store(f"{RULE} {ports[1]}", RULE, ports[1], cwd=second)
        self.merge()
        before = self.facts(None)
        self.assertEqual(len({fact["scope"] for fact in before}), 3)
        self.cycle()
        self.assertEqual((self.texts(), len({fact["scope"] for fact in self.facts(None)})), ([RULE, ports[1]], 1))
        self.mem("undo")
        self.cycle()
        self.assertCountEqual(self.facts(None), before)

    def test_a_value_that_another_package_had_replaced_is_current_again(self):
        ports = {"web": "The dev server runs on port 3000.", "api": "The dev server runs on port 4000."}
        for name, text in ports.items():
            (self.project / name).mkdir()
            self.store(text, text, cwd=self.project / name)
        self.merge()
        self.assertEqual(self.texts(), [ports["api"]])
        for name in ports:  # Only now, since 0.1.0 saw no packages.
            (self.project / name / "package.json").touch()
        self.cycle()
        self.assertEqual({fact["package"]: fact["text"] for fact in self.facts()}, ports)

    def test_a_home_that_began_with_this_release_is_left_alone(self):
        self.mem("remember", RULE)
        self.store(NOISE, NOISE)
        self.merge()
        self.assertNotIn("upgrade", self.cycle())
        self.assertEqual(self.texts(), [RULE, NOISE])
