"""Text must not lie around: in what a killed process left behind, or behind a link to a folder that is open."""

import contextlib
import os
import shutil

from core.files import TEMPORARY
from core.home import Home
from core.privacy import close


def sweep(home: Home) -> None:
    """Needs the lock, and no promotion under way."""
    seen: set[str] = set()
    for top in (home.knowledge, home.state, home.eval):
        _sweep_folder(str(top), seen, ours=top != home.eval)
    for folder in home.runs.glob("*"):
        if folder.name.isdecimal() and not ((folder / "run.json").exists() or (folder / "staged.json").exists()):
            shutil.rmtree(folder, ignore_errors=True)  # The preview of a run that was never recorded.


def _sweep_folder(folder: str, seen: set[str], ours: bool) -> None:
    """`ours` if we write through the links in it, as we do not in fixtures or in an editor's hidden folder."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            written = ours and not entry.name.startswith(".")
            if written and entry.is_symlink():
                close(entry.path)
            if entry.name.endswith(TEMPORARY):
                with contextlib.suppress(OSError):
                    os.unlink(entry)
            elif entry.is_dir() and not (entry.is_symlink() and _was_seen(entry.path, seen)):
                _sweep_folder(entry.path, seen, written)


def _was_seen(link: str, seen: set[str]) -> bool:
    target = os.path.realpath(link)
    known = target in seen
    seen.add(target)
    return known
