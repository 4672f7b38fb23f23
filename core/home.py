"""The memory home: where each store lives, and its format version."""

import contextlib
import os
import sys
from functools import cached_property
from pathlib import Path

from core import locate, state_files
from core.config import Config, load_config
from core.errors import MemError
from core.files import write_atomic
from core.privacy import close_home

FORMAT = 1


class Home:
    def __init__(self, root: Path, origin: str = "--home") -> None:
        self.root = root
        self.origin = origin
        self.config_file = root / "config.json"
        self.knowledge = root / "knowledge"
        self.eval = root / "eval"
        self.state = root / "state"
        self.inbox = self.state / "inbox"
        self.evidence = self.state / "evidence"
        self.derived = self.state / "derived"
        self.atoms = self.derived / "atoms"
        self.runs = self.derived / "runs"
        self.answers = self.derived / "answers"
        self.tasks = self.state / "tasks"
        self.backups = self.state / "backups"
        self.logs = self.state / "logs"
        self.damaged = self.state / "damaged"
        self.cache = self.state / "cache"

    @classmethod
    def find(cls, named: str | None = None) -> "Home":
        root, origin = locate.find_home(named)
        home = cls(Path(root), origin)
        home.check_format()
        return home

    @cached_property
    def config(self) -> Config:
        plugin_data = os.environ.get("CLAUDE_PLUGIN_DATA")
        return load_config([self.config_file, *([Path(plugin_data, "config.json")] if plugin_data else [])])

    def file(self, entry: state_files.StateFile) -> Path:
        return self.state / entry.path

    @property
    def exists(self) -> bool:
        return self.file(state_files.FORMAT).exists()

    @property
    def command(self) -> str:
        """How to start this program on this home, for messages that tell people or agents what to run."""
        import shlex  # Few commands need these two, and all would pay for them.
        import shutil

        script = os.path.join(locate.CODE, "mem.py")
        installed = shutil.which("mem") and not os.path.isdir(os.path.join(locate.CODE, "knowledge"))
        words = ["mem"] if installed else ["python" if sys.platform == "win32" else "python3", script]
        if self.origin == "--home":
            words += ["--home", str(self.root)]
        return " ".join(f'"{w}"' if " " in w else w for w in words) if sys.platform == "win32" else shlex.join(words)

    def check_format(self) -> None:
        path = self.file(state_files.FORMAT)
        try:
            found = path.read_bytes().strip()
        except (FileNotFoundError, NotADirectoryError):
            return
        if found.isdigit() and int(found) > FORMAT:
            raise MemError(
                f"{self.root} has format {int(found)}, and this version reads format {FORMAT}. "
                "Update memory-agent. The home was not touched."
            )

    def create(self) -> None:
        """Also closes a home that exists to other accounts."""
        if not self.exists:
            self._begin()
        close_home(self.root)
        if self.origin == locate.DATA_FOLDER and self.root.parent == Path(os.environ.get("XDG_DATA_HOME", "")):
            with contextlib.suppress(OSError):
                self.record()  # Or cron, and an editor started from the desktop, would begin another.

    def _begin(self) -> None:
        if moved := locate.moves().get(os.path.realpath(self.root)):
            raise MemError(f"The memory has moved from {self.root} to {moved}. Start this program again.")
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.path.lexists(self.knowledge):
            self.knowledge.mkdir(mode=0o700, exist_ok=True)
        write_atomic(self.file(state_files.FORMAT), f"{FORMAT}\n")

    def record(self) -> None:
        """Makes this the home of every copy of the program, in any environment."""
        write_atomic(Path(locate.pointer_file()), f"{self.root}\n".encode("utf-8", "surrogateescape"))


def is_missing(home: Home) -> bool:
    """A home that was set up and is gone may be on a disk that is not mounted, so no hook starts a new one."""
    return home.origin == locate.RECORDED and not home.root.is_dir()


def is_enabled(home: Home, agent: str) -> bool:
    entries = [entry for entry in home.config["agents"] if entry["adapter"] == agent]
    return not entries or any(entry["enabled"] for entry in entries)
