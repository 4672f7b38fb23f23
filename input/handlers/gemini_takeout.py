"""Gemini in Google Takeout, as JSON or HTML in any language. There are no conversations, only exchanges."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.clock import days_between
from core.text import digest
from core.types import Session, Turn
from input.dates import any_time
from input.handlers.common import dig, objects, string, unknown_layout
from input.html_text import html_text
from input.source import NotHistory, Source

PAUSE_MINUTES = 30  # A longer pause starts a new session.

_PRODUCT = re.compile(r"Gemini|Bard")
_KNOWN_PREFIX = re.compile(r"(?:Prompted|Asked|Eingegebener Prompt:|Pokyn|Prompt ?:|送信したメッセージ:)\s")
_ANY_PREFIX = re.compile(r"[^\n\xa0:：]{1,40}(?:\xa0?[:：]\s?|\xa0)")
_STYLE_BYTES = 1024 * 1024
_ENTRY = re.compile(r'<div\s+class="outer-cell')
_CELL = re.compile(r'<div\s+class="(?:content|header)-cell[^>]*>')
_BREAK = re.compile(r"<br\s*/?>")
_DATE = re.compile(r"(?=.*\d{4})(?=.*\d[:.]\d\d[:.]\d\d).{12,60}")
_ATTACHMENT = re.compile(r"\s*-\s*(?:&nbsp;|\s)*<a |\s*<img|\s*Attached \d+ files?\.")


class _Exchange(NamedTuple):
    title: str
    at: str | None
    reply: str


def claims(source: Source) -> bool:
    if source.opener:
        return (
            source.opener == "["
            and {"header", "title"} <= source.keys
            and not source.keys.isdisjoint(("products", "time"))
        )
    if not (source.head.lstrip().startswith("<") and "<html" in source.head[:2000].lower() and "mdl-" in source.head):
        return False
    with source.open() as file:  # The page opens with more style sheet than the head holds.
        return bool(_ENTRY.search(file.read(_STYLE_BYTES).decode(source.encoding, "replace")))


def read(source: Source) -> Iterator[Session]:
    exchanges = list(_from_json(source) if source.opener else _from_html(source.text()))
    if not exchanges:
        raise NotHistory("activity in other Google products")
    # Only a prompt gets a reply, which shows how this language opens one.
    learned = {
        found[0]
        for e in exchanges
        if e.reply and not _KNOWN_PREFIX.match(e.title) and (found := _ANY_PREFIX.match(e.title))
    }
    sessions: list[Session] = []
    last = None
    exchanges.reverse()  # They come newest first, which decides between equal times.
    for title, at, reply in sorted(exchanges, key=lambda exchange: exchange.at or "~"):
        known = _KNOWN_PREFIX.match(title)
        prefix = known[0] if known else next((start for start in learned if title.startswith(start)), "")
        if prefix or reply:
            prompt = title.removeprefix(prefix).replace("\xa0", " ")
            if not (at and last) or days_between(last, at) * 24 * 60 > PAUSE_MINUTES:
                sessions.append(Session("gemini", digest(at, prompt, length=16)))
            sessions[-1].turns += [Turn("user", prompt, at), Turn("assistant", reply, at)]
            last = at
    if not sessions:
        raise unknown_layout("Gemini")
    yield from sessions


def _from_json(source: Source) -> Iterator[_Exchange]:
    for entry in source.values():
        if _PRODUCT.search(f"{dig(entry, 'header')} {dig(entry, 'products')}"):
            reply = "\n\n".join(html_text(string(item, "html")) for item in objects(entry, "safeHtmlItem"))
            yield _Exchange(string(entry, "title"), any_time(entry.get("time")), reply)


def _from_html(page: str) -> Iterator[_Exchange]:
    # Only English writes the month first, and it has a 12-hour clock.
    day_first = not re.search(r"\d/\d+/\d{4},? \d+:\d\d:\d\d\s[AP]M", page)
    for entry in _ENTRY.split(page)[1:]:
        cells = _CELL.split(entry)
        if len(cells) > 2 and _PRODUCT.search(cells[1] + cells[-1] * (len(cells) > 3)):
            lines = _BREAK.split(cells[2])
            plain = (html_text(line).replace("\n", " ") for line in lines[1:])
            dated = next((n for n, text in enumerate(plain, 1) if _DATE.fullmatch(text) and "<p" not in lines[n]), 1)
            prompt = html_text("<br>".join(line for line in lines[:dated] if not _ATTACHMENT.match(line)))
            at = any_time(html_text("".join(lines[dated : dated + 1])), day_first)
            yield _Exchange(prompt, at, html_text("<br>".join(lines[dated + 1 :])))
