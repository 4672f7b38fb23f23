"""How something that outlives an update, such as a schedule or another agent's hook, starts this program."""

import os
import sys
from pathlib import Path

from adapters.agent import claude_code
from core.files import read_text
from core.locate import CODE, pointer_file
from engine.connect.install.changes import PlannedChange, written

SCRIPT = os.path.join(CODE, "mem.py")


def own_folder() -> Path:
    return Path(pointer_file()).parent


def launcher_file() -> Path:
    return own_folder() / "launch.py"


def lasting_command() -> list[str]:
    """A plugin's folder changes with each version, so there it goes through a launcher, which `launcher` writes."""
    if claude_code.plugin_data_folder():
        return [sys.executable, str(launcher_file()), str(claude_code.config_folder())]
    return [sys.executable, SCRIPT]


def launcher() -> list[PlannedChange]:
    source = Path(claude_code.__file__).with_name("launch.py")
    return written(launcher_file(), read_text(source)) if claude_code.plugin_data_folder() else []
