"""Damaged files in state/, `check --repair`, and homes that another release wrote."""

import json
import os
import random
import shutil
from unittest import mock

from engine.cli.commands import COMMANDS
from support.model import atom, every_user_line
from support.sandbox import InProcess, Sandbox

FACTS = ["The dev server runs on port 8421.", "The dev shell is Fish.", "The staging host is zanzibar."]
SEEDS = int(os.environ.get("MEM_DAMAGE_SEEDS", "0"))


def with_an_invention(asked):
    return {"atoms": [*every_user_line(asked)["atoms"], atom([1], "The dev server runs on port 6666.")]}


class Damage(InProcess):
    """The home has a model's answers, a rejected claim, an undone run, a staged run and a queued file."""

    def setUp(self):
        super().setUp()
        self.asked = self.model(extract=with_an_invention).asked
        self.mem("capture")
        self.chat = self.transcript("first-session")
        for text in FACTS:
            self.chat.user(text)
        self.mem("cycle")
        self.transcript("undone-session").user("The linter is Ruff.")
        self.mem("cycle")
        self.mem("undo")
        self.mem("backfill", self.transcript("staged-session").user("The cache is Valkey.").path, "--backend", "local")
        self.transcript("queued-session").user("The editor is Helix.")
        self.mem("capture")
        self.mem("search", "port")
        self.state = self.home / "state"

    def enter(self, patch):
        patch.start()
        self.addCleanup(patch.stop)

    def from_a_sound_home(self, cases):
        sound = shutil.copytree(self.home, self.root / "sound")
        for case in cases:
            shutil.rmtree(self.home)
            shutil.copytree(sound, self.home)
            yield case

    def one_file_of_each_kind(self):
        kinds = {}
        for path in sorted(self.state.rglob("*")):
            name = path.relative_to(self.state)
            if (path.suffix in (".json", ".jsonl", ".db") or path.name == "format") and "backups" not in name.parts:
                kinds.setdefault(path.parent if {"answers", "evidence", "inbox"} & {*name.parts} else path, name)
        self.assertGreater(len(kinds), 15)
        return list(kinds.values())

    def catch_up(self):
        for command in ("cycle", "adopt"):
            self.mem(command)
        self.mem("check")
        return self.texts()

    def test_any_file_is_named_set_aside_and_rebuilt_and_no_fact_is_lost_or_revived(self):
        notes, everything = self.notes(), sorted([*FACTS, "The cache is Valkey.", "The editor is Helix."])
        for name in self.from_a_sound_home(self.one_file_of_each_kind()):
            with self.subTest(str(name)):
                garbage = b"\0\xff not ours\n" * 400 if len(name.name) % 2 or name.suffix != ".json" else b'["a list"]'
                (self.state / name).write_bytes(garbage)
                self.assertRegex(self.mem("check", code=1).stdout, f"{name.name} is damaged.*check --repair")
                self.asked.clear()
                [report] = self.records("check", "--repair")
                self.assertIn(name.name, report["repaired"][0])
                aside = [path.read_bytes() for path in self.state.glob("damaged/*")]
                self.assertEqual(aside, [] if name.suffix == ".db" else [garbage])
                self.assertEqual((self.notes(), self.asked), (notes, []))
                self.assertEqual(self.catch_up(), everything)

    def test_commands_that_meet_damage_name_the_repair(self):
        """MEM_DAMAGE_SEEDS adds rounds of flipped bytes."""
        names = [name for name in self.one_file_of_each_kind() if name.name != "format"]  # Flipped, 1 is a newer one.
        cases = [(name, 0) for name in names if name.stem in ("ledger", "projects", "usage", "fates", "staged")]
        for name, seed in self.from_a_sound_home(cases + [(n, s) for s in range(1, SEEDS + 1) for n in names]):
            with self.subTest(str(name), seed=seed):
                path, chance = self.state / name, random.Random(f"{seed}{name.name}")
                data = bytearray(path.read_bytes() if seed else b'{"a":[]}\n{"a":[]}\n')
                for _ in range(len(data) // 2000 + 1 if seed else 0):
                    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
                path.write_bytes(data)
                done = [self.mem(*words, code=None) for words in (["status"], ["search", "port"], ["log"], ["cycle"])]
                failed = [each.stderr for each in done if each.returncode]
                self.assertTrue(failed or seed)
                self.assertEqual([said for said in failed if "check --repair" not in said], [])
                self.mem("check", "--repair", code=None if seed else 0)  # A flip in a quote is found, not hidden.
                self.mem("cycle")
                self.assertLessEqual(set(FACTS), set(self.texts()))

    def test_the_sound_lines_of_a_log_stay_and_a_lost_turn_is_read_again(self):
        self.edit(self.state / "evidence/claude-code/first-session.jsonl", '"text":"The dev shell', "\0\0\0\0")
        self.assertIn("Read 1 turn again", self.mem("check", "--repair").stdout)
        self.assertEqual(self.records("check")[0]["elsewhere"], 0)

    def test_a_turn_with_no_copy_left_keeps_its_fact_and_counts_as_unverified(self):
        self.chat.path.unlink()
        evidence = self.state / "evidence/claude-code/first-session.jsonl"
        self.edit(evidence, '"text":"The dev shell', "\0\0\0\0")
        self.edit(evidence, '{"session"', "\0")
        self.assertIn("no copy of 1 turn", self.mem("check", "--repair").stdout)
        self.assertEqual((self.texts(), self.records("check")[0]["elsewhere"]), (FACTS, 1))

    def test_damage_that_sqlite_does_not_see_is_found(self):
        self.edit(self.state / "cache/evidence.db", '"turns": 3', '"turns"; 3')
        self.assertRegex(self.mem("status", code=1).stderr, "evidence.db is damaged")
        self.mem("check", "--repair")

    def test_a_repair_does_not_hide_an_altered_source(self):
        self.edit(self.state / "evidence/claude-code/first-session.jsonl", "8421", "1248")
        self.assertIn("the quote is not what", self.mem("check", "--repair", code=1).stdout)

    def test_a_repair_that_was_cut_short_is_finished_by_the_next(self):
        (self.state / "derived/atoms/fates.jsonl").write_text("?\n")
        with mock.patch("engine.upkeep.repair.restore_fates", side_effect=KeyboardInterrupt):
            self.mem("check", "--repair", code=130)
        self.assertIn("cut short", self.mem("check", code=1).stdout)
        self.mem("check", "--repair")
        self.assertNotRegex(" ".join(self.catch_up()), "Ruff|6666")

    def test_a_damaged_journal_deletes_nothing(self):
        with mock.patch("core.promotion.Atoms.settle", side_effect=KeyboardInterrupt):
            self.mem("adopt", code=130)
        (self.state / "journal.json").write_text("{")
        self.assertIn("check --repair", self.mem("merge", code=1).stderr)
        self.mem("check", "--repair")
        self.assertEqual(len(self.catch_up()), 5)

    def test_damage_does_not_lift_the_daily_cap(self):
        (self.state / "usage.json").write_text("")
        self.mem("check", "--repair")
        self.assertGreaterEqual(self.records("status")[0]["today"]["remoteCalls"], len(self.asked))

    def test_forget_reaches_what_was_set_aside_and_a_damaged_forget_is_finished(self):
        self.edit(self.state / "derived/atoms/atoms.jsonl", "{", "\0")
        self.mem("check", "--repair")
        with mock.patch("engine.store.forgetting.erase.erase_from_notes", side_effect=KeyboardInterrupt):
            self.mem("forget", "--match", "zanzibar", "--yes", code=130)
        self.edit(self.state / "forgetting.json", "{", "")
        self.assertIn("Run that `forget` again", self.mem("check", "--repair").stdout)
        self.mem("forget", "--match", "zanzibar", "--yes", code=None)
        self.assertEqual(self.files_holding("zanzibar"), [])

    def test_a_damaged_tombstone_is_named(self):
        self.delete_line(self.note_holding("Fish"), "- The dev shell")
        self.mem("merge")
        [stone] = self.knowledge.glob(".tombstones/*")
        stone.write_text("{")
        self.assertIn(stone.name, self.mem("check", code=1).stdout)

    def test_every_command_refuses_a_newer_home_and_touches_nothing(self):
        (self.state / "format").write_text("2\n")
        words = {"forget": ["--match", "port", "--yes"], "move": ["a", "b"], "config": ["show"], "check": ["--repair"]}
        words |= {name: ["port"] for name in ("search", "context", "show", "why", "remember", "pin", "distill")}
        words |= {"resolve": ["a"], "integrations": ["list"], "share": ["pull"], "hook": ["claude-code", "stop"]}

        def files():
            return {
                path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in self.root.rglob("*")
            }

        before = files()
        for name in COMMANDS:
            with self.subTest(name):
                self.assertIn("Update memory-agent", self.mem(name, *words.get(name, ()), code=1).stderr)
        payload = json.dumps({"cwd": str(self.project), "transcript_path": str(self.chat.path)})
        for event in ("session-start", "session-end"):
            done = Sandbox._run_mem(self, ["hook", "claude-code", event], payload, self.project, self.env)
            self.assertEqual((done.returncode, "Update memory-agent" in done.stdout + done.stderr), (0, True))
        self.assertEqual(files(), before)
