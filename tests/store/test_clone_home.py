"""The memory is not in the clone that the program runs from, though it shows there."""

import itertools
import json
import os
import shutil
import subprocess
import unittest
from unittest import mock

from core import locate
from support import REPO
from support.sandbox import InProcess

RULE, OTHER = "Never edit generated files.", "Always sign your commits."
GIT = shutil.which("git")


class InAClone(InProcess):
    def setUp(self):
        super().setUp()
        del self.env["MEM_HOME"]
        self.clone = self.fresh_clone()
        self.enter(mock.patch.object(locate, "CODE", str(self.clone)))
        with mock.patch.dict(os.environ, self.env, clear=True):
            self.data = self.root / locate.data_folder()

    def enter(self, patch):
        patch.start()
        self.addCleanup(patch.stop)

    def fresh_clone(self):
        clone = self.root / "clone"
        shutil.rmtree(clone, ignore_errors=True)
        for name in (".gitignore", "core/locate.py", "knowledge/README.md", "state/README.md", "eval/README.md"):
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPO / name, clone / name)
        return clone

    def git(self, *words):
        command = [GIT, "-c", "user.name=t", "-c", "user.email=t@localhost", *words]
        return subprocess.run(command, cwd=self.clone, env=self.env, check=True, capture_output=True, text=True).stdout

    def old_home_in_clone(self):
        """As the first release left it."""
        self.mem("--home", self.home, "remember", RULE)
        (self.home / "eval").mkdir()
        (self.home / "eval/gold.jsonl").write_text("")
        (self.home / "knowledge/.git/refs").mkdir(parents=True)
        shutil.copytree(self.home, self.clone, dirs_exist_ok=True)

    def as_plugin(self):
        return mock.patch.object(locate, "CODE", str(self.folder("plugins/memory-agent")))

    def setting(self, section, key):
        return self.records("config")[0][section][key]


@unittest.skipIf(os.name == "nt", "this needs links")
class NewMemory(InAClone):
    @unittest.skipUnless(GIT, "this needs git")
    def test_it_outlives_git_clean_and_leaves_git_status_clean(self):
        self.git("init", "-q"), self.git("add", "-A"), self.git("commit", "-qm", "Start")
        (self.clone / "config.json").write_text('{"budget": {"callsPerDay": 7}}')
        self.mem("remember", RULE)
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.git("clean", "-xfdq")
        self.assertEqual((self.texts(), self.setting("budget", "callsPerDay")), ([RULE], 7))
        self.assertTrue((self.clone / "knowledge/index.md").is_file())

    def test_a_plugin_and_a_fresh_clone_have_the_same(self):
        self.mem("remember", RULE)
        self.fresh_clone()
        self.assertEqual(self.texts(), [RULE])
        with self.as_plugin():
            self.assertEqual(self.texts(), [RULE])

    def test_notes_are_edited_and_added_through_the_clone(self):
        self.mem("remember", RULE)
        [note] = self.clone.glob("knowledge/projects/*/*.md")
        self.edit(note, "generated", "vendored")
        (self.folder("clone/knowledge/user") / "mine.md").write_text(f"# Mine\n\n- {OTHER}\n")
        self.mem("status")
        self.fresh_clone()
        self.assertEqual(self.texts(), [OTHER, "Never edit vendored files."])

    def test_settings_saved_over_the_link_replace_the_homes(self):
        config = self.clone / "config.json"
        for excluded in ("/a", "/b"):
            config.unlink(missing_ok=True)
            config.write_text(json.dumps({"projects": {"exclude": [excluded]}}))
            self.assertEqual(self.setting("projects", "exclude"), [excluded])

    def test_a_new_clones_settings_lift_no_exclusion(self):
        for excluded in ("/a", "/b"):
            (self.fresh_clone() / "config.json").write_text(json.dumps({"projects": {"exclude": [excluded]}}))
            found = self.setting("projects", "exclude")
        self.assertEqual(found, ["/b", "/a"])

    def test_a_hook_obeys_settings_that_no_command_has_seen(self):
        self.mem("remember", RULE)
        from engine.cli.hook import _output

        def start():
            payload = mock.patch("engine.recall.hooks.wire.read_payload", return_value={"cwd": str(self.project)})
            with payload, mock.patch.dict(os.environ, self.env, clear=True):
                return _output(None, "claude-code", "session-start")

        self.assertIn("generated", start())
        (self.clone / "config.json").write_text(json.dumps({"projects": {"exclude": [str(self.project)]}}))
        self.assertNotIn("generated", start())

    def test_a_run_without_the_xdg_variable_finds_it(self):
        self.mem("remember", RULE, env={"XDG_DATA_HOME": str(self.root / "data")})
        self.assertEqual(self.texts(), [RULE])

    def test_a_named_home_leaves_the_clone_alone(self):
        self.mem("--home", self.home, "remember", RULE)
        self.assertEqual(os.listdir(self.clone / "knowledge"), ["README.md"])


