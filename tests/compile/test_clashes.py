"""Where a fact clashes with the repository's instruction files, they win, and `review` says so."""

import tempfile
import unittest
from pathlib import Path

from core import sentinels
from engine.compile.codecheck.clashes import Clashes
from engine.compile.codecheck.instructions import instructions_in
from support.sandbox import InProcess

CLASH = [
    ("Always use npm.", "Use pnpm."),
    ("Always use npm.", "# Guide for agents\n\n## Rules for Claude\n- **Package manager**: pnpm (not npm)"),
    ("Always use npm for installing dependencies.", "IMPORTANT: always use `pnpm`, never npm or yarn."),
    ("The project uses yarn as its package manager.", "This project uses **pnpm** workspaces."),
    ("Use npm, not pnpm.", "## Commands\n```sh\npnpm install\n```"),
    ("Run `npm install`.", "Do not use npm."),
    ("Never use pnpm.", "Use pnpm for all package management."),
    ("Push directly to main.", "- Never push\n  to main."),
    ("Never squash commits.", "Always squash commits."),
    ("Use mocks in tests.", "Don't use mocks."),
    ("Indent with tabs.", "Use 4 spaces for indentation."),
    ("The dev server runs on port 3000.", "The dev server listens on port 4000."),
]
NO_CLASH = [
    ("Always use pnpm.", "Use pnpm, not npm."),
    ("Always use npm.", "Use pnpm.\nThe docs site is built with `npm run docs`."),
    ("Always use pnpm.", "Install the CLI with `npm install -g tool`."),
    ("Always use pnpm.", "When users install it, they run `bun add tool`."),
    ("Use npm to publish.", "Use pnpm."),
    ("Use npm trusted publishing.", "Never use npm."),
    ("Use bun for scripts.", "Use pnpm."),
    ("Always use npm.", "Frontend: use yarn."),
    ("Always use pnpm.", "## Don't\n- Use npm"),
    ("Never push to main.", "Never do these:\n\n- Push to main"),
    ("Always use npm.", "<!-- Use pnpm. -->\n~~Use yarn.~~"),
    ("Always use npm.", f"{sentinels.BEGIN}\n- Use pnpm.\n{sentinels.END}"),
    ("Always use npm.", "---\npaths: web/**\n---\nUse pnpm.\nRun `pnpm install`."),
    ("Push to a branch, and open a pull request against main.", "Never push to main."),
    ("Commit after each step.", "Never commit unless the tests pass."),
    ("Never use mocks.", "Use mocks for the payment API."),
    ("Use tabs.", "Use spaces for Python."),
    ("Use Node 22.4.", "Use Node 22."),
    ("The API runs on port 3000.", "The dev server runs on port 4000."),
    ("Always squash commits.", "Always squash commits.\nNever squash commits."),
]


class Finding(unittest.TestCase):
    def test_only_a_plain_opposite_is_a_clash(self):
        with tempfile.TemporaryDirectory() as folder:
            for fact, text in CLASH + NO_CLASH:
                Path(folder, "AGENTS.md").write_text(text, encoding="utf-8-sig", newline="\r\n")
                with self.subTest(fact=fact, text=text):
                    found = Clashes(instructions_in(folder)).with_fact(fact)
                    self.assertEqual(bool(found), (fact, text) in CLASH)


class TheFileWins(InProcess):
    def test_in_its_own_project_and_for_as_long_as_it_says_so(self):
        other = self.folder("work/other")
        for folder in (self.project, other):
            (folder / ".git").mkdir()
        (self.project / "CLAUDE.md").write_text("# App\n\nUse pnpm, not npm.\n")
        self.mem("remember", "Always use npm.", "--user")
        self.assertNotIn("Always use npm", self.mem("inject").stdout + self.mem("context", "use npm").stdout)
        self.assertIn("Always use npm", self.mem("inject", cwd=other).stdout)
        [clash] = self.records("review")
        self.assertEqual((clash["type"], clash["file"], clash["says"]), ("clash", "CLAUDE.md:3", "Use pnpm, not npm."))
        self.assertIn("clashes with CLAUDE.md:3", self.mem("review").stdout)
        self.assertIn("CLAUDE.md:3 says otherwise", self.mem("search", "npm").stdout)
        (self.project / "CLAUDE.md").unlink()
        self.mem("cycle")
        self.assertIn("Always use npm", self.mem("inject").stdout)
        self.assertEqual(self.records("review"), [])
