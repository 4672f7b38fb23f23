"""A stretch of a prompt that the person did not type."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.vocabulary import Role


class Span(NamedTuple):
    start: int
    end: int
    role: Role | None = None  # None for a program's text, which is not kept. What is doubtful is "pasted".


def gaps(text: str, spans: Iterable[Span]) -> Iterator[tuple[int, int]]:
    """What the spans leave of a text, without blank space at the ends."""
    at = 0
    for start, end, _ in [*sorted(spans, key=lambda span: span.start), Span(len(text), len(text))]:
        left, right = trimmed(text, at, start)
        if left < right:
            yield left, right
        at = max(at, end)


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    stretch = text[start:end].lstrip()
    return end - len(stretch), end - len(stretch) + len(stretch.rstrip())


def shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(start + offset, end + offset, role) for start, end, role in spans]
