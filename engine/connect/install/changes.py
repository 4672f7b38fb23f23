"""One step of a plan, and the usual kinds."""

import contextlib
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from core.errors import MemError
from core.files import read_text, write_atomic
from core.text import shorten


@dataclass(frozen=True)
class PlannedChange:
    what: str
    apply: Callable[[], str | None] | None = None  # Returns what is left to do by hand. A mere remark has none.
    path: Path | None = None
    content: str | None = None  # Only of files that are wholly ours: other people's can hold keys.


def written(path: Path, content: str, encoding: str = "utf-8") -> list[PlannedChange]:
    if path.is_file() and read_text(path) == content:
        return []
    data = content.encode(encoding, "surrogateescape")
    return [PlannedChange(f"Write {path}", lambda: write_atomic(path, data), path, content)]


def removed(path: Path) -> list[PlannedChange]:
    def remove() -> None:
        path.unlink()
        if path.parent.name.startswith("memory-"):
            with contextlib.suppress(OSError):
                path.parent.rmdir()

    return [PlannedChange(f"Remove {path}", remove, path)] if path.is_file() else []


def ran(*command: str, may_fail: bool = False) -> list[PlannedChange]:
    def run() -> None:
        code, said = output_of(*command)
        if code and not may_fail:
            raise MemError(f"`{shlex.join(command)}` failed: {shorten(said, 300)} Fix that, then run install again.")

    return [PlannedChange(f"Run {shlex.join(command)}", run)]


def output_of(*command: str, stdin: str = "") -> tuple[int, str]:
    """The exit code, with stdout on success and stderr on failure."""
    program = shutil.which(command[0])
    if not program:
        return 127, f"{command[0]} is not on the PATH."
    try:
        data = stdin.encode("utf-8", "surrogateescape")
        done = subprocess.run([program, *command[1:]], input=data, capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return 1, str(error)
    said = (done.stderr or done.stdout) if done.returncode else done.stdout
    return done.returncode, said.decode("utf-8", "surrogateescape")
