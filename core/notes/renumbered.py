"""Gives footnotes their ids back after a tool has numbered them, as pandoc and Obsidian's Linter do."""

import re
from collections.abc import Iterator
from itertools import chain

from core import state_files
from core.files import read_cache
from core.home import Home
from core.notes import footnotes
from core.notes.written import read_last_written

# One of ours, under a label that is no id.
RENUMBERED = re.compile(
    rf"(?m)^\[\^(?!{footnotes.ID}\])([^\]\s]+)\]:\s+(?:user|assistant|pasted|document),\s+(?:undated|\d{{4}}-\S+),"
)

_HASH, _PLACE = re.compile(r"\shash=(\w+)"), re.compile(r"\s(?:turn|span)=(\S+)")
_LABEL = re.compile(r"(?<!\\)\[\^([^\]\s]+)\]")


def with_ids(home: Home, path: str, text: str) -> str:
    """Each is found among the footnotes that code last wrote. One that is not keeps its number."""
    if not (wanted := {_signature(text, found.end()): found[1] for found in RENUMBERED.finditer(text)}):
        return text
    ledger = read_cache(home.file(state_files.LEDGER))  # The note may have been renamed.
    ids: dict[str, str] = {}
    for block in chain.from_iterable(_written(home, other) for other in (path, *ledger)):
        if label := wanted.pop(_signature(" ".join(block.lines), 0), None):
            ids[label] = block.id
        if not wanted:
            break
    text = _LABEL.sub(lambda found: f"[^{ids.get(found[1], found[1])}]", text)
    return text + "".join(_dropped(home, path, text))


def _signature(text: str, start: int) -> tuple[str, ...]:
    """The fact's hash, and where its first receipt is from."""
    comment = text[text.find("<!--", start) : text.find("-->", text.find("<!--", start))]
    return *_HASH.findall(comment), *_PLACE.findall(comment)


def _dropped(home: Home, path: str, text: str) -> Iterator[str]:
    """No bullet cites a superseded fact's footnote, so such a tool may leave it out."""
    for block in _written(home, path):
        if f"[^{block.id}]" not in text and re.search(rf"\sid: [\"']?{block.id}", text):
            yield "\n" + "\n".join(footnotes.laid_out(block.id, footnotes.split(block.lines))) + "\n"


def _written(home: Home, path: str) -> list[footnotes.Block]:
    return footnotes.blocks((read_last_written(home, path) or "").splitlines())
