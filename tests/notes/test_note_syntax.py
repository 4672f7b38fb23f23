"""Any text survives a note: as we write it, and as YAML editors and Prettier write it again."""

import random
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import support  # noqa: F401
from core.notes.note import Note
from core.notes.parse import parse_note
from core.notes.thinning import thinned, whole
from core.text import digest, one_line
from core.types import Fact, Receipt

try:
    import yaml
except ImportError:
    yaml = None

NOW = "2030-01-01T00:00:00Z"
WORDS = [
    "port",
    "8421",
    "the dev server",
    "a_b",
    "__init__",
    "*",
    "`x_y`",
    '"',
    "it's",
    "C:\\tmp",
    "é",
    "悬空",
    "🙂",
    "#7",
]
MARKUP = ["`", "``", "```", "\\", "[^abcd2345]", "[x]", "[[n]]", "](u)", "<b>", "<!--", "-->", "---", "- ", "1.", ": "]
FORGERY = '`" <!-- kind=rule --> user, undated, x:y: "z`'
MARKUP += ["&amp;", "~~", "%%", "|", ">", "_", "*(disputed)*", "<<<<<<< ", "null", "<!-- summary=a -->", FORGERY]


def random_note(seed, pieces):
    chance = random.Random(seed)

    def text(most=25):
        return one_line(
            "".join(chance.choice(pieces) + chance.choice(("", " ", " ")) for _ in range(chance.randint(1, most)))
        )

    def receipt(n):
        return Receipt("user", chance.choice((None, "2026-01-01T00:00:00Z")), f"a:{text(2)}", text(), f"t{n}", 0, 5, n)

    note = Note.new("user/x.md", text(3), None)
    note.set_summary(text())
    note.keywords = [text(2), text(2)]
    for number in range(4):
        fact = Fact(digest(seed, number), text(), "fact", tuple(map(receipt, range(chance.randint(1, 6)))))
        fact = replace(fact, disputes=("abcd2345",)) if number == 2 else fact
        fact = replace(fact, superseded_by=digest(seed, 0), superseded_on="2026-01-01") if number == 3 else fact
        note.put(fact, chance.choice(("", "Services")))
    return note


class RoundTrips(unittest.TestCase):
    def assert_holds(self, text, note):
        found = parse_note(note.path, text, NOW)
        self.assertEqual((found.facts, found.edited, found.orphans), (note.facts, set(), {}), text)
        self.assertEqual((found.title, found.keywords, found.summary), (note.title, note.keywords, note.summary), text)
        self.assertEqual([line for line in found.body if isinstance(line, str) and line and line[0] != "#"], [])
        return found

    def test_any_text_reads_back_as_it_was_written(self):
        for seed in range(300):
            note = random_note(seed, WORDS + MARKUP)
            self.assertEqual(self.assert_holds(note.render(), note).render(), note.render())

    def test_a_thin_note_is_made_whole_byte_for_byte(self):
        for seed in range(100):
            text = replace(
                random_note(seed, [*WORDS, *MARKUP, "more=1-abcd2345 "]), newline="\r\n"[seed % 2 :]
            ).render()
            thin, files = thinned(text)
            self.assertLessEqual(
                {len(fact.receipts) for fact in parse_note("x.md", thin, NOW).facts.values()}, {1, 2, 3}
            )
            self.assertEqual(whole(thin, files.get), text)

    def test_a_footnote_can_start_on_the_line_below_its_id(self):
        note = random_note(0, WORDS)
        self.assert_holds(note.render().replace("]: user", "]:\n    user").replace("\n[^", "\n\n[^"), note)

    @unittest.skipUnless(yaml, "PyYAML is not installed")
    def test_the_frontmatter_is_yaml_and_can_be_written_again_in_other_styles(self):
        for seed in range(40):
            note = random_note(seed, WORDS + MARKUP)
            head, _, body = note.render().removeprefix("---\n").partition("\n---\n")
            keys = yaml.safe_load(head)
            self.assertEqual(
                (keys["title"], keys["conflicts"][0]["was"]), (note.title, note.facts[digest(seed, 3)].text)
            )
            for unicode in (True, False):
                self.assert_holds(f"---\n{yaml.safe_dump(keys, allow_unicode=unicode)}---\n{body}", note)

    @unittest.skipUnless(shutil.which("prettier"), "Prettier is not installed")
    def test_prettier_changes_no_fact(self):
        notes = [random_note(seed, WORDS) for seed in range(25)]
        for wrap in ("preserve", "always", "never"):
            with tempfile.TemporaryDirectory() as folder:
                paths = [Path(folder, f"{number}.md") for number in range(len(notes))]
                for path, note in zip(paths, notes, strict=True):
                    path.write_text(thinned(note.render())[0], "utf-8")
                subprocess.run(
                    ["prettier", "-w", "--prose-wrap", wrap, "."], cwd=folder, check=True, capture_output=True
                )
                for path, note in zip(paths, notes, strict=True):
                    with self.subTest(wrap=wrap, note=path.name):
                        self.assert_holds(whole(path.read_text("utf-8"), thinned(note.render())[1].get), note)
