"""Reading text as people save it, and writing so that a crash leaves the old file or the new one."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

from core.errors import Damaged

Json = dict[str, Any]
T = TypeVar("T")
TEMPORARY = ".mem-tmp"
HELD_SECONDS = 5
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError)  # What reading valid JSON of the wrong shape raises.


def decode(data: bytes) -> str:
    """Text from bytes: any Unicode encoding, else the Windows code page that old editors save in."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, keeping its permissions, and writing through a symlink."""
    write_if(path, content, lambda: True)


def write_if(path: Path, content: str | bytes, only_if: Callable[[], bool]) -> bool:
    """The same, if the condition holds at the last moment, after the slow part. Returns whether it did."""
    path = Path(os.path.realpath(path))
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        return _replace(path, data, only_if)
    except FileNotFoundError:  # Some writers take no lock, so a sweep can take their temporary file for a leftover.
        return _replace(path, data, only_if)


def _replace(path: Path, data: bytes, only_if: Callable[[], bool]) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        with open(temporary, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(temporary, path.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not _put_in_place(temporary, path, only_if):
            temporary.unlink()
            return False
    except BaseException as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        if isinstance(error, OSError):
            error.filename = str(path)
        raise
    _sync_folder(path.parent)
    return True


def _put_in_place(temporary: Path, path: Path, only_if: Callable[[], bool]) -> bool:
    """Windows refuses for as long as a reader or a virus scanner has either file open, which is a moment."""
    deadline = time.monotonic() + HELD_SECONDS
    while only_if():
        try:
            os.replace(temporary, path)
            return True
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    return False


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def dumps(value: object) -> str:
    """One line of JSON. Text is not escaped, so `grep` finds what a file holds."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def write_json(path: Path, value: Json) -> None:
    write_atomic(path, dumps(value) + "\n")


def read_json(path: Path) -> Json:
    """One of our own JSON files; empty if it does not exist."""
    try:
        value = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Damaged(path)
    return value


def read_cache(path: Path) -> Json:
    """A JSON file that can be rebuilt; empty if it is missing or damaged."""
    try:
        return read_json(path)
    except (Damaged, OSError):
        return {}


def append_lines(path: Path, records: Iterable[Json]) -> list[int]:
    """Append JSON lines durably. Returns the offset of each, and then the file's size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b") as file:
        size, lead = _mend_end(file)
        lines = [dumps(record).encode("utf-8", "replace") + b"\n" for record in records]
        file.write(lead + b"".join(lines))
        file.flush()
        os.fsync(file.fileno())
    offsets = [size + len(lead)]
    for line in lines:
        offsets.append(offsets[-1] + len(line))
    return offsets


def _mend_end(file: IO[bytes]) -> tuple[int, bytes]:
    """Cut off the half line that a crash can leave. Returns the size, and what must come before the next line."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - 1, 0))
    if not size or file.read(1) == b"\n":
        return size, b""
    file.seek(0)
    for last in file:
        if is_torn(last):
            return file.truncate(size - len(last)), b""
    return size, b"\n"


def is_torn(line: bytes) -> bool:
    """The start of a record whose write was cut short. The work that it belongs to is done again."""
    return line.startswith(b"{") and not line.endswith(b"\n") and parse_line(line) is None


def parse_line(line: bytes) -> Json | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def read_lines(path: Path) -> Iterator[Json]:
    """The whole records of one of our own logs."""
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        yield from filter(None, map(parse_line, file))


def read_log(path: Path, read: Callable[[Json], T]) -> Iterator[T]:
    """For a log in which a missing line would change what happens next, so that damage must not be passed over."""
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        for line in file:
            try:
                yield read(parse_line(line) or {})
            except MISSHAPEN as error:
                if line.strip() and not is_torn(line):
                    raise Damaged(path) from error
