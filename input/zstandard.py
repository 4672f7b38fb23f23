"""Zstandard, in which Codex packs old sessions. Python reads it from 3.14 on; before that the `zstd` program does."""

import contextlib
import importlib
import shutil
import subprocess
from collections.abc import Iterator
from typing import IO

from core.errors import Unreadable

MAGIC = b"\x28\xb5\x2f\xfd"


@contextlib.contextmanager
def unpacked(packed: IO[bytes]) -> Iterator[IO[bytes]]:
    """Raises EOFError for a damaged file."""
    try:
        module = importlib.import_module("compression.zstd")
    except ImportError:
        with _through_program(packed) as stream:
            yield stream
        return
    try:
        yield module.ZstdFile(packed)
    except module.ZstdError as error:
        raise EOFError from error


@contextlib.contextmanager
def _through_program(packed: IO[bytes]) -> Iterator[IO[bytes]]:
    if not (program := shutil.which("zstd")):
        raise Unreadable("it is compressed with Zstandard. Install the `zstd` program, or use Python 3.14 or later")
    with subprocess.Popen([program, "-dc"], stdin=packed, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout
        yield child.stdout
    if child.returncode:
        raise EOFError
