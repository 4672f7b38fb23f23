"""Links a clone's knowledge/, eval/ and config.json to the home, and takes in what was saved there instead."""

import contextlib
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from core import clock, locate
from core.files import read_cache, read_text, write_atomic
from core.home import Home
from core.privacy import close
from engine.store.clone.carrying import carry, personal, will_last

INDEX = "index.md"


def show_home(clone: Path, home: Home, warn: Callable[[str], None]) -> None:
    lasts = will_last(clone, home.root)
    if not lasts and home.origin == locate.RECORDED:
        return
    last = read_cache(clone / locate.LINKED)
    ours = {str(home.root), last.get("home")}
    try:
        _show_settings(clone, home, lasts, last)
        for name in ("knowledge", "eval"):
            if not (clone / name).is_symlink():
                _show_folder(clone / name, home, ours, lasts)
    except (FileExistsError, FileNotFoundError):
        pass  # Another process is doing the same.
    except OSError as error:
        if os.access(clone, os.W_OK):  # A program that was installed for everyone shows nobody's memory.
            warn(f"{clone} could not be linked to {home.root}: {error.strerror}.")


def _show_settings(clone: Path, home: Home, lasts: bool, last: dict[str, object]) -> None:
    file = clone / "config.json"
    text = read_text(home.config_file) if home.config_file.is_file() else None
    in_place = _leads_to(file, home.config_file) if text is not None else not os.path.lexists(file)
    if in_place and last == {"home": str(home.root), "config": text}:
        return
    from engine.store.clone.settings import note_settings, take_settings  # Most commands have returned by now.

    take_settings(clone, home)
    text = read_text(home.config_file) if home.config_file.is_file() else None
    if text is None:
        file.unlink(missing_ok=True)
    elif not lasts and file.exists():
        return
    elif not (_leads_to(file, home.config_file) or _link(file, home.config_file)):
        _write_changed(file, text)
    if home.root.is_dir():
        note_settings(clone, home, text)


def _show_folder(folder: Path, home: Home, ours: set[object], lasts: bool) -> None:
    real = home.root / folder.name
    for path in personal(folder):
        if path.is_symlink() and str(Path(os.readlink(path)).parent.parent) in ours:
            if not (_leads_to(path, real / path.name) and path.exists()):
                path.unlink()
        elif lasts and _belongs_in(home, path, real / path.name):
            home.create()
            _take_in(path, real / path.name, home)
    for path in personal(real):
        shown = folder / path.name
        if path == home.knowledge / INDEX:
            if not (_leads_to(shown, path) or _link(shown, path)):
                _write_signpost(shown, path)
        elif not (path.name.startswith(".") or os.path.lexists(shown)):
            _link(shown, path)


def _belongs_in(home: Home, path: Path, target: Path) -> bool:
    """The index is written anew, and other hidden files are an editor's."""
    if path.name == ".git":
        return not target.exists()
    return target != home.knowledge / INDEX and (
        path.name in (".tombstones", ".receipts") or not path.name.startswith(".")
    )


def _take_in(path: Path, target: Path, home: Home) -> None:
    """Nothing is overwritten: a second note of one name goes beside the first, and a replaced file is backed up."""
    if path.is_dir() and not path.is_symlink():
        for child in sorted(path.iterdir()):
            _take_in(child, target / child.name, home)
        return path.rmdir()
    if target.is_file() and path.is_file() and target.read_bytes() == path.read_bytes():
        return path.unlink()
    if target.is_file() and target.is_relative_to(home.eval):
        write_atomic(home.backups / f"{clock.now().replace(':', '')}-{target.name}", target.read_bytes())
    elif os.path.lexists(target):
        target = next(other for n in count(2) if not os.path.lexists(other := target.with_stem(f"{target.stem}-{n}")))
    return carry(path, target)


def _leads_to(link: Path, target: Path) -> bool:
    return link.is_symlink() and Path(os.readlink(link).removeprefix("\\\\?\\")) == target


def _link(link: Path, target: Path) -> bool:
    """In one step. False where this account may make no links, as on most Windows machines."""
    temporary = link.with_name(f"{link.name}.{os.urandom(4).hex()}.link")
    try:
        os.symlink(target, temporary, target.is_dir())
        os.replace(temporary, link)
    except OSError:
        with contextlib.suppress(OSError):
            temporary.unlink()
        return False
    return True


def _write_signpost(page: Path, index: Path) -> None:
    """Not a copy, which would go stale and would keep what `forget` erases."""
    text = f"# Memory\n\nYour notes are in `{index.parent}`. [Open their index]({index.as_uri()}).\n"
    _write_changed(page, text)


def _write_changed(path: Path, text: str) -> None:
    if path.is_symlink():  # To another home, which must not be written through it.
        path.unlink()
    if not path.is_file() or read_text(path) != text:
        write_atomic(path, text)
        close(path)
