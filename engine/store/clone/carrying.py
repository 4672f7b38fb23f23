"""Moves files from a clone to a home, so that after a crash each is in one place or both, and never in neither."""

import contextlib
import os
import sys
from pathlib import Path

from core.files import write_atomic

TRACKED = "README.md"  # The one file in each of a clone's folders that belongs to the program.


def will_last(clone: Path, home: Path) -> bool:
    """Under `sudo`, or with HOME set to a temporary folder, the data folder is no place for this user's only copy."""
    if sys.platform != "win32" and clone.stat().st_uid != os.geteuid():
        return False
    temporary = [os.path.realpath(path) for path in ("/tmp", *filter(None, map(os.environ.get, ("TMPDIR", "TEMP"))))]
    in_clone, in_home = (any(map(path.resolve().is_relative_to, temporary)) for path in (clone, home))
    return in_clone or not in_home


def personal(folder: Path) -> list[Path]:
    """What one of a clone's folders holds besides the program's own file."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return sorted(path for path in folder.iterdir() if path.name != TRACKED)
    return []


def carry(source: Path, target: Path) -> None:
    """A file, a link or a whole folder. It replaces files of the same name, and can be run again after a crash."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if source.is_symlink():
        copy_link(source, target)
        source.unlink()
    elif source.is_dir():
        target.mkdir(mode=0o700, exist_ok=True)
        for child in sorted(source.iterdir()):
            carry(child, target / child.name)
        source.rmdir()
    else:
        _carry_file(source, target)


def copy_link(source: Path, target: Path) -> None:
    """A relative link would lead somewhere else from its new place."""
    destination = source.resolve()
    if target.resolve() != destination:
        target.unlink(missing_ok=True)
        target.symlink_to(destination, destination.is_dir())


def _carry_file(source: Path, target: Path) -> None:
    try:
        os.replace(source, target)
    except OSError:  # Another disk.
        status = source.stat()
        write_atomic(target, source.read_bytes())
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(target, status.st_mode & 0o700)
        os.chmod(source, 0o600)  # Windows deletes no read-only file, and git's objects are.
        source.unlink()
