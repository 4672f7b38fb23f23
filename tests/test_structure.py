"""The rules of the layout, and that every command is explained."""

import ast
import re
import sys
import unittest

from engine.cli.commands import COMMANDS
from support import REPO
from support.sandbox import InProcess, Sandbox

LAYERS = ("core", "input", "adapters", "engine")  # Each may import only those before it.
NEWER_THAN_3_10 = {"tomllib", "annotationlib", "compression"}


def sources():
    for layer in LAYERS:
        for path in sorted((REPO / layer).rglob("*.py")):
            yield path.relative_to(REPO), ast.parse(path.read_bytes(), feature_version=(3, 10))


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." if node.level else node.module.partition(".")[0]


class Layout(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.sources = list(sources())

    def test_imports_point_one_way_and_reach_only_the_standard_library(self):
        for path, tree in self.sources:
            allowed = {*LAYERS[: LAYERS.index(path.parts[0]) + 1], *sys.stdlib_module_names} - NEWER_THAN_3_10
            self.assertEqual(set(imports(tree)) - allowed, set(), path)

    def test_only_the_command_line_and_the_mcp_server_print(self):
        for path, tree in self.sources:
            prints = any(isinstance(node, ast.Name) and node.id == "print" for node in ast.walk(tree))
            self.assertTrue(not prints or path.parts[:2] in (("engine", "cli"), ("engine", "mcp")), path)

    def test_links_between_the_docs_lead_somewhere(self):
        for page in (REPO / "docs").glob("*.md"):
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
            for target in re.findall(r"\]\((?!\w+:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


class Commands(InProcess):
    def test_every_command_has_help_and_every_flag_is_in_the_docs(self):
        reference = (REPO / "docs/commands.md").read_text("utf-8")
        docs = "\n".join(page.read_text("utf-8") for page in (REPO / "docs").glob("*.md"))
        overview = self.mem("--help").stdout
        for name, summary in COMMANDS.items():
            with self.subTest(name):
                self.assertIn(summary, overview)
                self.assertRegex(reference, rf"`{name}[` ]")
                flags = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", self.mem(name, "--help").stdout)
                self.assertIn("--json", flags)
                self.assertEqual([flag for flag in flags if flag not in docs], [])

    def test_a_mistyped_command_or_flag_exits_2(self):
        self.assertIn("backfill", self.mem("backfil", code=2).stderr)
        self.assertIn("--adpot", self.mem("backfill", "--adpot", code=2).stderr)


class Demo(Sandbox):
    def test_it_shows_a_note_a_conflict_a_receipt_and_the_injection_and_leaves_nothing_behind(self):
        scratch = self.folder("tmp")
        shown = self.mem("demo", env={"TMPDIR": str(scratch)}).stdout
        for part in ("conflicts:", "\nwas  ", "\nnow  ", "claude-code:", "memory-agent:begin"):
            self.assertIn(part, shown)
        self.assertEqual([path.name for folder in (scratch, self.home) for path in folder.iterdir()], ["config.json"])

    def test_its_history_has_two_projects_and_a_changed_value(self):
        facts = self.records("demo")
        self.assertEqual(len({fact["project"] for fact in facts} - {None}), 2)
        self.assertIn("superseded", {fact["status"] for fact in facts})
