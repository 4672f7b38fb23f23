"""Keeps other accounts out of a home. Closing a folder closes all that is in it, whatever the umask was."""

import contextlib
import os
import sys
from pathlib import Path

PARTS = ("config.json", "knowledge", "state", "eval")


def close_home(root: Path) -> None:
    """The folder itself may be a clone or hold other things, and is then not ours to close."""
    with contextlib.suppress(OSError):
        if all(name in PARTS or name == ".DS_Store" for name in os.listdir(root)):
            close(root)
    for name in PARTS:
        close(root / name)


def close(path: str | Path) -> None:
    """Through a link, this closes the target and leaves the folders above that alone."""
    if sys.platform != "win32":  # There, the user's profile is private and its contents inherit that.
        with contextlib.suppress(OSError):  # Missing, read-only, or on a disk that has no permissions.
            status = os.stat(path)
            if status.st_mode & 0o077 and status.st_uid == os.geteuid():
                os.chmod(path, status.st_mode & 0o7700)
