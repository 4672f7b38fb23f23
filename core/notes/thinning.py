"""A note on the disk shows a few receipts of each fact, and names a file that holds the rest.

Only knowledge/ has thin notes. What is parsed, backed up and synced is the whole text, which every release reads.
"""

import re
from collections.abc import Callable

from core.errors import BadNote
from core.notes import footnotes
from core.notes.marks import MORE
from core.text import digest
from core.types import Receipt

SHOWN = 3

_IN_THE_NOTE = "in the note: "

_MARK = re.compile(rf"{MORE}=(?<= {MORE}=)(\d{{1,9}})-([a-z0-9]{{8}}) (?=[^<>]*-->$)")
_ANY_MARK = re.compile(rf"\s{MORE}=\d+-([a-z0-9]{{8}})\s")
_ANCHOR = re.compile(r" turn=\S+ span=\S+(?=[^<>]*-->$)")

Files = dict[str, str]


def thinned(text: str) -> tuple[str, Files]:
    """The text for the disk, and the files of the other receipts by name. A name changes with the content."""
    files: Files = {}

    def thin(fact_id: str, lines: list[str]) -> list[str]:
        receipts = footnotes.split(lines)
        if len(receipts) <= SHOWN or _MARK.search(receipts[0]) or receipts != [line.strip() for line in lines]:
            return []  # Its file is missing, or a formatter has wrapped it and it would not come back the same.
        shown = _worth_showing(footnotes.parse(fact_id, lines)[0].receipts)
        rest = "".join(f"{_stand_in(line) if n in shown else line}\n" for n, line in enumerate(receipts) if n)
        files[file_name(fact_id, digest(rest))] = rest
        first = f"{receipts[0].removesuffix('-->')}{MORE}={len(receipts) - SHOWN}-{digest(rest)} -->"
        return [first, *(receipts[n] for n in shown[1:])]

    return _with_footnotes(text, thin), files


def whole(text: str, read: Callable[[str], str | None]) -> str:
    """A fact whose file cannot be read keeps its mark, so nothing is lost if the file is only late."""

    def fill(fact_id: str, lines: list[str]) -> list[str]:
        if not any(f"{MORE}=" in line for line in lines):
            return []
        first, *others = footnotes.split(lines)
        if not (mark := _MARK.search(first)) or (rest := read(file_name(fact_id, mark[2]))) is None:
            return []
        return _interleaved([_MARK.sub("", first), *others], [x for line in rest.split("\n") if (x := line.strip())])

    return _with_footnotes(text, fill) if f"{MORE}=" in text else text


def file_name(fact_id: str, hashed: str) -> str:
    return f"{fact_id}-{hashed}.txt"


def hashes_in(text: str) -> set[str]:
    """Of the files that a thin note names, even if it is damaged."""
    return set(_ANY_MARK.findall(text))


def _worth_showing(receipts: tuple[Receipt, ...]) -> list[int]:
    """The first, which carries the fact's marks. Then the user's words before an agent's, and the latest."""
    shown = [0]

    def worth(n: int) -> tuple[object, ...]:
        receipt = receipts[n]
        is_news = len(shown) == 1 or all(receipt.quote != receipts[other].quote for other in shown)
        return not receipt.context, receipt.role == "user", is_news, receipt.at or "", n

    while len(shown) < SHOWN:
        shown.append(max((n for n in range(len(receipts)) if n not in shown), key=worth))
    return sorted(shown)


def _interleaved(shown: list[str], rest: list[str]) -> list[str]:
    """Empty if the file is damaged. The user may have deleted a receipt from the note, or a sync added one."""
    if not rest or not all(line.startswith(_IN_THE_NOTE) or footnotes.is_a_receipt(line) for line in rest):
        return []
    known, waiting, lines = set(map(_identity, shown)), shown[1:], shown[:1]
    for line in rest:
        if not line.startswith(_IN_THE_NOTE):
            lines += [line] * (_identity(line) not in known)
        elif found := next((receipt for receipt in waiting if _stand_in(receipt) == line), None):
            waiting.remove(found)
            lines.append(found)
    return lines + waiting


def _stand_in(line: str) -> str:
    """Keeps the place of a receipt that the note shows."""
    return _IN_THE_NOTE + digest(_identity(line))


def _identity(line: str) -> str:
    found = _ANCHOR.search(line, max(line.rfind("<!--"), 0))
    return found[0] if found else line


def _with_footnotes(text: str, change: Callable[[str, list[str]], list[str]]) -> str:
    """`change` returns a footnote's new receipts, or none to leave it as it is."""
    lines = text.split("\n")
    for block in reversed(footnotes.blocks([line.removesuffix("\r") for line in lines])):
        try:
            receipts = change(block.id, block.lines)
        except BadNote:
            continue
        if receipts:
            end = "\r" * lines[block.start].endswith("\r")
            lines[block.start : block.end] = [line + end for line in footnotes.laid_out(block.id, receipts)]
    return "\n".join(lines)
