"""One input that trips a bug must not stop the rest. It is set aside, where `status` shows it, until it may work."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from core import __version__
from core.errors import MemError
from core.files import read_cache, write_json
from core.home import Home
from core.locate import CODE
from core.text import digest

T = TypeVar("T")
CLAIM, SESSION, FACT, STEP = "claim", "session", "fact", "step"


class Entry(NamedTuple):
    kind: str
    name: str
    error: str


class SetAside:
    """A file for each entry, so that a session start needs no lock. They are cache: to lose one is to try again."""

    def __init__(self, home: Home, report: Callable[[Entry, Exception], None] = lambda entry, error: None) -> None:
        self._folder, self._report = home.cache / "aside", report
        self._added: set[tuple[str, str]] = set()

    @cached_property
    def _entries(self) -> dict[tuple[str, str], Entry]:
        records = (record for record in map(read_cache, sorted(self._folder.glob("*.json"))) if record)
        found = (Entry(*(str(r.get(key)) for key in Entry._fields)) for r in records if r.get("program") == _program())
        return {entry[:2]: entry for entry in found}

    def entries(self) -> list[Entry]:
        return sorted(self._entries.values())

    def holds(self, kind: str, name: str) -> bool:
        return (kind, name) in self._entries

    def add(self, kind: str, name: str, error: Exception) -> None:
        """Raises the error again if it is not a bug."""
        entry = Entry(kind, name, describe_bug(error))
        self._report(entry, error)
        self._entries[kind, name] = entry
        self._added.add((kind, name))
        with contextlib.suppress(OSError):
            write_json(self._file(kind, name), {**entry._asdict(), "program": _program()})

    def release(self, kind: str, name: str | None = None) -> None:
        """One entry, or all of a kind."""
        for key in [key for key in self._entries if key[0] == kind and name in (None, key[1])]:
            del self._entries[key]
            with contextlib.suppress(OSError):
                self._file(*key).unlink()

    @contextlib.contextmanager
    def guard(self, kind: str, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.add(kind, name, error)
        else:
            if self.holds(kind, name) and (kind, name) not in self._added:  # It may have failed in another part.
                self.release(kind, name)

    def _file(self, kind: str, name: str) -> Path:
        return self._folder / f"{digest(kind, name, length=16)}.json"


def describe_bug(error: Exception) -> str:
    """Its type and place, but not its message, which can quote a conversation. Any other error is raised again."""
    if isinstance(error, MemError | OSError | MemoryError | sqlite3.Error):
        raise error
    where, step = "", error.__traceback__
    while step:
        if (file := Path(step.tb_frame.f_code.co_filename)).is_relative_to(CODE):
            where = f" in {file.relative_to(CODE).as_posix()}, line {step.tb_lineno}"
        step = step.tb_next
    return f"Unexpected {type(error).__name__}{where}"


def sift(items: Sequence[T], attempt: Callable[[list[T]], object]) -> tuple[list[T], list[tuple[T, Exception]]]:
    """For a batch that failed: the items that work together, and the others with their errors.

    `attempt` must change nothing. If it fails with no item at all, no item is to blame, and its error is raised.
    """
    attempt([])
    sound: list[T] = []
    failed: list[tuple[T, Exception]] = []
    pending = [list(items)] if items else []
    while pending:
        part = pending.pop()
        try:
            attempt(sound + part)
            sound += part
        except Exception as error:
            describe_bug(error)
            if len(part) == 1:
                failed.append((part[0], error))
            else:
                pending += [part[len(part) // 2 :], part[: len(part) // 2]]
    return sound, failed


@cache
def _program() -> str:
    """Changes with every upgrade, also one by `git pull` that leaves the version as it was."""
    sources = (path for top in ("core", "input", "adapters", "engine") for path in Path(CODE, top).rglob("*.py"))
    return f"{__version__}:{sum(map(os.path.getsize, sources))}"
