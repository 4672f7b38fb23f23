"""Three homes and a bare repository do things at random. MEM_SYNC_SEEDS=FIRST-LAST runs more seeds, for longer."""

import os
import random
import re
from collections import defaultdict

from support.machines import Machines

SEEDS = os.environ.get("MEM_SYNC_SEEDS")
FIRST, LAST = map(int, (SEEDS or "1-1").split("-"))
STEPS = 70 if SEEDS else 40
WEIGHTS = {
    "learn": 5,
    "restate": 2,
    "change": 2,
    "copy_history": 1,
    "edit": 5,
    "type_bullet": 1,
    "type_prose": 2,
    "move": 1,
    "delete": 2,
    "delete_note": 0.3,
    "forget": 1.5,
    "pin": 0.3,
    "resolve": 1,
    "merge": 1,
    "recompile": 0.5,
    "sync": 9,
}
KINDS = ("server", "staging proxy", "database")  # Each is filed under another topic.


def port_of(text):
    """Every statement has a port of its own, which it keeps through any edit."""
    return re.search(r"port (\d+)", text)[1]


class World:
    """Keeps its own account of what must be in the notes at the end, and of what must not."""

    def __init__(self, machines, seed):
        self.machines, self.random, self.number = machines, random.Random(seed), 40000
        self.said = defaultdict(set)  # Text, and the sessions that said it.
        self.prose, self.transcripts = set(), []
        self.reworded, self.deleted, self.deleted_prose, self.forgotten = set(), set(), set(), set()
        self.half_forgotten, self.removed_ids = set(), defaultdict(set)

    def step(self):
        [action] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        machine = self.random.choice(self.machines)
        self.number += 1
        live = [fact for fact in machine.facts(None) if fact["status"] != "superseded"]
        # The first few are picked most, so that machines often touch one fact.
        live.sort(key=lambda fact: (port_of(fact["text"]), fact["text"]))
        fact = live and live[min(int(self.random.expovariate(0.5)), len(live) - 1)]
        if fact or action in ("learn", "restate", "change", "copy_history", "sync"):
            getattr(self, action)(machine, fact)

    def say(self, machine, text):
        transcript = machine.learn(text, on=f"2026-02-{self.random.randint(1, 28):02}T{self.number % 24:02}:00")
        self.said[text].add(f"claude-code:{transcript.id}")
        self.transcripts.append((transcript, text))

    def sayable(self):
        gone = self.forgotten | set(map(port_of, self.deleted | self.reworded))
        return [pair for pair in self.transcripts if port_of(pair[1]) not in gone]

    def learn(self, machine, _):
        name = "svc" + "".join(chr(ord("a") + int(digit)) for digit in str(self.number)) + "x"
        self.say(machine, f"The {name} {self.random.choice(KINDS)} listens on port {self.number}.")

    def restate(self, machine, _):
        if pairs := self.sayable():
            self.say(machine, self.random.choice(pairs)[1])

    def change(self, machine, _):
        if pairs := self.sayable():
            self.say(machine, re.sub(r"\d+", str(self.number), self.random.choice(pairs)[1]))

    def copy_history(self, machine, _):
        if self.transcripts:
            machine.read(self.random.choice(self.transcripts)[0])

    def edit(self, machine, fact):
        text = f"{fact['text'].split(' Support')[0]} Support in week {self.number}."
        machine.edit(fact, text)
        self.reworded.add(fact["text"])
        self.said[text] = set()

    def type_bullet(self, machine, fact):
        text = f"Typed by hand: port {self.number} is reserved."
        self._add_to_body(machine.home / fact["note"], f"- {text}")
        self.said[text] = set()

    def type_prose(self, machine, fact):
        path = machine.home / fact["note"]
        if self.random.random() < 0.5:
            self._add_to_body(path, line := f"Remark number {self.number}, in my own words.")
        else:
            machine.replace(path, "\n---\n", "\n" + (line := f"key{self.number}: mine") + "\n---\n")
        self.prose.add(line)

    def move(self, machine, fact):
        machine.mem("merge", "--backend", "rules")
        fact = next(other for other in machine.facts(None) if other["id"] == fact["id"])
        if fact["status"] == "superseded":
            return
        machine.edit(fact, None)
        target = (machine.home / fact["note"]).with_name(f"picked-{self.random.randint(1, 2)}.md")
        if not target.exists():
            target.write_text("# Picked\n")
        self._add_to_body(target, f"- {fact['text']} [^{fact['id']}]")
        machine.mem("merge", "--backend", "rules")

    def delete(self, machine, fact):
        machine.edit(fact, None)
        self._note_removal(fact)

    def delete_note(self, machine, fact):
        machine.mem("merge", "--backend", "rules")
        fact = next(other for other in machine.facts(None) if other["id"] == fact["id"])
        path = machine.home / fact["note"]
        for other in machine.facts(None):
            if other["note"] == fact["note"]:
                self._note_removal(other)
        self.deleted_prose |= self.prose & set(path.read_text().split("\n"))
        path.unlink()

    def forget(self, machine, fact):
        machine.mem("forget", fact["id"], "--yes")
        port = port_of(fact["text"])
        self.forgotten.add(port)
        if any(port_of(other["text"]) == port for other in machine.facts(None)):
            self.half_forgotten.add(port)  # The user left another version of it, such as its disputed partner.
        self._note_removal(fact)

    def pin(self, machine, fact):
        machine.mem("pin", fact["id"], *["--off"] * fact["pinned"])

    def resolve(self, machine, _):
        if disputed := sorted(machine.facts("disputed"), key=lambda fact: fact["text"]):
            machine.mem("resolve", self.random.choice(disputed)["id"])

    def merge(self, machine, _):
        machine.mem("merge", "--backend", "rules")

    def recompile(self, machine, _):
        machine.mem("recompile", "--backend", "rules", "--adopt", "--yes")

    def sync(self, machine, _):
        machine.sync()

    def _note_removal(self, fact):
        self.deleted.add(fact["text"])
        self.removed_ids[port_of(fact["text"])].add(fact["id"])

    def _add_to_body(self, path, line):
        body, mark, footnotes = path.read_text().partition("\n[^")
        path.write_text(f"{body.rstrip()}\n\n{line}\n{mark}{footnotes}")


