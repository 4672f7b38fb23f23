"""The block of rules that `pin --write` keeps in a repository's AGENTS.md or CLAUDE.md: how it looks, and reading it.

It stands between the marks of all our output, so it never comes back as memory. They do not start their lines, which
tells it from the block of `integrations`, since one file may hold both.
"""

import re
from typing import NamedTuple

from core import sentinels
from core.notes.markdown import fenced
from core.text import digest, one_line

OPENING = f"<!-- Rules kept by `mem pin --write`. Your edits stay. --> {sentinels.BEGIN}"
HEADING = "## Standing rules"
CLOSING = f"<!-- End of those rules. --> {sentinels.END}"
READ_BY_CODEX = 32_768  # Bytes of an AGENTS.md. It drops the rest.

_OPENS, _CLOSES = (
    re.compile(rf" {{0,3}}<!-- (?!memory-agent:).*{mark}\s*") for mark in (sentinels.BEGIN, sentinels.END)
)
_BULLET = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+"
# A formatter may have changed the bullet, and wrapped the line.
_ITEM = re.compile(
    rf"(?m)^({_BULLET})((?:[^\n]*\n(?!{_BULLET}|\s*\n))*?[^\n]*?)<!--\s+mem:(\w+)\s+(\w+)\s+-->([^\n]*)\n"
)
_CODE = re.compile(r"(`[^`]*`)")


class Item(NamedTuple):
    id: str
    text: str
    is_edited: bool
    lead: str
    start: int
    end: int


class Block(NamedTuple):
    start: int
    body: int
    closing: int  # Where its last line starts.
    end: int


def blocks_in(text: str) -> list[Block]:
    """Not one that has lost its last line, nor an example in a code block."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text) if sentinels.END in text else []
    blocks, at, opened = [], 0, None
    for line, is_code in zip(lines, fenced(lines), strict=True):
        if not is_code and _OPENS.fullmatch(line):
            opened = at, at + len(line)
        elif opened and not is_code and _CLOSES.fullmatch(line):
            blocks.append(Block(*opened, at, at + len(line)))
            opened = None
        at += len(line)
    return blocks


def is_broken(text: str) -> bool:
    """Whether a first line has no last line to go with it."""
    lines = text.split("\n")
    openings = sum(bool(_OPENS.fullmatch(line)) for line, code in zip(lines, fenced(lines), strict=True) if not code)
    return openings > len(blocks_in(text))


def items_in(text: str) -> list[Item]:
    matches = (found for block in blocks_in(text) for found in _ITEM.finditer(text, block.body, block.closing))
    return [_item(found) for found in matches]


def items_read(name: str, text: str) -> list[Item]:
    """Those that every client which loads the file reaches."""
    most = READ_BY_CODEX if name == "AGENTS.md" else 4 * len(text)
    return [item for item in items_in(text) if len(text[: item.end].encode("utf-8", "replace")) <= most]


def line_for(fact_id: str, text: str) -> str:
    """Without its bullet. The text stays text: it opens no comment, and Claude Code imports no `@file` from it."""
    parts = _CODE.split(sentinels.defuse(one_line(text)))
    parts[::2] = [re.sub(r"(?<![\w.])@[^\s`]*[^\s`.,;:!?)]", r"`\g<0>`", part) for part in parts[::2]]
    parts[::2] = [part.replace("<", "\\<") for part in parts[::2]]
    words = re.sub(r"^(?=[#>]|```|~~~)", r"\\", "".join(parts))
    return f"{words} <!-- mem:{fact_id} {fingerprint(text)} -->"


def fingerprint(text: str) -> str:
    """The same for a text, for its line, and for that line after a formatter."""
    return digest(re.sub(r"[\s\\`*_]", "", text), length=6)


def _item(found: re.Match[str]) -> Item:
    text = one_line(f"{found[2]} {found[5]}")
    return Item(found[3], text, fingerprint(text) != found[4], found[1], found.start(), found.end())
