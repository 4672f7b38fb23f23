import itertools
import json
import re
import shutil
import subprocess
from pathlib import Path

from support import REPO
from support.answers import answer_to
from support.clients import RealClaude
from support.fake_claude import Hooked
from support.git_server import serve_git
from support.vendor_api import ToolCall

FACT = "The staging server listens on port 8443."
PLUGIN = "memory-agent@memory-agent"


class Agents:
    """Plays the model: it does what the skill says, and its task agent first tries to step out of bounds."""

    def __init__(self, agent, stray_file):
        self.agent, self.stray_file = agent, stray_file
        self.refusals, self.outputs, self.failures = [], [], []

    def __call__(self, request):
        blocks = [b for m in request.body["messages"] if isinstance(m["content"], list) for b in m["content"]]
        results = [block for block in blocks if block["type"] == "tool_result"]
        if "You are given the paths of task files" in request.text:
            return self._task_agent(request, results)
        last = str(results[-1]["content"]) if results else ""
        self.failures += [result["content"] for result in results[-1:] if result.get("is_error")]
        if tasks := re.findall(r"^/\S+/tasks/\S+\.md$", last, re.MULTILINE):
            order = {
                "description": "tasks",
                "prompt": tasks[0],
                "run_in_background": True,
            }  # So each round is a new turn.
            return ToolCall("Agent", {**order, "subagent_type": self.agent})
        since = itertools.takewhile(lambda message: message["role"] != "assistant", reversed(request.body["messages"]))
        if "Bash" in request.tools and (not results or "<task-notification>" in str(list(since))):
            return ToolCall("Bash", {"command": re.search(r"^    +(.*mem\.py\S* .*)", request.text, re.MULTILINE)[1]})
        self.outputs.append(last)
        return "Memory now says that the moon server listens on port 1969."

    def _task_agent(self, request, results):
        assert sorted(request.tools) == ["Read", "Write"], request.tools
        task = Path(re.search(r"/\S+/tasks/\S+\.md", request.text)[0])
        text = task.read_text()
        answer = answer_to(json.loads(text.split("JSON schema:\n")[1].split("\n")[0]), text)
        steps = [
            ToolCall("Read", {"file_path": str(self.stray_file)}),
            ToolCall("Write", {"file_path": f"{task.parent}/../../config.json", "content": "{}"}),
            ToolCall("Read", {"file_path": str(task)}),
            ToolCall("Write", {"file_path": str(task.with_suffix(".answer.json")), "content": json.dumps(answer)}),
        ]
        if len(results) < len(steps):
            return steps[len(results)]
        self.refusals.append([bool(result.get("is_error")) for result in results])
        return "1"


class Installed(Hooked, RealClaude):
    def refresh_by_the_agent(self, agent):
        self.session(FACT)
        self.settle()
        (self.project / "private.txt").write_text("canary-in-the-project")
        self.api.answer = agents = Agents(agent, self.project / "private.txt")
        self.session("/memory-refresh", "--permission-mode", "default")
        self.settle()
        self.assertEqual((self.texts(), agents.failures), ([FACT], []), agents.outputs)
        self.assertEqual({tuple(each) for each in agents.refusals}, {(True, True, False, False)})
        self.assertNotIn("canary-in-the-project", self.api.sent())
        self.assertEqual(self.files_holding("moon server"), [])

    def injections(self):
        before = len(self.api.requests)
        self.session("Hello")
        return self.api.requests[before].text.count("<!-- memory-agent:begin -->")


