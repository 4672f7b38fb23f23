"""Reads JSON one value at a time, so that an export of any size fits in memory."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from core.errors import Unreadable
from core.files import Json

MAX_VALUE_CHARS = 256 * 1024 * 1024
_BLOCK = 1024 * 1024
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|//[^\n]*\n)*")
_LIST = re.compile(r'(?:\s*//[^\n]*\n)*\s*(?:\{\s*"conversations"\s*:\s*)?\[')


class JsonStream:
    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file, self._decoder = file, codecs.getincrementaldecoder(encoding)("replace")
        self._text, self._at, self._lines, self._count = "", 0, 1, 0

    def values(self) -> Iterator[Any]:
        self._more()
        in_list = _LIST.match(self._text)
        self._at = in_list.end() if in_list else 0
        while self._skip():
            if in_list and self._text[self._at] == "]":
                self._at += 1
                if not (self._skip() and self._text[self._at] == "["):  # Lists that were joined with `cat` go on.
                    return
                self._at += 1
                continue
            yield self._value()
            self._count += 1
        if in_list:
            raise self._cut_short()

    def _skip(self) -> bool:
        while True:
            if gap := _BETWEEN.match(self._text, self._at):
                self._at = gap.end()
            if self._at < len(self._text):
                return True
            if not self._more():
                return False

    def _value(self) -> Any:
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise Unreadable("its JSON is nested deeper than the limit that Python can read") from None
            except json.JSONDecodeError as error:
                if error.pos < len(self._text) - 16 and not error.msg.startswith("Unterminated"):
                    line = self._lines + error.lineno - 1
                    raise Unreadable(f"its JSON is damaged at line {line:,} ({error.msg}){self._kept()}") from None
                if not self._more():
                    raise self._cut_short() from None
            else:
                return value

    def _more(self) -> bool:
        pending = len(self._text) - self._at
        if pending >= MAX_VALUE_CHARS:
            raise Unreadable(f"one of its entries is larger than the limit of {MAX_VALUE_CHARS >> 20} MB")
        block = self._file.read(max(_BLOCK, pending))  # Doubling keeps the parsing of a large entry linear.
        self._lines += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + self._decoder.decode(block), 0
        return bool(block)

    def _cut_short(self) -> Unreadable:
        return Unreadable(f"its JSON is cut short, as by a truncated download{self._kept()}. Copy or download it again")

    def _kept(self) -> str:
        return f", after {self._count:,} whole {'entry' if self._count == 1 else 'entries'}" if self._count else ""


def json_cell(value: object) -> Json:
    """The object that a database cell or a string field holds as JSON, or an empty one."""
    try:
        parsed = json.loads(value) if isinstance(value, str | bytes) else None
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}
