"""What other locales and systems do differently."""

import json
import os
from unittest import mock

from core.files import write_atomic, write_if
from support.sandbox import Sandbox


class Systems(Sandbox):
    def test_paths_with_accents_work_in_the_c_locale(self):
        self.env.update(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
        self.project = self.folder("work/café")
        self.transcript().user("Never edit the menú by hand.")
        self.backfill()
        self.mem("check")
        self.assertIn("menú", self.mem("search", "menú").stdout)
        started = self.mem("hook", "claude-code", "session-start", stdin=json.dumps({"cwd": str(self.project)}))
        self.assertIn("menú", str(json.loads(started.stdout)))

    def held_at_first(self):
        replace, refusals = os.replace, [PermissionError(13, "Access is denied")] * 2

        def held(source, target):
            if refusals:
                raise refusals.pop()
            replace(source, target)

        return mock.patch("os.replace", held)

    def test_on_windows_a_write_waits_for_a_reader(self):
        with self.held_at_first(), mock.patch("sys.platform", "win32"):
            write_atomic(self.root / "note.md", "new")
        self.assertEqual((self.root / "note.md").read_text(), "new")

    def test_and_gives_way_to_an_edit_made_while_it_waited(self):
        with self.held_at_first(), mock.patch("sys.platform", "win32"):
            self.assertFalse(write_if(self.project / "note.md", "new", mock.Mock(side_effect=[True, False])))
        self.assertEqual(os.listdir(self.project), [])
