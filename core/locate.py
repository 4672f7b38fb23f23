"""Finds the memory home. Hooks import this, so it needs nothing but `os`."""

import os
import sys

CODE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
RECORDED, IN_CLONE, DATA_FOLDER = "recorded at install", "this clone", "your data folder"
ARRIVING = ".moving-from"  # In a home, until all of it has left the clone that this file names.
LINKED = os.path.join("state", "linked.json")  # In a clone: the home that it shows, and the settings that it last gave.


def find_home(named: str | None = None) -> tuple[str, str]:
    """The home's path, and where that choice came from."""
    for path, origin in ((named, "--home"), (os.environ.get("MEM_HOME"), "$MEM_HOME")):
        if path:
            return _followed(os.path.abspath(os.path.expanduser(path))), origin
    return usual_home()


def usual_home() -> tuple[str, str]:
    if recorded := _read(pointer_file()).strip():
        return _followed(recorded), RECORDED
    if is_clone(CODE) and holds_memory(own := _followed(CODE)):
        return own, IN_CLONE if own == CODE else "moved out of this clone"
    return data_folder(), DATA_FOLDER


def is_clone(folder: str) -> bool:
    """A checkout of this program. A plugin's folder and site-packages are copies that their managers replace."""
    path = folder.replace("\\", "/") + "/"
    managed = ("/site-packages/", "/dist-packages/", "/plugins/", "/installed-plugins/")
    parts = (os.path.join(folder, "core", "locate.py"), os.path.join(folder, "knowledge"))
    return all(map(os.path.exists, parts)) and not any(part in path for part in managed)


def holds_memory(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "state", "format"))


def has_new_settings(clone: str) -> bool:
    """Whether someone has saved a config.json in the clone that the home has not been given."""
    config, linked = os.path.join(clone, "config.json"), os.path.join(clone, LINKED)
    if not os.path.isfile(config) or os.path.islink(config):
        return False
    return not os.path.exists(linked) or os.stat(config).st_ctime_ns >= os.stat(linked).st_mtime_ns


def data_folder() -> str:
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "memory-agent")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support/memory-agent")
    plain = os.path.expanduser("~/.local/share/memory-agent")
    named = os.path.join(os.environ.get("XDG_DATA_HOME", ""), "memory-agent")
    # A program that was not started from the shell may have begun the memory without the variable.
    return named if os.path.isabs(named) and (holds_memory(named) or not holds_memory(plain)) else plain


def pointer_file() -> str:
    """Where install records the home. It ignores XDG variables, which cron does not have."""
    return os.path.join(os.path.expanduser("~"), ".config", "memory-agent", "home")


def moves_file() -> str:
    return os.path.join(os.path.dirname(pointer_file()), "moved")


def moves() -> dict[str, str]:
    """Each clone that was a home, and where its memory went. Installed hooks and schedules still name the clone."""
    pairs = (line.partition("\t") for line in _read(moves_file()).splitlines())
    return {clone: home for clone, _, home in pairs if home}


def _followed(path: str) -> str:
    moved = moves()
    return moved.get(os.path.realpath(path), path) if moved and not holds_memory(path) else path


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "surrogateescape").lstrip("\ufeff")
    except OSError:
        return ""
