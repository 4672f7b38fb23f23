"""Copies, moves, renames and restores at random. MEM_COPY_SEEDS=1-500 tries more."""

import os
import random
import shutil
from unittest import mock

from support.sandbox import InProcess

FIRST, LAST = map(int, os.environ.get("MEM_COPY_SEEDS", "1-2").split("-"))
STEPS = 24
NAMES = ("{} copy", "Copy of {}", "{} (conflicted copy 2026-03-04)", "{}.sync-conflict-20260304-1015-ABC", "{}2", "x")


class Person:
    """Knows which facts must stand and which must not, from the files alone."""

    def __init__(self, test, seed):
        self.test, self.chance, self.root = test, random.Random(seed), test.knowledge
        self.standing, self.gone, self.unsure, self.forgotten = set(), set(), set(), set()
        self.trashed, self.put_back = set(), set()  # A whole note that is restored may undo its deletion.
        self.versions, self.done, self.count = [], [], 0

    def files(self):
        return sorted(path for path in self.root.rglob("*.md") if path.name != "index.md")

    def holders(self, text):
        return [path for path in self.files() if f"- {text}" in path.read_text()]

    def new_place(self, path):
        folder = self.chance.choice([path.parent] * 3 + [self.root, self.root / "archive", path.parent / "old"])
        target = folder / f"{self.chance.choice(NAMES).format(path.stem[:30])}.md"
        folder.mkdir(exist_ok=True)
        return None if target.exists() else target

    def learn(self):
        self.count += 1
        text = f"The worker{self.count}x listens on port {7000 + self.count}."
        cwd = self.test.folder(f"work/{self.chance.choice('ab')}")
        self.test.mem("remember", "--note", self.chance.choice(("ops", "ports")), text, cwd=cwd)
        self.standing.add(text)
        self.settle()

    def copy(self, path):
        if target := self.new_place(path):
            shutil.copy(path, target)

    def copy_to_another_project(self, path):
        target = self.chance.choice(self.files()).with_name(f"from-{self.count}.md")
        if not target.exists():
            shutil.copy(path, target)

    def move(self, path):
        if target := self.new_place(path):
            path.rename(target)

    def copy_or_rename_folder(self, path):
        target = self.chance.choice([path.parent.parent, self.root]) / f"{path.parent.name[:20]} {self.count}"
        if path.parent not in (self.root, self.root / "projects") and not target.exists():
            self.chance.choice([shutil.copytree, os.rename])(path.parent, target)

    def restore(self, _):
        """Over what has become of that file, or beside it."""
        path, data = self.chance.choice(self.versions)
        path.parent.mkdir(parents=True, exist_ok=True)
        if target := self.chance.choice([path, path, self.new_place(path)]):
            is_home = any(fact["note"] == f"knowledge/{target.relative_to(self.root)}" for fact in self.recorded)
            if not target.exists():
                self.put_back |= {text for at, text in self.trashed if at == target and f"- {text}" in data.decode()}
            target.write_bytes(data)
            if not is_home or self.is_unrecorded:  # It may have replaced the only copy of what no run has seen there.
                self.unsure |= {text for text in self.standing if not self.holders(text)}

    def delete(self, path):
        held = {text for text in self.standing if self.holders(text) == [path]}
        path.unlink()
        self.unsure |= held
        self.trashed |= {(path, text) for text in held}

    def delete_every_copy_of_a_bullet(self, _):
        if texts := sorted(self.standing - self.unsure):
            self.cycle()
            for path in self.holders(text := self.chance.choice(texts)):
                self.test.delete_line(path, f"- {text}")
            self.standing.remove(text)
            self.gone.add(text)
            self.cycle()

    def forget(self, _):
        self.cycle()
        if facts := self.test.facts():
            fact = self.chance.choice(facts)
            self.test.mem("forget", fact["id"], "--yes")
            self.standing.remove(fact["text"])
            self.gone.add(fact["text"])
            self.forgotten.add(fact["text"])
            self.settle()

    def cycle(self):
        self.test.mem("merge", "--backend", "rules")
        self.settle()

    def settle(self):
        if self.test.records("review"):
            self.test.mem("review", "--accept", "all")
        self.recorded, self.is_unrecorded = self.test.facts(), False
        texts = sorted(fact["text"] for fact in self.recorded)
        back = (self.put_back - self.forgotten) & set(texts)
        self.standing, self.gone, self.put_back = self.standing | back, self.gone - back, set()
        self.gone |= self.unsure - set(texts)
        self.standing, self.unsure = self.standing - self.gone, set()
        self.test.assertEqual(texts, sorted(self.standing), self.done)
        self.test.assertEqual([text for text in self.forgotten if self.holders(text)], [], self.done)
        self.versions += [(path, path.read_bytes()) for path in self.files()]

    def step(self):
        acts = [self.copy, self.copy_to_another_project, self.move, self.copy_or_rename_folder, self.delete]
        acts += [self.restore, self.restore, self.delete_every_copy_of_a_bullet, self.forget]
        if self.chance.random() < 0.25 or not self.files():
            self.done.append("learn")
            return self.learn()
        act, path = self.chance.choice(acts), self.chance.choice(self.files())
        self.done.append(f"{act.__name__} {path.relative_to(self.root)}")
        act(path)
        self.is_unrecorded = True
        hits = self.test.records("search", "worker port", "--only", "facts", "--limit", "99", code=None)
        read = self.test.texts() + [hit["text"] for hit in hits]
        self.test.assertEqual(self.gone.intersection(read), set(), self.done)
        if self.chance.random() < 0.5:
            self.done.append("cycle")
            self.cycle()
        return None


@mock.patch("time.sleep", lambda _: None)
class Shuffled(InProcess):
    def test_no_fact_is_lost_unless_every_copy_was_deleted_and_nothing_forgotten_returns(self):
        for seed in range(FIRST, LAST + 1):
            with self.subTest(seed=seed):
                for folder in (self.knowledge, self.home / "state"):
                    shutil.rmtree(folder, ignore_errors=True)
                person = Person(self, seed)
                for _ in range(4):
                    person.learn()
                for _ in range(STEPS):
                    person.step()
                person.cycle()
                self.mem("check")
