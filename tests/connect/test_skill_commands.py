import json
import re
import subprocess
import sys
import unittest

from support import REPO
from support.sandbox import Sandbox


@unittest.skipIf(sys.platform == "win32", "the hook is run by a POSIX shell")
class Rounds(Sandbox):
    def setUp(self):
        super().setUp()
        self.mem("install", "--yes", "--schedule", "none")
        skill = (self.user_home / ".claude/skills/memory-refresh/SKILL.md").read_text()
        self.hook = re.search(r"command: '(.*)'", skill)[1].replace("''", "'")
        self.refresh = re.search(r"(?m)^    (\S.* cycle .*)", skill)[1]
        self.program = self.refresh.partition(" cycle ")[0]

    def is_allowed(self, command):
        payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}})
        env = {**self.env, "PATH": "/usr/bin:/bin"}
        done = subprocess.run(self.hook, shell=True, input=payload, env=env, capture_output=True, text=True, check=True)
        return bool(done.stdout) and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "allow"

    def test_the_skills_own_commands_are_allowed_and_nothing_that_only_looks_like_them(self):
        setup = f"{self.program} setup --history all --backend session --background --cap 50 --yes --answering"
        self.assertEqual([self.is_allowed(self.refresh), self.is_allowed(setup)], [True, True])
        for command in (
            "ls",
            f"{self.refresh} && ls",
            f"{self.refresh}\nls",
            f"ls; {self.refresh}",
            f"{self.refresh} --max-calls 900",
            self.refresh.replace(str(REPO), "/elsewhere"),
            setup.replace("session", "subscription"),
            setup.replace(" --backend session", ""),
            f"{setup} --backe cloud",
            f"{setup} --agents $(ls)",
        ):
            self.assertFalse(self.is_allowed(command), command)

    def test_a_wait_for_answers_exits_3_unless_the_agent_says_that_it_answers(self):
        self.transcript().user("The staging server listens on port 8443.")
        for command in (["setup", "--backend", "session", "--no-install"], ["cycle", "--fallback", "session"]):
            waiting = self.mem(*command, "--yes", code=3).stderr
            self.assertRegex(waiting, r"(?m)tasks.extract-\w+\.md$")
            self.assertEqual(self.mem(*command, "--yes", "--answering").stderr, waiting)