class WithoutLinks(InAClone):
    def test_settings_are_kept_in_step_and_the_index_leads_to_the_notes(self):
        self.enter(mock.patch("os.symlink", side_effect=OSError(1314, "A required privilege is not held")))
        self.old_home_in_clone()
        self.assertEqual(self.texts(), [RULE])
        self.assertIn((self.data / "knowledge/index.md").as_uri(), (self.clone / "knowledge/index.md").read_text())
        for number, folder in enumerate((self.clone, self.data, self.clone), 1):
            (folder / "config.json").write_text(json.dumps({"budget": {"callsPerDay": number}}))
            self.assertEqual(self.setting("budget", "callsPerDay"), number)
            self.assertIn(str(number), (self.clone / "config.json").read_text())


class OldMemory(InAClone):
    def assert_safe(self, *named):
        self.fresh_clone()
        self.assertEqual([fact["text"] for fact in self.records(*named, "export")], [RULE])
        self.mem(*named, "check")

    def test_it_moves_whole(self):
        self.old_home_in_clone()
        self.assertIn(str(self.data), self.mem("export").stderr)
        self.assertEqual((self.clone / "config.json").is_symlink(), os.name != "nt")
        self.assert_safe()
        for name in ("knowledge/.git/refs", "eval/gold.jsonl", "config.json"):
            self.assertTrue((self.data / name).exists(), name)

    def test_installed_hooks_and_schedules_that_name_the_clone_follow_it(self):
        self.old_home_in_clone()
        (self.folder("home/.config/memory-agent") / "home").write_text(f"{self.clone}\n")
        with self.as_plugin():
            self.mem("--home", self.clone, "export")
            self.assert_safe()
            self.assert_safe("--home", self.clone)

    def test_another_memory_in_the_data_folder_is_kept_too(self):
        with self.as_plugin():
            self.mem("remember", OTHER)
        self.old_home_in_clone()
        self.mem("export")
        self.assert_safe()
        with self.as_plugin():
            self.assertEqual(self.texts(), [OTHER])

    def test_relative_paths_in_its_settings_lead_where_they_did(self):
        self.configure(documents={"folders": ["../work"]})
        self.old_home_in_clone()
        self.assertEqual(self.setting("documents", "folders"), [str(self.root / "work")])

    @unittest.skipIf(os.name == "nt", "this needs links")
    def test_notes_in_a_linked_vault_stay_there(self):
        self.old_home_in_clone()
        shutil.move(self.clone / "knowledge/projects", self.root / "vault")
        (self.clone / "knowledge/projects").symlink_to("../../vault")
        self.mem("export")
        self.assert_safe()
        self.assertEqual((self.data / "knowledge/projects").resolve(), self.root / "vault")

    def test_it_stays_usable_when_the_data_folder_cannot_be_made(self):
        self.old_home_in_clone()
        self.data.parent.parent.mkdir(parents=True)
        self.data.parent.write_text("a file")
        self.assertIn("stays in", self.mem("export").stderr)
        self.assertEqual(self.texts(), [RULE])

    def test_a_crash_at_any_step_loses_nothing(self):
        self.old_home_in_clone()
        replace = os.replace
        for last in itertools.count():
            shutil.rmtree(self.user_home), self.user_home.mkdir()
            shutil.copytree(self.home, self.fresh_clone(), dirs_exist_ok=True)
            steps = itertools.count()

            def crashing(source, target, steps=steps, last=last):
                if next(steps) >= last:
                    raise KeyboardInterrupt
                replace(source, target)

            with mock.patch("os.replace", crashing):
                finished = self.mem("export", code=None, env={"XDG_DATA_HOME": str(self.user_home / "xdg")})
            self.assertEqual(self.texts(), [RULE], last)
            self.assert_safe()
            if not finished.returncode:
                break
        self.assertGreater(last, 8)


@unittest.skipIf(os.name == "nt", "this needs permission bits")
class Privacy(InProcess):
    def open_to_others(self):
        def reachable(path):
            return path == self.root or (path.stat().st_mode & 0o055 and reachable(path.parent))

        self.root.chmod(0o755)
        return [path for path in self.root.rglob("*") if path.is_file() and reachable(path)]

    def test_a_new_home_is_closed_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        self.mem("remember", RULE)
        self.assertEqual(self.open_to_others(), [])

    def test_an_old_home_is_closed_but_not_the_folders_that_are_not_ours(self):
        self.mem("remember", RULE)
        vault = self.folder("vault")
        [project] = self.knowledge.glob("projects/*")
        project.symlink_to(project.rename(vault / "app"))
        (self.home / "theirs").mkdir()
        for path in self.root.rglob("*"):
            path.chmod(0o755)
        self.mem("merge", "--backend", "rules")
        self.assertEqual(self.open_to_others(), [])
        self.assertEqual({path.stat().st_mode & 0o777 for path in (self.home, vault, self.home / "theirs")}, {0o755})
