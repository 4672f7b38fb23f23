"""knowledge/.receipts, where a note's other receipts are. A file is written before any note names it."""

import os
from collections.abc import Container
from pathlib import Path

from core.files import decode, write_atomic
from core.notes import thinning
from core.notes.listing import note_entries

FOLDER = ".receipts"


def read_receipts(root: Path, name: str) -> str | None:
    try:
        with open(f"{root}/{FOLDER}/{name}", "rb") as file:
            return decode(file.read())
    except FileNotFoundError:
        return None


def set_receipts_aside(root: Path, text: str) -> str:
    """Writes the files of a whole note, and returns its text for the disk."""
    thin, files = thinning.thinned(text)
    for name, content in files.items():
        if read_receipts(root, name) != content:
            write_atomic(root / FOLDER / name, content)
    return thin


def sweep_receipts(root: Path, fact_ids: Container[str] | None = None) -> None:
    """Deletes these facts' files that no note names. Another's may have come from a sync tool ahead of its note."""
    files = [path for path in (root / FOLDER).glob("[!.]*-*.txt") if fact_ids is None or path.name[:8] in fact_ids]
    if files and (named := _named(root)) is not None:
        for path in files:
            if path.name[9:-4] not in named:
                path.unlink(missing_ok=True)


def _named(root: Path) -> set[str] | None:
    """None if some note is out of reach."""
    problems: list[str] = []
    named: set[str] = set()
    for path, _ in note_entries(root, problems):
        try:
            named |= thinning.hashes_in(decode((root / path).read_bytes()))
        except OSError:
            if os.path.exists(root / path):
                return None
    return None if problems else named