class Convergence(Machines):
    def play(self, seed):
        machines = self.machines("laptop", "desktop", "server")
        world = World(machines, seed)
        for _ in range(STEPS):
            world.step()
        self.settle(*machines)
        self.assertFalse(any(machine.records("sync")[0]["pushed"] for machine in machines))
        facts = machines[0].facts(None)
        notes = "\n".join(text.decode() for text in machines[0].notes().values())
        self.assertNotRegex(notes, r"(?m)^(<{7}|={7}|>{7})")
        self.assert_nothing_lost(world, facts, notes)
        self.assert_nothing_resurrected(world, facts, notes)
        by_id = {fact["id"]: fact for fact in facts}
        for fact in facts:
            self.assertTrue(all(fact["id"] in by_id[other]["disputes"] for other in fact["disputes"]), fact)

    def assert_nothing_lost(self, world, facts, notes):
        for text, sessions in world.said.items():
            if text not in world.deleted | world.reworded and port_of(text) not in world.forgotten:
                found = [fact for fact in facts if fact["text"] == text]
                self.assertTrue(found, f"lost: {text}")
                self.assertLessEqual(sessions, {r["session"] for fact in found for r in fact["receipts"]}, text)
        for line in world.prose - world.deleted_prose:
            self.assertEqual(notes.split("\n").count(line), 1, line)

    def assert_nothing_resurrected(self, world, facts, notes):
        self.assertEqual(world.deleted & {fact["text"] for fact in facts if fact["status"] != "superseded"}, set())
        self.assertEqual(world.deleted_prose & set(notes.split("\n")), set())
        for port in world.forgotten - world.half_forgotten:
            self.assertNotIn(f"port {port}", notes)
            # A twin that was merely deleted is another fact, and a deletion leaves state/ as it is.
            for machine in world.machines if len(world.removed_ids[port]) == 1 else ():
                self.assertEqual(machine.files_holding(f"port {port}"), [], port)


for number in range(FIRST, LAST + 1):
    name = f"test_three_homes_end_identical_with_nothing_lost_or_resurrected_seed_{number}"
    setattr(Convergence, name, lambda self, seed=number: self.play(seed))
