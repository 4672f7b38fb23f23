"""Other programs' files: edited in the encoding that they have, and left alone if git tracks them."""

import os
import shutil
import subprocess
from pathlib import Path

from core.files import encoding_of, write_atomic


def read(path: Path) -> str:
    data = _bytes(path)
    return data.decode(encoding_of(data), "surrogateescape")


def write(path: Path, text: str) -> bool:
    """Whether the file changed. Some editors reload, and some tools ask again for trust, whenever one is written."""
    before = _bytes(path)
    after = text.encode(encoding_of(before), "surrogateescape")
    if after != before:
        write_atomic(path, after)
    return after != before


def is_tracked(path: Path) -> bool:
    """People keep their dotfiles in repositories, often public ones and often behind a symlink."""
    real, git = Path(os.path.realpath(path)), shutil.which("git")
    if not (git and real.exists() and any((folder / ".git").exists() for folder in real.parents)):
        return False
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = [git, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", real.name]
    return not subprocess.run(command, cwd=real.parent, env=environment, capture_output=True).returncode


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
