"""Random histories, read in random orders, between staged runs and recompiles."""

import random
import shutil

from support.sandbox import InProcess

SUBJECTS = ("staging db", "dev server", "local proxy")
SEEDS = range(3, 7)


class Histories(InProcess):
    def write_history(self, chance):
        """The files, and the last word on each project's subjects."""
        files, last = [], {}
        for day in range(1, 9):
            project = self.folder(chance.choice(("one", "two")))
            chat = self.transcript(f"day{day}", project).on(f"2026-01-0{day}").user("Hello.").assistant("Hello.")
            for _ in range(chance.randint(1, 3)):
                subject, before = chance.choice(SUBJECTS), chat.last
                text = f"The {subject} is on port {chance.choice((1111, 2222, 3333))}."
                chat.user(text).assistant("Noted.")
                if chance.random() < 0.2:
                    chat.last = before
                    chat.user("Never mind.").assistant("Fine.")
                else:
                    last[project.name, subject] = text
            files.append(chat.path)
        return files, last

    def arrive(self, chance, files):
        """Each file comes in two parts, so that a rewind can follow what it takes back."""
        whole = {path: path.read_bytes().splitlines(keepends=True) for path in files}
        seen = set()
        for path in chance.sample(files * 2, len(files) * 2):
            path.write_bytes(b"".join(whole[path][: None if path in seen else chance.randint(1, len(whole[path]))]))
            seen.add(path)
            self.backfill(path)
            if chance.random() < 0.2:
                self.mem("recompile", "--backend", "rules", *["--adopt"] * chance.randint(0, 1))
            if chance.random() < 0.2:
                self.mem("adopt")
        self.mem("adopt")
        self.mem("merge", "--backend", "rules")

    def test_the_last_word_is_what_is_current(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                files, last = self.write_history(chance)
                self.arrive(chance, files)
                current = sorted((fact["project"].rpartition("/")[2], fact["text"]) for fact in self.facts())
                self.assertEqual(current, sorted((project, text) for (project, _), text in last.items()))
                self.assertFalse((self.knowledge / ".tombstones").exists())
                self.mem("check")
            for folder in (self.knowledge, self.home / "state", self.user_home / ".claude"):
                shutil.rmtree(folder)
