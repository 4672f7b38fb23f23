import json
import os
import shutil
import subprocess
import sys
import unittest
from unittest import mock

from adapters.agent import gemini_cli
from core import jsonc, sentinels
from engine.connect import edits
from engine.connect.integrations.setup import TOOLS
from support.formats import write
from support.sandbox import InProcess

RULE, FACT = "I always use uv, never pip.", "The staging server listens on port 8443."
THEIRS = {
    ".codex/config.toml": b'model = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"',
    ".codex/AGENTS.md": "\ufeffBe brief. Grüße\n".encode(),
    ".gemini/settings.json": b'{\n  // Mine.\n  "hooks": {},\n  "mcpServers": {\n'
    b'    "other": {"command": "x"}\n  }\n}\n',
    ".cursor/hooks.json": b'{\n  "version": 1,\n  "hooks": {\n    "sessionStart": [\n'
    b'      {\n        "command": "x"\n      }\n    ]\n  }\n}',
    ".codeium/windsurf/memories/global_rules.md": b"Caf\xe9 rules.",
    ".aider.conf.yml": b"dark-mode: true\n",
}


class Integrations(InProcess):
    def tree(self, top=None):
        top = top or self.user_home
        return {str(path.relative_to(top)): path.is_file() and path.read_bytes() for path in top.rglob("*")}

    def text(self, name):
        return (self.user_home / name).read_text(encoding="utf-8")

    def learn(self, *sentences):
        session = self.transcript()
        for sentence in sentences:
            session.user(sentence)
        self.backfill()

    def test_setup_twice_is_setup_once_and_remove_restores_every_byte(self):
        self.learn(RULE)
        for name, content in THEIRS.items():
            write(self.user_home / name, content)
        before = self.tree()
        self.mem("integrations", "setup", *TOOLS)
        once = self.tree()
        self.assertEqual([name for name in THEIRS if once[name] == before[name]], [])
        self.mem("integrations", "setup", *TOOLS)
        self.assertEqual((self.tree(), self.tree(self.project)), (once, {}))
        self.mem("integrations", "check")
        self.mem("integrations", "remove", "--all")
        self.assertEqual(self.tree(), before)

    def test_list_and_all_go_by_what_is_on_the_machine(self):
        self.folder("home/.codex")
        self.assertIn("codex", self.mem("integrations", "setup", code=2).stderr)
        self.assertIn("trust", self.mem("integrations", "setup", "--all").stdout)
        listed = [(row["agent"], row["set_up"]) for row in self.records("integrations", "list") if row["detected"]]
        self.assertEqual(listed, [("codex", True)])

    @unittest.skipIf(os.name == "nt", "the commands are run by a POSIX shell")
    def test_each_hook_command_prints_the_projects_memory_in_its_clients_envelope(self):
        self.learn(FACT)
        self.mem("integrations", "setup", "codex", "gemini", "copilot", "cursor")
        hooks = {
            name: json.loads(self.text(name))["hooks"]
            for name in (
                ".codex/hooks.json",
                ".gemini/settings.json",
                ".copilot/hooks/memory-agent.json",
                ".cursor/hooks.json",
            )
        }
        codex, gemini, copilot, cursor = hooks.values()
        for command, payload, key in (
            (codex["SessionStart"][0]["hooks"][0]["command"], {"cwd": str(self.project)}, "hookSpecificOutput"),
            (gemini["SessionStart"][0]["hooks"][0]["command"], {"cwd": str(self.project)}, "hookSpecificOutput"),
            (copilot["sessionStart"][0]["bash"], {"cwd": str(self.project)}, "additionalContext"),
            (cursor["sessionStart"][0]["command"], {"workspace_roots": [str(self.project)]}, "additional_context"),
        ):
            env = {name: value for name, value in self.env.items() if name != "MEM_HOME"}
            done = subprocess.run(
                command, shell=True, input=json.dumps(payload).encode(), capture_output=True, env=env, cwd=self.root
            )
            self.assertIn(FACT, str(json.loads(done.stdout)[key]))

    def test_opencodes_server_carries_the_projects_memory_in_its_instructions(self):
        self.configure(background={"enabled": False})
        self.learn(RULE, FACT)
        self.mem("integrations", "setup", "opencode")
        settings = json.loads(self.text(".config/opencode/opencode.json"))
        hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}})
        command = settings["mcp"]["memory-agent"]["command"]
        done = subprocess.run(command, input=hello.encode(), capture_output=True, env=self.env, cwd=self.project)
        self.assertIn(FACT, json.loads(done.stdout)["result"]["instructions"])
        self.assertIn(RULE, self.text(settings["instructions"][0]))

    def test_a_global_file_follows_the_notes_and_holds_no_project(self):
        self.mem("integrations", "setup", "roo")
        self.learn(RULE, FACT)
        self.assertEqual([words in self.text(".roo/rules/memory-agent.md") for words in (RULE, "8443")], [True, False])
        self.mem("forget", "--match", "never pip", "--yes")
        self.assertNotIn("pip", self.text(".roo/rules/memory-agent.md"))

    def test_windsurfs_limit_counts_the_users_own_rules(self):
        name = ".codeium/windsurf/memories/global_rules.md"
        write(self.user_home / name, "x" * 4300)
        self.learn(*(f"I always use tool{n}x for the job named task{n}y on machine{n}z." for n in range(60)))
        self.mem("integrations", "setup", "windsurf")
        self.assertIn("I always use", self.text(name))
        self.assertLessEqual(len(self.text(name)), 6000)

    def test_what_cannot_be_edited_safely_is_left_alone_with_the_steps(self):
        for agent, name, content, advice in (
            ("gemini-cli", ".gemini/settings.json", '{"hooks": ', "hook gemini-cli session-start"),
            ("cursor", ".cursor/mcp.json", '{"mcpServers": []}', "mcpServers.memory-agent"),
            ("aider", ".aider.conf.yml", "read: CONVENTIONS.md\n", "memory-agent.md"),
            ("codex", ".codex/AGENTS.md", f"{sentinels.BEGIN}\nMine.\n", "last line"),
        ):
            write(self.user_home / name, content)
            self.assertIn(advice, self.mem("integrations", "setup", agent, code=1).stdout)
            self.assertEqual(self.text(name), content)

    def test_what_the_user_or_the_tool_added_since_survives_removal(self):
        self.mem("integrations", "setup", "codex")
        hooks = json.loads(self.text(".codex/hooks.json"))
        hooks["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
        write(self.user_home / ".codex/hooks.json", json.dumps(hooks))
        later = '\n[projects."/srv"]\ntrust_level = "trusted"\n'
        write(self.user_home / ".codex/config.toml", self.text(".codex/config.toml") + "enabled = false\n" + later)
        self.mem("integrations", "remove", "codex")
        self.assertEqual(self.text(".codex/config.toml"), later)
        self.assertEqual(
            jsonc.loads(self.text(".codex/hooks.json")), {"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}
        )

    def test_check_names_what_is_missing_and_remove_needs_no_record(self):
        self.mem("integrations", "check", "cursor", code=1)
        self.mem("integrations", "setup", "cursor")
        (self.user_home / ".cursor/mcp.json").unlink()
        self.assertIn("mcp.json (failed)", self.mem("integrations", "check", code=1).stdout)
        (self.home / "state/integrations.json").unlink()
        self.mem("integrations", "remove", "cursor")
        self.assertEqual(self.tree(), {".cursor": False})

    @unittest.skipUnless(shutil.which("git") and sys.platform != "win32", "it needs git and symlinks")
    def test_a_file_that_git_tracks_is_written_only_on_request(self):
        self.env["PATH"] = os.path.dirname(shutil.which("git"))
        tracked = write(self.root / "dotfiles/AGENTS.md", "Mine.\n")
        for command in (["init", "-q"], ["add", "."]):
            subprocess.run(["git", *command], cwd=tracked.parent, env=self.env, check=True)
        (self.folder("home/.codex") / "AGENTS.md").symlink_to(tracked)
        self.assertIn("--tracked", self.mem("integrations", "setup", "codex", code=1).stdout)
        self.assertEqual(tracked.read_text(), "Mine.\n")
        self.mem("integrations", "setup", "codex", "--tracked")
        self.assertIn(sentinels.BEGIN, tracked.read_text())


class OnWindows(unittest.TestCase):
    def test_geminis_hook_is_a_powershell_command_that_we_still_know_as_ours(self):
        launcher = ["C:\\Program Files\\Python\\python.exe", "C:\\o'neil $x\\mem.py", "--home", "C:\\m"]
        with mock.patch("sys.platform", "win32"):
            part = gemini_cli.wiring(launcher)[0]
        self.assertEqual(
            part["value"]["hooks"][0]["command"],
            "& 'C:/Program Files/Python/python.exe' 'C:/o''neil $x/mem.py' --home C:/m hook gemini-cli session-start",
        )
        self.assertNotIn("mem.py", edits.take(edits.put("", part), part, []))
