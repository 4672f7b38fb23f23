"""A clone links to the memory home and may still hold one, so a package built in it must leave all of that behind."""

import importlib.util
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from support import REPO

CODE = ("core", "input", "adapters", "engine", "examples")
PERSONAL = ("config.json", "knowledge/user/me.md", "state/evidence/a/b.jsonl", "eval/gold.jsonl", ".env", "notes.md")
CANARY = b"nobody else may read this"


@unittest.skipUnless(importlib.util.find_spec("hatchling"), "hatchling is not installed")
class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="mem-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.clone = Path(folder.name, "clone")

        def left_out(parent, names):
            own_home = ("knowledge", "state", "eval", "config.json", "dist") if Path(parent) == REPO else ()
            return [name for name in names if name in (*own_home, ".git", ".venv", "__pycache__") or "_cache" in name]

        shutil.copytree(REPO, cls.clone, ignore=left_out)
        for name in PERSONAL:
            (cls.clone / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.clone / name).write_bytes(CANARY)

    def build(self):
        """The files of the wheel and of the sdist."""
        subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=self.clone, check=True, capture_output=True)
        [wheel_path], [sdist_path] = (self.clone.glob(f"dist/*{suffix}") for suffix in (".whl", ".tar.gz"))
        with zipfile.ZipFile(wheel_path) as wheel, tarfile.open(sdist_path) as sdist:
            return (
                {name.removeprefix("memory_agent/"): wheel.read(name) for name in wheel.namelist()},
                {item.name.partition("/")[2]: sdist.extractfile(item).read() for item in sdist if item.isfile()},
            )

    def test_they_hold_every_file_of_the_code_folders_and_no_personal_one(self):
        files = (path for name in CODE for path in (self.clone / name).rglob("*") if path.is_file())
        needed = {"mem.py", *(path.relative_to(self.clone).as_posix() for path in files)}
        self.assertIn("core/prompts/extract.md", needed)
        for has_ignore_file in (True, False):
            if not has_ignore_file:
                (self.clone / ".gitignore").unlink()
            for package in self.build():
                self.assertEqual(needed - package.keys(), set())
                self.assertEqual([name for name, data in package.items() if CANARY in data], [])
