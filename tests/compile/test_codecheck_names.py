"""Which names that leave the code keep a fact out of a session's start."""

import json
import os
from unittest import mock

from support.model import atom
from support.repositories import GIT, WithRepositories
from support.sandbox import Sandbox

PATH = "The exporter is in src/export.py."
SYMBOL = "Parse dates with `parse_stamp`."
SCRIPT = "Check the types with `npm run typecheck`."
FILES = {
    "src/export.py": "import os\n",
    "src/dates.py": "import yaml\nyaml.safe_load('')\n\ndef parse_stamp(text):\n    return text\n",
    "package.json": '{\n  "scripts": {\n    "typecheck": "tsc -p app"\n  }\n}\n',
}


class WithCode(WithRepositories):
    def setUp(self):
        super().setUp()
        self.configure(background={"enabled": False})
        self.project = self.checkout("app")
        (self.root / "bin/git").symlink_to(GIT)
        self.git(self.project, "checkout", "-qb", "main")
        self.change("2020-01-01", FILES)

    def change(self, date, files):
        """None deletes a file."""
        for name, text in files.items():
            path = self.folder((self.project / name).parent) / os.path.basename(name)
            path.unlink() if text is None else path.write_text(text)
        self.git(self.project, "add", "-A")
        with mock.patch.dict(self.env, GIT_COMMITTER_DATE=f"{date}T12:00:00Z"):
            self.commit(self.project)

    def know(self, *texts):
        with mock.patch("core.clock.now", return_value="2020-02-01T12:00:00Z"):
            for text in texts:
                self.mem("remember", text)

    def handed(self, *texts):
        """Those that a session's start is given after a cycle."""
        self.mem("cycle", "--backend", "rules")
        hook, payload = ["hook", "claude-code", "session-start"], json.dumps({"cwd": str(self.project)})
        told = Sandbox._run_mem(self, hook, payload, self.project, self.env).stdout
        return [text for text in texts if text in told]


class HeldBack(WithCode):
    def test_a_path_a_symbol_and_a_script_are_held_back_until_they_return(self):
        self.know(*(facts := [PATH, SYMBOL, SCRIPT]))
        self.assertEqual(self.handed(*facts), facts)
        self.change("2020-03-01", {"src/export.py": None, "src/dates.py": "\n", "package.json": "{}\n"})
        self.assertEqual(self.handed(*facts), [])
        self.assertEqual(self.texts(), sorted(facts))
        self.assertIn("no longer in the repository: src/export.py", self.mem("search", "exporter").stdout)
        self.assertNotIn(PATH, self.mem("context", "change the exporter").stdout)
        self.change("2020-04-01", FILES)
        self.assertEqual(self.handed(*facts), facts)

    def test_a_ban_a_foreign_name_and_a_name_that_had_already_gone_change_nothing(self):
        self.change("2020-01-15", {"package.json": "{}\n"})
        self.know(*(facts := ["Never import src/export.py.", "Read settings with `safe_load`.", SCRIPT]), SYMBOL)
        self.change("2020-03-01", {"src/export.py": None, "src/dates.py": "\n"})
        self.assertEqual(self.handed(*facts, SYMBOL), facts)

    def test_a_script_that_now_runs_another_command_is_not_quoted_with_the_old_one(self):
        self.know(*(facts := ["`typecheck` runs `tsc -p app`.", "Types are checked by `tsc -p app`.", SCRIPT]))
        self.change("2020-03-01", {"package.json": FILES["package.json"].replace("app", "app --pretty")})
        self.assertEqual(self.handed(*facts), facts)
        self.change("2020-04-01", {"package.json": FILES["package.json"].replace("app", "web")})
        self.assertEqual(self.handed(*facts), facts[1:])

    def test_a_namesake_does_not_stand_in_for_the_file_that_was_meant_unless_that_has_moved(self):
        facts = {"export.py": "The exporter is in export.py.", "dates.py": "Times are read in dates.py."}
        self.model(extract=lambda _: {"atoms": [atom([n], text) for n, text in enumerate(facts.values(), 1)]})
        said = self.transcript().on("2020-02-01")
        for name, text in facts.items():
            said.user(text.replace(name, f"src/{name}"))
        self.change("2020-01-15", {"tests/export.py": ""})
        self.backfill(backend="local")
        self.change("2020-03-01", {"src/export.py": None, "src/dates.py": None, "lib/dates.py": ""})
        self.assertEqual(self.handed(*facts.values()), [facts["dates.py"]])
