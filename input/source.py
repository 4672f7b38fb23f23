"""A file to be read, on disk or in an archive, and how to read JSON lines from it as a stream."""

import contextlib
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Protocol

from core.errors import Unreadable
from core.files import Json, decode
from core.text import count, digest
from core.types import Session
from input.json_stream import JsonStream

HEAD_BYTES = 64 * 1024
MAX_LINE_BYTES = 64 * 1024 * 1024
MAX_WHOLE_BYTES = 512 * 1024 * 1024  # For formats that cannot be read as a stream.
_LONG_LINE = f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB"
_BUFFER = 128 * 1024
_PRETTY = re.compile(r"\s*\{[ \t]*[\r\n]")
_DECODER = json.JSONDecoder(strict=False)
_TOKEN = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)(?:"(\s*:)?|\\?\Z)|[{}]', re.DOTALL)


class NotHistory(Unreadable):
    """A file that nobody expects us to read, such as settings or a log. It is counted, not named."""


class UnknownLayout(Unreadable):
    """JSON that no handler knows. A field mapping may yet make it readable."""


class Archive(Protocol):
    def open(self, path: Path) -> IO[bytes]:
        """Raises FileNotFoundError for a member that is not there."""

    def size(self, path: Path) -> int: ...


class Focus:
    """A reader's wish for only the latest sessions of some folders, and for only a part of each."""

    MOST = 3

    def __init__(self, here: Callable[[str], bool], trimmed: Callable[[Session], Session]) -> None:
        self.here, self.trimmed = here, trimmed
        self.records: dict[str, list[Json]] = {}  # By session. A database's handler leaves its rows here.


@dataclass
class Source:
    path: Path  # For a member of an archive, the path that it would have if the archive were a folder.
    # A handler's own notes on how far it has read. It is stored as JSON, so it holds ids and hashes, never text.
    cursor: Json = field(default_factory=dict)
    archive: Archive | None = None
    tool: str | None = None  # The name of the generic adapter whose folder holds the file.
    format: str | None = None  # The start of the name of the handler that the config chose for that folder.
    watched: Path | None = None  # The configured folder of documents that holds the file.
    mappings: list[Json] = field(default_factory=list)  # Field mappings that were learned for that adapter.
    focus: Focus | None = None

    damaged_lines: list[str] = field(default_factory=list)  # What was wrong with each line that was left out.

    def open(self, buffer: int = _BUFFER) -> IO[bytes]:
        return self.archive.open(self.path) if self.archive else open(self.path, "rb", buffering=buffer)

    @property
    def size(self) -> int:
        return self.archive.size(self.path) if self.archive else self.path.stat().st_size

    def near(self, name: str, up: int = 0) -> "Source | None":
        """A file in the same folder, or `up` folders higher, if it is there and holds anything."""
        folder = self.path.parents[min(up, len(self.path.parents) - 1)]
        other = Source(folder / name, archive=self.archive)
        with contextlib.suppress(OSError):
            if other.size and (self.archive or other.path.is_file()):
                return other
        return None

    def json_near(self, name: str, up: int = 0) -> Any:
        """What a side file holds. A conversation is still worth reading without it."""
        other = self.near(name, up)
        with contextlib.suppress(OSError, ValueError, RecursionError, Unreadable):
            return other and json.loads(other.text())
        return None

    def data(self) -> bytes:
        if self.size > MAX_WHOLE_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_WHOLE_BYTES >> 20} MB for this format")
        with self.open() as file:
            return file.read()

    def text(self) -> str:
        return decode(self.data()).replace("\r\n", "\n").replace("\r", "\n")

    @contextlib.contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A real path, for readers that need one. A member is copied to a private folder, under a name of ours."""
        if not self.archive:
            yield self.path
            return
        import shutil
        import tempfile

        with tempfile.TemporaryDirectory(prefix="mem-") as folder:
            with self.open() as member, open(Path(folder, "member"), "wb") as copy:
                shutil.copyfileobj(member, copy)
            yield Path(folder, "member")

    @cached_property
    def opener(self) -> str:
        """`{` or `[` for a file that opens like JSON, else nothing."""
        found = re.match(r'(?:\s*//[^\n]*\n)*\s*(?:(\{)\s*["}]|(\[)\s*(?:\[\s*)?(?:[{"]|\]\s*\Z))', self.head)
        return found[1] or found[2] if found else ""

    @cached_property
    def keys(self) -> frozenset[str]:
        """The keys of the first JSON object, as far as the head shows them. Nested and quoted keys do not count."""
        keys, depth = set(), 0
        for token in _TOKEN.finditer(self.head) if self.opener else ():
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if token[2] and depth == 1:
                keys.add(token[1])
            elif token[0] == "}" and not depth:
                break
        return frozenset(keys)

    @cached_property
    def raw_head(self) -> bytes:
        with self.open(HEAD_BYTES) as file:
            return file.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        return json.detect_encoding(self.raw_head)

    @cached_property
    def head(self) -> str:
        """The start of the file, for recognising it."""
        return self.raw_head.decode(self.encoding, "replace")

    def values(self) -> Iterator[Any]:
        """The items of a JSON list, or else each value of a file that holds one or several."""
        with self.open() as file:
            yield from JsonStream(file, self.encoding).values()

    def document(self) -> Any:
        return next(self.values(), None) if self.opener == "{" else list(self.values())

    def new_records(self, wanted: Callable[[bytes], bool] = bool) -> Iterator[Json]:
        """The records of an append-only log since the cursor, which is cleared at once if the log was rewritten.

        `wanted` sees each raw line first, so that most need not be parsed.
        """
        if self.opener == "[" or _PRETTY.match(self.head):  # A log that was saved again as a list, or through `jq`.
            self.cursor.clear()
            return (value for value in self.values() if isinstance(value, dict))
        only_returns = "\r" in self.head and "\n" not in self.head
        if self.archive or only_returns or self.encoding not in ("utf-8", "utf-8-sig"):
            self.cursor.clear()
            return self._transcoded_records(wanted)
        with self.open() as file:
            if self.cursor.get("mark") != self._mark(file, self.cursor.get("offset", 0)):
                self.cursor.clear()
        return self._appended_records(wanted)

    def records(self, wanted: Callable[[bytes], bool] = bool) -> Iterator[Json]:
        """Every record of a log, wherever the cursor is."""
        return replace(self, cursor={}).new_records(wanted)

    def _appended_records(self, wanted: Callable[[bytes], bool]) -> Iterator[Json]:
        offset = self.cursor.get("offset", 3 if self.encoding == "utf-8-sig" else 0)
        with self.open() as file:
            file.seek(offset)
            while line := file.readline(MAX_LINE_BYTES):
                if line[-1] != 10:
                    if len(line) == MAX_LINE_BYTES:
                        raise Unreadable(_LONG_LINE)
                    if not _is_whole(line):
                        self.damaged_lines += ["cut short"] * bool(line.strip())
                        break  # The client may still be writing it.
                offset += len(line)
                if wanted(line):
                    yield from self._parsed(line)
            self.cursor.update(offset=offset, mark=self._mark(file, offset))

    def _transcoded_records(self, wanted: Callable[[bytes], bool]) -> Iterator[Json]:
        with io.TextIOWrapper(self.open(), self.encoding, "replace") as text:
            while line := text.readline(MAX_LINE_BYTES).encode():
                if len(line) >= MAX_LINE_BYTES:
                    raise Unreadable(_LONG_LINE)
                if wanted(line):
                    yield from self._parsed(line)

    def _parsed(self, line: bytes) -> list[Json]:
        records = list(parse_records(line))
        if not records and b"{" in line:
            self.damaged_lines.append("not valid JSON")
        return records

    @property
    def damage(self) -> str | None:
        """A warning for a file that was read, but not all of it."""
        causes = " or ".join(dict.fromkeys(self.damaged_lines))
        return f"Left out {count(len(self.damaged_lines), 'line')} of {self.path}: {causes}." if causes else None

    def _mark(self, file: IO[bytes], offset: int) -> str:
        """A hash of the file's start and of what precedes the offset."""
        file.seek(max(offset - 256, 0))
        return digest(self.raw_head[: min(offset, 1024)].hex(), file.read(min(offset, 256)).hex())


def parse_records(line: bytes) -> Iterator[Json]:
    """The JSON objects on a line: usually one, but clients have written two, or half of one and then a whole one."""
    text = line.decode("utf-8", "replace")
    position = text.find("{")
    try:
        while position >= 0:
            record, end = _DECODER.raw_decode(text, position)
            yield record
            position = text.find("{", end)
    except (ValueError, RecursionError):
        yield from _after_torn_record(text, position)


def _after_torn_record(text: str, torn: int) -> Iterator[Json]:
    """A record that runs to the line's end and opens as the torn one did."""
    start = text.rfind(text[torn : text.find(":", torn) + 1] or "{", torn + 1)
    try:
        if start > 0 and isinstance(record := _DECODER.decode(text[start:]), dict):
            yield record
    except (ValueError, RecursionError):
        return


def _is_whole(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