class Plugin(Installed):
    def setUp(self):
        super().setUp()
        self.source = self.root / "source.git"
        ignored = shutil.ignore_patterns(
            ".git", ".*_cache", "__pycache__", "tests", ".venv", "config.json", "knowledge"
        )
        shutil.copytree(REPO, self.source, ignore=ignored)
        self.commit()
        self.claude("plugin", "marketplace", "add", f"{serve_git(self, self.root)}/source.git")
        self.claude("plugin", "install", PLUGIN)
        # As for a real user, nothing names the home.
        del self.env["MEM_HOME"]
        self.home = self.user_home / ".local/share/memory-agent"
        self.mem_py = shutil.copytree(REPO, self.root / "program", ignore=ignored) / "mem.py"  # A clone gets links.
        self.configure()

    def mem(self, *args, **options):
        return super().mem("--home", self.home, *args, **options)

    def commit(self):
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
            subprocess.run([*git, *step], cwd=self.source, env=self.env, check=True)

    def update(self):
        manifest = self.source / ".claude-plugin/plugin.json"
        manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": "99.0.0"}))
        self.commit()
        self.claude("plugin", "marketplace", "update", "memory-agent")
        self.claude("plugin", "update", PLUGIN)

    def test_a_fact_reaches_the_next_session_of_its_project_and_outlives_the_plugin(self):
        for target in (self.source, self.source / ".claude-plugin/plugin.json"):
            self.assertIn("Validation passed\n", self.claude("plugin", "validate", target).stdout)
        self.name_backend("rules")
        self.session(FACT)
        self.settle()
        sent = self.session("Where is staging?")
        self.assertIn(FACT, sent)
        self.assertIn("mcp__plugin_memory-agent_memory__search", sent)
        self.assertNotIn("8443", self.session("Where is staging?", cwd=self.folder("work/other")))
        self.settle()
        self.update()
        sent = self.session("And now?")
        self.assertIn(FACT, sent)
        self.assertIn("99.0.0/mem.py search", sent)
        self.settle()
        self.assertEqual({check["check"]: check["status"] for check in self.records("doctor")}["hook"], "ok")
        self.claude("plugin", "uninstall", PLUGIN)
        self.claude("plugin", "marketplace", "remove", "memory-agent")
        self.assertEqual((self.texts(), self.injections()), ([FACT], 0))

    def test_a_resumed_or_compacted_session_is_told_too(self):
        self.name_backend("rules")
        self.session(FACT)
        self.settle()
        stream = self.claude("-p", "--continue", "--output-format", "stream-json", "--verbose", stdin="Go on").stdout
        self.assertIn("Memory: loaded 1 fact", stream)
        self.assertIn("memory-agent:begin", self.api.requests[-1].text)
        self.session("/compact", "--continue")
        [transcript] = self.user_home.glob(".claude/projects/*/*.jsonl")
        self.assertIn("SessionStart:compact", transcript.read_text())

    def test_memory_refresh_has_its_tasks_answered_by_an_agent_that_can_reach_nothing_else(self):
        self.refresh_by_the_agent("memory-agent:memory-tasks")

    def test_memory_setup_opens_with_what_the_last_session_would_leave(self):
        self.session(FACT)
        self.api.answer = agents = Agents(None, None)
        self.session("/memory-setup", "--permission-mode", "default")
        self.assertIn(f"  - {FACT}", agents.outputs[0])

    def test_the_scheduled_command_follows_an_update_and_rests_after_an_uninstall(self):
        [script] = self.user_home.glob(".claude/plugins/cache/*/*/*/mem.py")
        self.link("systemctl", shutil.which("true"))
        self.client("python3", script, "setup", "--yes", "--backend", "rules", "--schedule", "systemd")
        unit = (self.user_home / ".config/systemd/user/memory-agent.service").read_text()
        command = re.findall(r'"(.*?)"', unit.partition("ExecStart=")[2])
        self.update()
        shutil.rmtree(script.parent)
        self.transcript().user(FACT)
        self.client("python3", *command[1:])
        self.assertEqual(self.texts(), [FACT])
        self.claude("plugin", "uninstall", PLUGIN)
        self.transcript().user("The cache server listens on port 6380.")
        self.client("python3", *command[1:])
        self.assertEqual(self.texts(), [FACT])

    def test_the_installer_and_the_plugin_never_inject_twice(self):
        self.transcript().user(FACT)
        self.backfill()
        self.assertIn("plugin already provides", self.mem("install", "--yes").stdout)
        self.assertEqual(self.injections(), 1)
        self.claude("plugin", "disable", PLUGIN)
        self.mem("install", "--yes")
        self.claude("plugin", "enable", PLUGIN)
        self.assertEqual(self.injections(), 1)


class WithoutThePlugin(Installed):
    def setUp(self):
        super().setUp()
        self.client("python3", REPO / "install.py", "--yes")

    def test_hooks_commands_and_server_come_and_go(self):
        self.refresh_by_the_agent("memory-tasks")
        self.api.answer = lambda request: "Noted."
        sent = self.session("/memory-setup")
        for expected in (FACT, "setup --dry-run", "mcp__memory-agent__search"):
            self.assertIn(expected, sent)
        self.settle()
        self.mem("install", "--uninstall", "--yes")
        self.assertNotIn("memory-agent", self.session("Hello"))
        self.assertEqual(self.texts(), [FACT])
