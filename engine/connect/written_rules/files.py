"""The files that hold written rules, and which lines in them are this home's. A teammate's lines are never touched."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path

from core import state_files
from core.errors import MemError
from core.files import read_json, write_json
from core.home import Home
from core.lock import locked
from core.repository import repository_at
from core.rules_block import blocks_in, items_in
from engine.connect.edits import Refused
from engine.connect.integrations import tool_files
from engine.connect.written_rules import editing

NAMES = ("AGENTS.md", "CLAUDE.md")


@dataclass
class Record:
    ids: dict[str, str] = field(default_factory=dict)  # Each that was written, and the one whose place it took.
    out: list[str] = field(default_factory=list)  # Taken out as they ended. An undo brings them back.
    made: bool = False  # The file was not there before.


def has_any(home: Home) -> bool:
    return home.file(state_files.WRITTEN_RULES).exists()


@contextlib.contextmanager
def records(home: Home) -> Iterator[dict[str, Record]]:
    """By file. They are saved at the end."""
    file = home.file(state_files.WRITTEN_RULES)
    with locked(home, name="written.lock"):
        stored = read_json(file)
        found = {path: Record(dict(each["ids"]), list(each["out"]), each["made"]) for path, each in stored.items()}
        try:
            yield found
        finally:
            if (changed := {path: asdict(record) for path, record in found.items() if record.ids}) != stored:
                write_json(file, changed)


def follow_moves(records: dict[str, Record], folders: Iterable[str]) -> None:
    """A file whose folder was renamed, or cloned afresh elsewhere, is known by its ids: here, or in `folders`."""
    lost = [Path(path) for path in records if not Path(path).parent.is_dir()]
    folders = [*folders] if lost else []
    with contextlib.suppress(OSError):  # The current folder may be a worktree that has been deleted.
        folders += [os.getcwd()] * bool(lost)
    for top in {top_of(folder) for folder in folders if os.path.isdir(folder)}:
        for old in (old for old in lost if str(top / old.name) not in records):
            if any(item.id in records[str(old)].ids for item in items_in(_text(top / old.name))):
                records[str(top / old.name)] = deepcopy(records[str(old)])


def top_of(folder: str) -> Path:
    repository = repository_at(folder)
    return Path(repository.top if repository else os.path.realpath(folder))


def file_for(top: Path, name: str | None) -> Path:
    """Without a name: the file that has the block, else the first that exists."""
    files = [top / each for each in ([name] if name else NAMES)]
    file = max(files, key=lambda path: (bool(blocks_in(_text(path))), path.exists()))
    if not Path(os.path.realpath(file)).is_relative_to(top):
        raise MemError(f"{file} is a link to a file outside {top}, which other projects may read. Name another file.")
    return file


def with_main_checkout(file: Path) -> list[Path]:
    """What is written in a worktree is merged into the main checkout, and must be kept true there too."""
    repository = repository_at(str(file.parent))
    return list(dict.fromkeys([file, Path(repository.main if repository else file.parent, file.name)]))


def written_in(top: Path) -> dict[str, str]:
    """By id, the name of the file that holds each rule."""
    return {item.id: name for name in reversed(NAMES) for item in items_in(_text(top / name))}


def save(file: Path, before: str, after: str, record: Record) -> None:
    if after == before:
        return
    editing.check(before)
    if file.exists() and not os.access(file, os.W_OK):
        raise Refused("it is read-only")
    record.made |= not os.path.lexists(file)
    if record.made and not after.strip() and not file.is_symlink():
        file.unlink()
    else:
        tool_files.write(file, after)


def _text(path: Path) -> str:
    with contextlib.suppress(OSError, UnicodeError):
        return tool_files.read(path)
    return ""
