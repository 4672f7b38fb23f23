"""Reads every file in state/, and says which are not as we wrote them."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core import state_files
from core.errors import Damaged, MemError
from core.evidence import Evidence
from core.files import MISSHAPEN, is_torn, parse_line
from core.home import Home
from engine.store.damage.shapes import fits


@dataclass(frozen=True)
class Damage:
    path: Path
    name: str  # Relative to state/, with forward slashes.
    sound: list[bytes] = field(default_factory=list)  # The lines of a log that can still be read.


def find_damage(home: Home) -> Iterator[Damage]:
    shapes: dict[Path, Any] = {}
    for entry in state_files.ALL:
        for path in sorted(home.state.glob(entry.path)) if entry.shape else ():
            shapes.setdefault(path, entry.shape)
    shapes.update(dict.fromkeys([*home.state.glob(state_files.FORMAT.path), *sorted(home.cache.glob("*.db"))]))
    for path, shape in shapes.items():
        with contextlib.suppress(FileNotFoundError):  # A run may be under way.
            if (sound := _left_of(home, path, shape)) is not None:
                yield Damage(path, path.relative_to(home.state).as_posix(), sound)


@contextlib.contextmanager
def blaming_damage(home: Home) -> Iterator[None]:
    """A failure that nothing expected is put down to a damaged file, if there is one."""
    try:
        yield
    except (MemError, OSError):
        raise
    except Exception as error:
        explain(home, error)
        raise


def explain(home: Home, error: Exception) -> None:
    """Raises an error that names the cause, if the cause is the disk or a damaged file."""
    if damage := next(find_damage(home), None):
        raise Damaged(damage.path) from error
    if isinstance(error, sqlite3.OperationalError):
        raise MemError(
            f"{home.cache}: {error}. Check the permissions and the free space, then run it again."
        ) from error


def _left_of(home: Home, path: Path, shape: Any) -> list[bytes] | None:
    """None if the file is sound."""
    if path.name == "format":
        return None if path.read_bytes().strip().isdigit() else []
    if path.suffix == ".db":
        return None if _is_sound_database(path) and (path.stem != "evidence" or _is_sound_catalogue(home)) else []
    if path.suffix == ".json":
        return None if fits(parse_line(path.read_bytes()), shape) else []
    with open(path, "rb") as file:
        lines = [line for line in file if line.strip() and not is_torn(line)]
    sound = [line for line in lines if fits(parse_line(line), shape)]
    return None if len(sound) == len(lines) else sound


def _is_sound_database(path: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=30)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.OperationalError:
        return True  # Locked, or on a disk that cannot be written: that says nothing about the file.
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False


def _is_sound_catalogue(home: Home) -> bool:
    """SQLite checks its pages, but not the JSON that we keep in them."""
    try:
        with Evidence(home) as evidence:
            evidence.sessions()
    except MISSHAPEN:
        return False
    except sqlite3.OperationalError as error:
        return not str(error).startswith(("no such", "Could not decode"))
    return True
