"""Moves a home out of a clone. A mark in the new home says that a move is under way, and whoever sees it goes on."""

import contextlib
import os
import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path

from core import locate, state_files
from core.errors import Busy
from core.files import write_atomic
from core.home import Home
from core.lock import holding
from engine.store.clone.carrying import carry, copy_link, personal, will_last
from engine.store.clone.settings import take_settings


def move_out(home: Home, warn: Callable[[str], None]) -> None:
    """`home` is in a clone, or is the place that a move was heading for."""
    clone = _source_of(home.root) or home.root.resolve()
    target = home.root if clone != home.root.resolve() else _target_for(clone)
    begun = _source_of(target) == clone
    if not (begun or will_last(clone, target)):
        return
    old = Home(clone)
    try:
        with contextlib.ExitStack() as locks:
            for name in ("background.lock", "lock") if old.state.is_dir() else ():
                locks.enter_context(holding(old, wait=10 * begun, name=name))
            if _source_of(target) == clone or _begin(old, target):
                _finish(old, Home(target), warn)
    except (Busy, OSError) as error:
        if _source_of(target) == clone:
            raise  # Half a home must not be opened.
        if isinstance(error, OSError):
            warn(f"The memory stays in {clone}, where `git clean` erases it. {target}: {error.strerror or error}.")
        return
    for lock in () if old.state.is_symlink() else filter(_is_lock, personal(old.state)):
        with contextlib.suppress(OSError):
            lock.unlink()


def _target_for(clone: Path) -> Path:
    """Two memories may be apart on purpose, with a sync remote each, so they are never poured together."""
    if (chosen := locate.moves().get(str(clone))) and _source_of(Path(chosen)) == clone:
        return Path(chosen)  # By a run that was cut short, and that may have had other variables.
    first = Path(locate.data_folder())
    folders = (first if number == 1 else first.with_name(f"{first.name}-{number}") for number in count(1))
    return next(folder for folder in folders if _is_free(Home(folder)))


def _is_free(home: Home) -> bool:
    """A hook may have begun a home there that nothing was ever stored in."""
    used = (home.knowledge, home.evidence, home.derived, home.eval)
    return not (_source_of(home.root) or any(path.is_symlink() or personal(path) for path in used))


def _source_of(folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((folder / locate.ARRIVING).read_bytes()))
    except OSError:
        return None


def _begin(old: Home, target: Path) -> bool:
    if not old.exists and str(old.root) in locate.moves():
        return False  # Another process has just done it.
    target.mkdir(mode=0o700, parents=True, exist_ok=True)
    if target.stat().st_dev != old.root.stat().st_dev:
        files = (path for top in (old.knowledge, old.state, old.eval) for path in top.rglob("*"))
        if shutil.disk_usage(target).free < 2 * sum(path.lstat().st_size for path in files):
            raise OSError("there is not enough free space")
    take_settings(old.root, Home(target))
    _write_moves({**locate.moves(), str(old.root): str(target)})  # It counts once the clone holds no memory.
    write_atomic(target / locate.ARRIVING, os.fsencode(old.root))
    return True


def _finish(old: Home, new: Home, warn: Callable[[str], None]) -> None:
    was_usual = os.path.realpath(locate.usual_home()[0]) == str(old.root)
    if was_usual and (os.path.exists(locate.pointer_file()) or str(new.root) == locate.data_folder()):
        new.record()
    if had_memory := old.exists:
        # With that file in the new home, the clone's path leads there, and so to the mark.
        _carry_folder(old.state, new.state, [old.file(state_files.FORMAT)])
    if not old.state.is_symlink():
        shutil.rmtree(old.cache, ignore_errors=True)  # It holds the old paths, and a search may have it open.
    for source, target in ((old.knowledge, new.knowledge), (old.eval, new.eval), (old.state, new.state)):
        _carry_folder(source, target, [path for path in personal(source) if not _stays(old, path)])
    new.create()
    (new.root / locate.ARRIVING).unlink()
    if had_memory:
        warn(f"Moved the memory from {old.root} to {new.root}, where `git clean` and a new clone leave it alone.")


def _carry_folder(source: Path, target: Path, paths: list[Path]) -> None:
    if source.is_symlink():  # The user keeps it elsewhere, so only the link has to be saved.
        if target.is_dir() and not target.is_symlink():
            shutil.rmtree(target)  # `_is_free` found nothing in it to keep.
        copy_link(source, target)
        source.unlink()
        source.mkdir()
        return
    for path in paths:
        carry(path, target / path.name)


def _stays(old: Home, path: Path) -> bool:
    return path == old.root / locate.LINKED or (path.parent == old.state and _is_lock(path))


def _is_lock(path: Path) -> bool:
    return path.name.endswith("lock")


def _write_moves(moves: dict[str, str]) -> None:
    lines = "".join(f"{clone}\t{home}\n" for clone, home in moves.items())
    write_atomic(Path(locate.moves_file()), lines.encode("utf-8", "surrogateescape"))
