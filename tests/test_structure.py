"""The rules of the layout, and that every command is explained."""

import ast
import json
import re
import subprocess
import sys
import unittest
from graphlib import TopologicalSorter

from core import hook_events, state_files
from core.agents import AGENTS
from core.backends import BACKENDS
from engine.cli.commands import COMMANDS
from support import REPO
from support.sandbox import InProcess, Sandbox

# A package may import those in earlier rows, and none in its own.
LAYERS = (
    ("core",),
    ("input",),
    ("adapters",),
    ("engine.health", "engine.progress"),
    ("engine.recall", "engine.store"),
    ("engine.compile", "engine.guards"),
    ("engine.correct", "engine.exchange", "engine.connect"),
    ("engine.cycle", "engine.upkeep"),
    ("engine.mcp", "engine.viewer"),
    ("engine.cli",),
)
RANK = {package: rank for rank, row in enumerate(LAYERS) for package in row}
NEWER_THAN_3_10 = {"tomllib", "annotationlib", "compression"}
# All that a session start may load when its text is built already. Each import is paid for by every session.
HOOK_MODULES = {
    "core", "core.hook_events", "core.locate", "engine", "engine.cli", "engine.cli.main", "engine.cli.hook",
    "engine.cli.hook_payload", "core.hook_files",
    "engine.recall", "engine.recall.hooks", "engine.recall.hooks.prebuilt", "engine.recall.hooks.wire",
    "engine.recall.hooks.start", "engine.recall.hooks.session",
}  # fmt: skip


def sources():
    """Each module's name and its tree."""
    paths = sorted(path for top in ("core", "input", "adapters", "engine") for path in (REPO / top).rglob("*.py"))
    names = (".".join(path.relative_to(REPO).with_suffix("").parts).removesuffix(".__init__") for path in paths)
    return {
        name: ast.parse(path.read_bytes(), feature_version=(3, 10)) for name, path in zip(names, paths, strict=True)
    }


def imports(tree, ours):
    """Wherever they stand, inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from (name if (name := f"{module}.{alias.name}") in ours else module for alias in node.names)


def package_of(module):
    parts = module.split(".")
    return ".".join(parts[:2]) if parts[0] == "engine" else parts[0]


class Layout(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.sources = sources()
        cls.imports = {name: set(imports(tree, cls.sources)) for name, tree in cls.sources.items()}

    def naming(self, word):
        """The modules in which a name is used."""
        uses = ((name, node) for name, tree in self.sources.items() for node in ast.walk(tree))
        return {name for name, node in uses if isinstance(node, ast.Name) and node.id == word}

    def test_imports_point_one_way_and_reach_only_the_standard_library(self):
        for name, imported in self.imports.items():
            own = package_of(name)
            for other in {package_of(module) for module in imported} - {own}:
                if other in RANK:
                    self.assertLess(RANK[other], RANK[own], f"{name} imports {other}")
                else:
                    self.assertIn(other, sys.stdlib_module_names - NEWER_THAN_3_10, name)

    def test_the_engine_has_only_the_packages_of_the_table(self):
        self.assertEqual({package_of(name) for name in self.sources} - {"engine"}, set(RANK))

    def test_no_modules_import_each_other_in_a_circle(self):
        TopologicalSorter(self.imports).prepare()  # Raises CycleError, which names the circle.
        self.assertIn("engine.recall.search.update", self.imports["engine.recall.search.opening"])  # In a function.

    def test_only_the_command_line_prints(self):
        self.assertEqual({package_of(name) for name in self.naming("print")}, {"engine.cli"})

    def test_commands_and_tools_change_the_notes_only_in_a_way_that_publishes(self):
        direct = {name for name in self.naming("open_workspace") if package_of(name) in ("engine.cli", "engine.mcp")}
        self.assertEqual(direct, {"engine.cli.commands.demo"})  # Its home is thrown away.
        self.assertEqual(self.naming("refresh_files"), {"engine.cycle.publish"})

    def test_each_table_has_a_module_for_each_row(self):
        def inside(package):
            return {name.rpartition(".")[2] for name in self.sources if name.rpartition(".")[0] == package}

        self.assertEqual(inside("engine.cli.commands"), set(COMMANDS))
        self.assertLessEqual({agent.module for agent in AGENTS.values()}, inside("adapters.agent"))
        self.assertLessEqual(set(BACKENDS) - {"rules"}, inside("adapters.model"))

    def test_state_files_are_named_only_in_their_table(self):
        names = {entry.path.rpartition("/")[2] for entry in state_files.ALL if re.fullmatch(r"[\w/]+\.\w+", entry.path)}
        for name, tree in self.sources.items():
            texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
            if name != "core.state_files" and package_of(name) not in ("input", "adapters"):
                self.assertEqual(texts & names, set(), name)

    def test_the_plugins_hooks_are_those_of_the_table(self):
        shipped = json.loads((REPO / "adapters/agent/claude_code/hooks.json").read_bytes())["hooks"]
        called = {
            event: set(re.findall(r"hook claude-code ([\w-]+)", str(groups))) for event, groups in shipped.items()
        }
        listed = {
            names["claude-code"]: {event} for event, (_, names) in hook_events.EVENTS.items() if "claude-code" in names
        }
        self.assertEqual(called, listed)

    def test_links_between_the_docs_lead_somewhere(self):
        for page in (REPO / "README.md", *(REPO / "docs").glob("*.md")):
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
            for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name} links to {target}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page.name)


class Hooks(Sandbox):
    def test_a_session_start_whose_text_is_built_loads_next_to_nothing(self):
        self.mem("remember", "Never edit generated files.")

        def run(*words):
            command = [sys.executable, "-IS", "-X", "importtime", *words]
            payload = json.dumps({"cwd": str(self.project)})
            done = subprocess.run(command, input=payload, capture_output=True, text=True, env=self.env, check=True)
            return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

        for _ in range(2):
            output, loaded = run(str(REPO / "mem.py"), "hook", "claude-code", "session-start")
        self.assertIn("generated files", output)
        self.assertEqual(loaded - run("-c", "import os")[1] - {"gc", "_json"}, HOOK_MODULES)


def passages_on(command):
    """Each section whose heading names the command, and each table row or paragraph that begins a code span with it."""
    for page in (REPO / "docs").glob("*.md"):
        text = page.read_text("utf-8")
        for heading, body in re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", text):
            if command in re.findall(r"[\w-]+", heading.lower()):
                yield body
        for block in re.split(r"\n\n|\n(?=\|)|\n(?=(?:python3 mem.py|mem) )", text):
            if re.search(rf"(?:`|mem(?:\.py)? ){command}[` ]", block):
                yield block


class Commands(InProcess):
    def test_every_command_has_help_and_each_flag_is_documented_under_it(self):
        reference = (REPO / "docs/commands.md").read_text("utf-8")
        overview = self.mem("--help", "--all").stdout
        for name, summary in COMMANDS.items():
            with self.subTest(name):
                self.assertIn(summary, overview)
                self.assertRegex(reference, rf"`{name}[` ]")
                flags = set(re.findall(r"(?m)^  (?:-\w(?: \w+)?, )?(--[\w-]+)", self.mem(name, "--help").stdout))
                self.assertIn("--json", flags)
                documented = set(re.findall(r"--[\w-]+", "\n".join(passages_on(name))))
                self.assertEqual(flags - documented - {"--json", "--help"}, set())

    def test_a_mistyped_command_or_flag_exits_2(self):
        self.assertIn("backfill", self.mem("backfil", code=2).stderr)
        self.assertIn("--adpot", self.mem("backfill", "--adpot", code=2).stderr)
