"""Printing. These functions strip escape codes, so that remembered text cannot control a terminal."""

import os
import sys
import time
from collections.abc import Iterable, Sequence

from core.files import Json, dumps
from core.text import clean
from engine.progress import Progress

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_PIECE = 1000
_SECONDS_BETWEEN_LINES = 10  # In a pipe or a log, where a line cannot be redrawn.


def paint(text: str, style: str = "") -> str:
    """Text without escape codes of its own, coloured only on a terminal."""
    coloured = (
        style and text and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    return f"\x1b[{_CODES[style]}m{clean(text)}\x1b[0m" if coloured else clean(text)


def say(text: str = "", style: str = "") -> None:
    print(paint(text, style))


def emit(record: object) -> None:
    """One JSON line."""
    print(_as_line(record))


def emit_in_pieces(record: Json) -> None:
    """The same line, for a record with lists so long that it should not be in memory as text."""
    for number, (key, value) in enumerate(record.items()):
        print("," if number else "{", dumps(key), ":", sep="", end="")
        if isinstance(value, list) and value:
            for start in range(0, len(value), _PIECE):
                print("," if start else "[", _as_line(value[start : start + _PIECE])[1:-1], sep="", end="")
            print("]", end="")
        else:
            print(_as_line(value), end="")
    print("}")


def _as_line(value: object) -> str:
    """These three would split the line for a reader that knows Unicode's line ends."""
    return dumps(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def table(rows: Iterable[tuple[str, str]]) -> None:
    """Labels in one column, and their values aligned in another."""
    rows = list(rows)
    width = max((len(label) for label, _ in rows), default=0)
    for label, value in rows:
        print(f"{paint(label.ljust(width), 'dim')}  {paint(value)}")


def wrapped(text: str, indent: int = 0) -> list[str]:
    """Lines that fit a terminal after an indent. In a pipe the text stays on one line, for grep."""
    if not sys.stdout.isatty():
        return [text]
    import textwrap

    width = min(os.get_terminal_size().columns or 80, 120) - indent
    return textwrap.wrap(text, max(width, 20), break_long_words=False, break_on_hyphens=False) or [""]


def columns(rows: Sequence[Sequence[str]], styles: Sequence[str]) -> None:
    """Aligned columns, each in its style. The last one is not padded."""
    widths = [max(len(row[n]) for row in rows) for n in range(len(styles) - 1)] if rows else []
    for row in rows:
        cells = zip(row, [*widths, 0], styles, strict=True)
        print("  ".join(paint(cell.ljust(width), style) for cell, width, style in cells).rstrip())


def complain(message: str) -> None:
    print(("\r\x1b[K" if sys.stderr.isatty() else "") + clean(message), file=sys.stderr)


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def confirm(question: str, default: bool = False) -> bool:
    """`default` is what a bare Enter means. The end of the input is always no."""
    print(f"{question} [{'Y/n' if default else 'y/N'}] ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip().lower() in ("y", "yes") or (default and line.isspace())


class Console(Progress):
    """Progress and warnings on stderr. Work that takes under a second shows no progress at all."""

    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()
        self._label = ""
        self._warned: set[str] = set()

    def step(self, label: str, done: int, total: int) -> None:
        now, redraws = time.monotonic(), sys.stderr.isatty()
        if label != self._label or not done:
            self._label, self._started = label, now
        if done == total:
            print("\r\x1b[K" if redraws else "", end="", file=sys.stderr, flush=True)
        elif now - self._shown >= (0.5 if redraws else _SECONDS_BETWEEN_LINES) or (redraws and not done):
            self._shown = now
            left = f", about {_duration((now - self._started) / done * (total - done))} left" if done else ""
            line = f"{label}: {done:,} of {total:,}{left}"
            print(f"\r\x1b[K{line}" if redraws else f"{line}\n", end="", file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        complain(message)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            complain(message)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
