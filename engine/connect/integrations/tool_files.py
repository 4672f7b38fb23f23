"""Other programs' files: edited in the encoding that they have, and left alone if git tracks them."""

import json
import os
from pathlib import Path

from core.files import write_atomic
from core.git import TIMED_OUT, run_git


def read(path: Path) -> str:
    data = _bytes(path)
    return data.decode(json.detect_encoding(data), "surrogateescape")


def write(path: Path, text: str) -> bool:
    """Whether the file changed. Some editors reload, and some tools ask again for trust, whenever one is written."""
    before = _bytes(path)
    after = text.encode(json.detect_encoding(before), "surrogateescape")
    if after != before:
        write_atomic(path, after)
    return after != before


def is_tracked(path: Path) -> bool:
    """People keep their dotfiles in repositories, often public ones and often behind a symlink."""
    real = Path(os.path.realpath(path))
    if not (real.exists() and any((folder / ".git").exists() for folder in real.parents)):
        return False
    code, _, _ = run_git(real.parent, ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", real.name], 20)
    return code in (0, TIMED_OUT)  # In doubt, memory stays out of the file.


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
