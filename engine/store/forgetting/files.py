"""Erases from the rest of the home. Copies and caches are deleted; the user's files and logs are edited."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core import state_files
from core.files import TEMPORARY, decode, dumps, write_atomic
from core.home import Home
from core.notes import receipt_files
from core.notes.knowledge import Knowledge
from core.notes.thinning import thinned
from core.tombstones import FOLDER
from engine.store.forgetting.residue import Residue
from engine.store.forgetting.scrubber import Scrubber


def erase_from_files(home: Home, scrubber: Scrubber) -> None:
    knowledge = Knowledge(home.knowledge)
    notes = knowledge.notes.keys() - knowledge.unreadable.keys()
    receipts = (f"{receipt_files.FOLDER}/{name}" for path in notes for name in thinned(knowledge.as_read[path])[1])
    parsed = {home.knowledge / path for path in [*notes, *receipts, "index.md"]}
    receipt_files.sweep_receipts(home.knowledge)
    for path in _files(home):
        if path.is_relative_to(home.state):
            action = state_files.entry_for(path.relative_to(home.state).as_posix()).forget
        else:
            action = state_files.OWN_STEP if path in parsed or path.parent.name == FOLDER else state_files.EDIT
        if path.name.endswith(TEMPORARY) or (path.parent == home.tasks and path.suffix == ".md"):
            path.unlink(missing_ok=True)  # A task is written again when it is next asked.
        elif action == state_files.DELETE:
            _delete_if_it_holds(path, scrubber)
        elif action in (state_files.EDIT, state_files.EDIT_WORDS):
            _edit(path, scrubber, is_log=action == state_files.EDIT_WORDS)
    for folder, _, _ in os.walk(home.backups, topdown=False):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    empty_cache(home)


def files_that_hold(home: Home, residue: Residue) -> list[Path]:
    def holds(path: Path) -> bool:
        return residue.holds(path.relative_to(home.root).as_posix()) or residue.holds(decode(path.read_bytes()))

    return list(filter(holds, _files(home)))


def _files(home: Home) -> Iterator[Path]:
    """The home may be a clone of this program, so only the memory's own folders are entered."""
    for top in (home.knowledge, home.state, home.eval):
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != ".git"]
            paths = (Path(folder, name) for name in sorted(names))
            yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _delete_if_it_holds(path: Path, scrubber: Scrubber) -> None:
    text = decode(path.read_bytes())
    with contextlib.suppress(ValueError):
        text = "\n".join(_strings(json.loads(text)))
    if scrubber.residue.holds(f"{path.stem}\n{text}", words=True) or scrubber.is_named_in(text):
        path.unlink()


def _edit(path: Path, scrubber: Scrubber, is_log: bool) -> None:
    """A log may hold a few words cut from a statement, so in a log each forgotten word counts."""
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        return
    if "\x00" in text:
        return
    lines = [text] if path.suffix == ".json" else text.split("\n")
    cleaned = [_line(line, scrubber, is_log) for line in lines]
    if cleaned != lines:  # The file is about this, so its ordinary words go too.
        cleaned = [_line(line, scrubber, True) for line in lines]
        if path.name.endswith("gold.jsonl"):  # A question that nothing can answer any more would only fail.
            cleaned = [line for line in lines if _line(line, scrubber, False) == line]
        write_atomic(path, "\n".join(cleaned).encode(encoding, "surrogateescape"))


def _line(line: str, scrubber: Scrubber, words: bool) -> str:
    try:
        value = json.loads(line) if line.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        value = None
    if value is None:
        return scrubber.residue.scrub(line, words)
    is_evidence = isinstance(value, dict) and isinstance(value.get("turn", value.get("session")), str)
    cleaned = _scrubbed(scrubber.record(value) if is_evidence else value, scrubber.residue, words)
    return line if cleaned == value else dumps(cleaned) + line[len(line.rstrip()) :]


def _scrubbed(value: Any, residue: Residue, words: bool, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _scrubbed(item, residue, words, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, residue, words, key) for item in value]
    return residue.scrub(value, words and key not in ("type", "role")) if isinstance(value, str) else value


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def empty_cache(home: Home) -> None:
    """The catalogue is open, so it is rewritten in place: its old pages and its log hold titles."""
    catalogue = home.file(state_files.CATALOGUE)
    for path in home.cache.rglob("*"):
        if path.is_file() and not path.name.startswith(catalogue.name):
            path.unlink(missing_ok=True)
    if catalogue.exists():
        with contextlib.closing(sqlite3.connect(catalogue, timeout=30, isolation_level=None)) as db:
            db.executescript("DELETE FROM cursors; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
