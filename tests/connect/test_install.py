import json
import os
import plistlib
import random
import shlex
import shutil
import subprocess
import sys
import unittest
from xml.etree import ElementTree

from core import __version__, jsonc
from core.jsonc_edit import with_value, without
from engine.mcp.schemas import TOOLS
from support import REPO
from support.fake_claude import Hooked
from support.sandbox import InProcess

FACT = "The staging server listens on port 8443."
THEIRS = {
    "env": {"ANTHROPIC_API_KEY": "canary-in-settings", "NOTE": "é"},
    "hooks": {
        "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "echo hi"}]}],
        "SessionEnd": [],
    },
}


@unittest.skipIf(sys.platform == "win32", "schedulers are played by shell scripts")
class Installing(Hooked, InProcess):
    def setUp(self):
        super().setUp()
        self.settings = self.folder("home/.claude") / "settings.json"

    def program(self, name, script="exit 0"):
        (self.root / "bin" / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {self.root}/ran\n{script}\n')
        (self.root / "bin" / name).chmod(0o755)

    def files(self):
        return {path: path.read_bytes() for path in self.user_home.rglob("*") if path.is_file()}

    def findings(self, code):
        return {finding["check"]: finding for finding in self.records("doctor", code=code)}


class Install(Installing):
    def test_setup_allows_only_reading_and_uninstalling_takes_that_back(self):
        reading = {tool["name"] for tool in TOOLS if tool["annotations"]["readOnlyHint"]}
        setup = ("setup", "--yes", "--backend", "rules", "--no-background")
        for server, theirs in (
            ("memory-agent", {"permissions": {"allow": ["Bash(ls)"], "deny": []}}),
            ("plugin_memory-agent_memory", {"enabledPlugins": {"memory-agent@memory-agent": True}}),
        ):
            self.settings.write_text(json.dumps(theirs))
            self.mem(*setup, "--no-allow-reading")
            self.assertNotIn("mcp__", self.settings.read_text())
            self.mem(*setup)
            allowed = set(json.loads(self.settings.read_text())["permissions"]["allow"]) - {"Bash(ls)"}
            self.assertEqual(allowed, {f"Read(/{self.knowledge}/**)", *(f"mcp__{server}__{name}" for name in reading)})
            self.mem("install", "--uninstall", "--yes")
            self.assertEqual(self.settings.read_text(), json.dumps(theirs))
            self.assertEqual(list(self.settings.parent.glob("*.before-*")), [])

    def test_installing_twice_and_uninstalling_gives_back_the_very_same_settings(self):
        for original in (
            json.dumps(THEIRS),
            "\ufeff" + json.dumps(THEIRS, indent="\t").replace("\n", "\r\n"),
            "{}",
            "",
        ):
            self.settings.write_bytes(original.encode())
            self.mem("install", "--yes")
            once = self.files()
            self.assertIn("Nothing to change", self.mem("install", "--yes").stdout)
            self.assertEqual(self.files(), once)
            self.assertEqual(self.settings.read_text().count("hook claude-code"), 8)
            self.assertEqual(once[self.settings.with_name("settings.json.before-memory-agent")], original.encode())
            self.mem("install", "--uninstall", "--yes")
            self.assertEqual(self.files().keys(), {self.settings, self.user_home / ".config/memory-agent/home"})
            self.assertEqual(self.settings.read_bytes(), original.encode())
        self.assertEqual(self.files_holding("canary-in-settings"), [])

    def test_what_the_user_changed_meanwhile_and_the_memory_outlive_an_uninstall(self):
        self.transcript().user(FACT)
        self.backfill()
        theirs = self.folder("home/.claude/skills/memory-setup") / "SKILL.md"
        theirs.write_text("Mine")
        self.assertIn("someone else's", self.mem("install", "--yes").stdout)
        settings, extra = json.loads(self.settings.read_text()), {"type": "command", "command": "echo bye"}
        settings["hooks"]["SessionEnd"][0]["hooks"].append(extra)
        self.settings.write_text(json.dumps({**settings, "model": "opus"}))
        self.mem("install", "--uninstall", "--yes")
        self.assertEqual(
            json.loads(self.settings.read_text()), {"hooks": {"SessionEnd": [{"hooks": [extra]}]}, "model": "opus"}
        )
        self.assertEqual((theirs.read_text(), self.texts()), ("Mine", [FACT]))

    def test_settings_that_are_not_valid_are_refused_and_nothing_is_changed(self):
        for bad in ('{"env": {},}', "// mine\n{}", "[]", '{"hooks": []}', '{"hooks": {"SessionEnd": {}}}'):
            self.settings.write_text(bad)
            for flags in ([], ["--uninstall"]):
                self.assertIn("left alone", self.mem("install", "--yes", *flags, code=1).stderr)
            self.assertEqual(self.files(), {self.settings: bad.encode()})

    def test_nothing_changes_in_a_dry_run_or_without_agreement(self):
        self.assertIn(str(self.settings), self.mem("install", "--dry-run", "--schedule", "systemd").stdout)
        self.assertIn("--yes", self.mem("install", code=2).stderr)
        self.assertEqual((self.files(), os.listdir(self.home)), ({}, ["config.json"]))

    def test_the_hook_names_an_absolute_interpreter_and_finds_the_home_with_a_bare_environment(self):
        self.transcript().user(FACT)
        self.backfill()
        self.mem("install", "--yes")
        command = json.loads(self.settings.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        self.assertTrue(os.path.isabs(shlex.split(command)[0]))
        env = {name: value for name, value in self.env.items() if name != "MEM_HOME"}
        done = subprocess.run(command, shell=True, env=env, cwd=self.project, input=b"{}", capture_output=True)
        self.assertIn(FACT.encode(), done.stdout)

    def test_each_scheduler_gets_a_valid_job_and_loses_it_to_the_next(self):
        for name in ("launchctl", "schtasks"):
            self.program(name)
        self.mem("install", "--yes", "--schedule", "launchd")
        plist = self.user_home / "Library/LaunchAgents/memory-agent.plist"
        words = [str(REPO / "mem.py"), "--home", str(self.home), "cycle", "--background"]
        self.assertEqual(plistlib.loads(plist.read_bytes())["ProgramArguments"], [sys.executable, *words])
        self.mem("install", "--yes", "--schedule", "schtasks")
        task = ElementTree.parse(self.user_home / ".config/memory-agent/task.xml")
        self.assertEqual((task.findtext(".//{*}Arguments"), plist.exists()), (subprocess.list2cmdline(words), False))
        self.mem("install", "--yes", "--uninstall")
        verbs = [line.split()[1] for line in (self.root / "ran").read_text().splitlines()]
        self.assertEqual(verbs, ["bootout", "bootstrap", "bootout", "/Create", "/Delete"])

    def test_the_schedule_looks_for_history_where_the_agents_variables_say(self):
        self.program("launchctl")
        names = ("CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "PI_CODING_AGENT_DIR", "CONTINUE_GLOBAL_DIR")
        moved = {name: str(self.root / name) for name in names}
        self.mem("install", "--yes", "--schedule", "launchd", env=moved)
        job = plistlib.loads((self.user_home / "Library/LaunchAgents/memory-agent.plist").read_bytes())
        self.assertEqual({name: job["EnvironmentVariables"].get(name) for name in names}, moved)

    def test_the_schedule_gets_the_proxy_and_the_certificates_but_never_a_login(self):
        self.program("launchctl")
        plain = {"SSL_CERT_FILE": "/etc/ca.pem", "NODE_EXTRA_CA_CERTS": "/etc/ca.pem", "no_proxy": "a.test,b.test"}
        proxies = {
            "HTTPS_PROXY": ("http://me:canary/#@x@proxy.test:3128/", "http://proxy.test:3128"),
            "http_proxy": ("canary:canary@proxy.test:8080", "proxy.test:8080"),
            "ALL_PROXY": ("socks5h://[::1]:1080/?token=canary", "socks5h://[::1]:1080"),
        }
        env = {**plain, **{name: given for name, (given, _) in proxies.items()}}
        done = self.mem("install", "--yes", "--json", "--schedule", "launchd", env=env)
        job = plistlib.loads((self.user_home / "Library/LaunchAgents/memory-agent.plist").read_bytes())
        expected = {**plain, **{name: kept for name, (_, kept) in proxies.items()}}
        self.assertLessEqual(expected.items(), job["EnvironmentVariables"].items())
        self.assertIn("proxy's login", done.stdout)
        self.assertNotIn("canary", f"{done.stdout}{done.stderr}{self.files()}")

    def test_a_crontab_that_cannot_be_read_is_not_replaced(self):
        self.program("crontab", "echo 'permission denied' >&2; exit 1")
        self.assertIn("left alone", self.mem("install", "--yes", "--schedule", "cron", code=1).stderr)
        self.assertNotIn("crontab -\n", (self.root / "ran").read_text())
        self.assertIn("session-start", self.settings.read_text())

    @unittest.skipUnless(shutil.which("git") and (REPO / ".git").exists(), "this needs git, and a clone")
    def test_the_shell_installer_keeps_the_memory_apart_from_the_program(self):
        for name in ("git", "sh"):
            (self.root / "bin" / name).symlink_to(shutil.which(name))
        (self.root / "bin/python3").symlink_to(os.path.realpath(sys.executable))
        (self.user_home / ".gitconfig").write_text("[safe]\ndirectory = *\n")
        for _ in ("install", "update"):
            options = {"input": (REPO / "install.sh").read_bytes(), "env": {**self.env, "MEM_HOME": ""}}
            done = subprocess.run(["sh", "-s", "--", REPO, "--yes"], capture_output=True, **options)
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(".local/lib/memory-agent/mem.py", self.settings.read_text())
        self.assertNotIn(".local/lib", (self.user_home / ".config/memory-agent/home").read_text())

    @unittest.skipUnless(os.environ.get("MEM_TEST_WHEEL"), "no wheel is installed: run .ci/run")
    def test_a_wheel_installs_working_hooks_and_both_commands(self):
        self.transcript().user(FACT)
        self.backfill()
        subprocess.run(
            [os.environ["MEM_TEST_WHEEL"], "install", "--yes"], env=self.env, capture_output=True, check=True
        )
        self.assertIn("site-packages", self.settings.read_text())
        self.assertEqual(len(list(self.user_home.glob(".claude/skills/*/SKILL.md"))), 2)
        self.assertIn("it runs", self.findings(0)["hook"]["detail"])

    def test_the_plugin_has_the_programs_version(self):
        """The client ignores new commits until the version changes."""
        self.assertEqual(json.loads((REPO / ".claude-plugin/plugin.json").read_text())["version"], __version__)


class Doctor(Installing):
    def test_each_broken_link_is_named_with_its_fix(self):
        self.assertIn("install", self.findings(1)["hook"]["fix"])
        self.program("systemctl", f"test ! -e {self.root}/stopped")
        self.name_backend("rules")
        self.mem("install", "--yes", "--schedule", "systemd")
        self.assertEqual({name for name, found in self.findings(0).items() if found["status"] != "ok"}, {"mcp"})
        (self.root / "stopped").touch()
        self.edit(self.settings, str(REPO), "/moved")
        self.name_backend("subscription")
        failed = {name for name, found in self.findings(1).items() if found["status"] == "fail" and found["fix"]}
        self.assertEqual(failed, {"hook", "schedule", "backend"})
        (self.home / "config.json").write_text("{ nope")
        self.assertIn("line 1", self.findings(1)["config"]["detail"])

    def test_unread_history_that_the_client_will_soon_purge_is_counted(self):
        self.mem("install", "--yes")
        os.utime(self.transcript().user(FACT).path, (0, 0))
        self.assertRegex(self.findings(0)["retention"]["detail"], r"30 days \(cleanupPeriodDays\); 1 that")
        self.backfill()
        self.assertEqual(self.findings(0)["retention"]["status"], "ok")


class EditingJson(unittest.TestCase):
    def test_any_edit_changes_that_value_alone_and_keeps_every_comment(self):
        chance = random.Random(4)

        def gap():
            return chance.choice(["", " ", "\n  ", ' /* "kept", } */ ', " // kept, {\n", "\r\n\t"])

        def document(depth):
            values = [document(depth - 1) if depth and chance.random() < 0.5 else '"x//,}"' for _ in range(3)]
            members = [f'{gap()}"{key}": {values.pop()}{gap()}' for key in chance.sample("abc", chance.randrange(4))]
            return "{" + ",".join(members) + chance.choice(["", ","] if members else [""]) + gap() + "}"

        for _ in range(1000):
            text, keys = gap() + document(2) + gap(), chance.choices("abc", k=chance.randint(1, 3))
            place = expected = jsonc.loads(text)
            for key in keys[:-1]:
                place[key] = place[key] if isinstance(place.get(key), dict) else {}
                place = place[key]
            replaces_comments = isinstance(place.get(keys[-1]), dict)
            place[keys[-1]] = [1, {"é": None}]
            edited = with_value(text, keys, place[keys[-1]])
            self.assertEqual(jsonc.loads(edited), expected, edited)
            self.assertTrue(replaces_comments or edited.count("kept") == text.count("kept"), edited)
            del place[keys[-1]]
            self.assertEqual(jsonc.loads(without(edited, keys)), expected, edited)
            self.assertEqual(without(edited, keys).count("kept"), edited.count("kept"), edited)
