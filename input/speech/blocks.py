"""Finds the marked blocks at the top level of a prompt: `<x>…</x>`, `[x]…[/x]` and `BEGIN X … END X`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARK = re.compile(
    r"<(?P<tag_end>/)?(?P<tag>[A-Za-z][\w:.-]{0,60})(?:\s[^<>]{0,2000})?>"
    r"|\[(?P<bracket_end>/|END[ _])?(?P<bracket>[A-Za-z][\w -]{2,60})\](?!\()"
    r"|^(?:[-=*#<\[]{2,20}|<!--) ?(?:BEGIN|START|(?P<rule_end>END))(?: OF)?[ _:]"
    r"(?P<rule>[A-Za-z][\w -]{1,60}?) ?[-=*#>\]]{2,20}$"
    r"|(?P<fence>^[ \t]{0,8}```)",
    re.MULTILINE | re.IGNORECASE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Block(NamedTuple):
    name: str
    start: int
    body_start: int
    body_end: int
    end: int

    @property
    def words(self) -> list[str]:
        return [word.lower() for word in _WORD.findall(self.name) or [self.name]]


def blocks_in(text: str) -> Iterator[Block]:
    """In order, without those inside another or in fenced code."""
    marks = list(_MARK.finditer(text))
    closing, at, fenced = _pairs(marks), 0, False
    for index, mark in enumerate(marks):
        if mark.start() < at:
            continue
        fenced ^= bool(mark["fence"])
        if not fenced and (close := closing.get(index)):
            yield Block(_name(mark), *mark.span(), *close.span())
            at = close.end()


def _pairs(marks: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    unclosed: dict[str, list[int]] = {}
    closing = {}
    for index, mark in enumerate(marks):
        opened = unclosed.setdefault(_name(mark).lower(), [])
        if not (mark["tag_end"] or mark["bracket_end"] or mark["rule_end"]):
            opened.append(index)
        elif opened:
            closing[opened.pop()] = mark
    return closing


def _name(mark: re.Match[str]) -> str:
    return mark["tag"] or mark["bracket"] or mark["rule"] or ""
