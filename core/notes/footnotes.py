"""A fact's footnote: a line per receipt, with what only code needs in a comment at the end of each."""

import re
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, unquote

from core.errors import BadNote
from core.notes.markdown import escape, fenced, unescape
from core.text import one_line, text_hash
from core.types import Fact, Receipt
from core.vocabulary import ROLES

ID = r"[a-z0-9]{8}"
DEFINITION = re.compile(rf"\[\^({ID})\]:(?: +|$)")

_RECEIPT = re.compile(
    r'(\w+), (undated|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ), (\S+): ["“](.*)["”] <!-- ((?:[^<>\s]+ )*)-->\s*'
)
_RECEIPT_START = re.compile(r"\s*(?:user|assistant|pasted|document), (?:undated|\d{4}-\S+),")
_RECEIPT_END = re.compile(r'["”] <!-- [^<>]*-->')
_SPAN = re.compile(r"(\d{1,12})-(\d{1,12})")
_UNSAFE = re.compile(r"[^\w.:@/,+~-]|(?<=-)-|(?<=~)~|(?<![^\W_])_|_(?![^\W_])")


class Block(NamedTuple):
    """Where a footnote is among a note's lines."""

    id: str
    start: int
    end: int
    lines: list[str]  # Without the label, and without blank ones.


def render(fact: Fact, words: str) -> list[str]:
    """`words` are those of its bullet, by which an edit is noticed."""
    about = {
        "kind": fact.kind,
        "hash": text_hash(words),
        "by": "" if fact.by == "model" else fact.by,
        "topic": fact.topic,
        "section": fact.section,
        "disputes": ",".join(fact.disputes),
        "pinned": "1" if fact.pinned else "",
        **dict(fact.extra),
    }
    first, *others = fact.receipts
    return laid_out(fact.id, [_line(first, about), *(_line(receipt, {}) for receipt in others)])


def laid_out(fact_id: str, receipts: list[str]) -> list[str]:
    return [f"[^{fact_id}]: {receipts[0]}", *(f"    {receipt}" for receipt in receipts[1:])]


def blocks(lines: list[str]) -> list[Block]:
    """Our footnotes, however a formatter has left them."""
    found: list[Block] = []
    block: list[str] | None = None
    for index, (line, is_code, below) in enumerate(zip(lines, fenced(lines), [*lines[1:], ""], strict=False)):
        start = None if is_code else DEFINITION.match(line)
        if start and is_ours(line[start.end() :] or below):
            found.append(Block(start[1], index, index + 1, block := [line[start.end() :]]))
        elif block and line.strip() and (not block[-1].rstrip().endswith("-->") or is_ours(line)):
            block.append(line)
            found[-1] = Block(found[-1].id, found[-1].start, index + 1, block)
        elif line.strip():
            block = None
    return found


def split(lines: list[str]) -> list[str]:
    """A footnote's receipts, one to a line."""
    text = " ".join(filter(None, map(str.strip, lines)))  # Formatters wrap long lines, and join short ones.
    ends = sorted({0, len(text), *(found.end() for found in _RECEIPT_END.finditer(text))})
    return [text[start:end].strip() for start, end in pairwise(ends)]


def is_a_receipt(line: str) -> bool:
    found = _RECEIPT.fullmatch(line)
    return bool(found and found[1] in ROLES)


def is_ours(first_line: str) -> bool:
    """Tells our footnotes, even damaged ones, from the user's own."""
    return bool(_RECEIPT_START.match(first_line) or " hash=" in first_line or "<!-- turn=" in first_line)


def parse(fact_id: str, lines: list[str]) -> tuple[Fact, str]:
    """The fact, without its text, and the hash that its text had when code last wrote it."""
    parsed = [_receipt(fact_id, line) for line in split(lines)]
    about = parsed[0][1]
    hashed = about.pop("hash", "")
    fact = Fact(
        fact_id,
        "",
        about.pop("kind", "fact"),
        tuple(receipt for receipt, _ in parsed),
        by=about.pop("by", "model"),
        topic=about.pop("topic", ""),
        section=about.pop("section", ""),
        disputes=tuple(filter(None, about.pop("disputes", "").split(","))),
        pinned=bool(about.pop("pinned", "")),
        extra=tuple(about.items()),
    )
    return fact, hashed


def _line(receipt: Receipt, about: dict[str, str]) -> str:
    values = dict(about)
    if receipt.turn:
        values.update(turn=receipt.turn, span=f"{receipt.start}-{receipt.end}", n=str(receipt.n))
    values.update(context="1" if receipt.context else "", copy=receipt.copy)
    comment = "".join(f"{key}={_encoded(value)} " for key, value in values.items() if value)
    who = f"{receipt.role}, {receipt.at or 'undated'}, {_encoded(receipt.session)}"
    return f'{who}: "{escape(one_line(receipt.quote))}" <!-- {comment}-->'


def _receipt(fact_id: str, line: str) -> tuple[Receipt, dict[str, str]]:
    found = _RECEIPT.fullmatch(line)
    role = next((role for role in ROLES if found and role == found[1]), None)
    if not found or role is None:
        raise BadNote(f"footnote [^{fact_id}] is damaged. Restore it, or delete it to keep the bullet as your own")
    values = {key: value for key, _, value in [pair.partition("=") for pair in found[5].split()]}
    if "%" in found[5]:
        values = {key: unquote(value) for key, value in values.items()}
    span, n = _SPAN.fullmatch(values.pop("span", "")), values.pop("n", "")
    receipt = Receipt(
        role,
        None if found[2] == "undated" else found[2],
        unquote(found[3]),
        unescape(found[4]),
        values.pop("turn", ""),
        int(span[1]) if span else 0,
        int(span[2]) if span else 0,
        int(n) if n.isdecimal() and len(n) < 12 else 0,
        bool(values.pop("context", "")),
        values.pop("copy", ""),
    )
    return receipt, values


def _encoded(value: str) -> str:
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}" if found[0].isascii() else quote(found[0]), value)
