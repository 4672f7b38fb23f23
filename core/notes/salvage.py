"""The sound part of a note that cannot be parsed. It is only ever read, and never written back."""

import re

from core.errors import BadNote
from core.notes import footnotes
from core.notes.note import FORMAT, Note
from core.notes.parse import parse_note
from core.vocabulary import ROLES

_MARKER = re.compile(r"([<|=>])\1{6}(?: |$)")
_SIDES = {"<": "ours", "|": "base", "=": "theirs", ">": ""}
_KEY_OR_VALUE = re.compile(r"---|[\w-]+:(?: |$)|\s+\S|- \S+$|- \w+: |$")


def salvage(path: str, text: str, now: str, belongs_to: str = "") -> Note | None:
    """A fact that the two sides of a conflict disagree on is not sound."""
    if re.search(rf"(?m)^format: (?!{FORMAT}\b)\d", text):
        return None
    lines = text.replace("\0", "").removeprefix("\ufeff").splitlines()
    try:
        ours, theirs = (_lenient(path, _side(lines, name), now, belongs_to) for name in ("ours", "theirs"))
    except Exception:  # The note is reported anyway, and whatever is in it must not stop the others.
        return None
    for fact in [*ours.facts.values(), *(fact for fact in theirs.facts.values() if fact.id not in ours.facts)]:
        versions = [note.facts[fact.id] for note in (ours, theirs) if fact.id in note.facts]
        one_sided = len(versions) == 1 and fact.id in ours.edited | theirs.edited
        if one_sided or len({(version.text, version.live) for version in versions}) > 1:
            if fact.id in ours.facts:
                ours.remove(fact.id)
        elif fact.id not in ours.facts:
            ours.put(fact)
    ours.orphans = {}
    return ours


def _side(lines: list[str], name: str) -> list[str]:
    kept, side = [], ""
    for line in lines:
        if (marker := _MARKER.match(line)) and (side or marker[1] in "<>"):
            side = _SIDES[marker[1]]
        elif side in ("", name):
            kept.append(line)
    return kept


def _lenient(path: str, lines: list[str], now: str, belongs_to: str) -> Note:
    lines = list(map(_mended, _with_whole_footnotes(lines)))
    try:
        return parse_note(path, "\n".join(lines), now, belongs_to)
    except BadNote:
        return parse_note(path, "\n".join(_with_bare_frontmatter(lines)), now, belongs_to)


def _with_whole_footnotes(lines: list[str]) -> list[str]:
    """Each footnote on one line."""
    joined: list[str] = []
    for line in lines:
        if joined and footnotes.DEFINITION.match(joined[-1]) and (line[:1].isspace() or _is_receipt(line)):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line)
    return joined


def _is_receipt(line: str) -> bool:
    return footnotes.is_ours(line) and not footnotes.DEFINITION.match(line)


def _mended(line: str) -> str:
    """A damaged footnote keeps its speaker, so that an agent's report does not become the user's word."""
    start = footnotes.DEFINITION.match(line)
    if not (start and footnotes.is_ours(rest := line[start.end() :])):
        return line
    try:
        footnotes.parse(start[1], [rest])
    except BadNote:
        role = next((role for role in ROLES if rest.startswith(role)), "document")
        about = "".join(f"{pair} " for pair in re.findall(r"\b(?:kind|hash|by|pinned)=\w+", rest))
        return f'{start[0]}{role}, undated, damaged:footnote: "" <!-- {about}-->'
    return line


def _with_bare_frontmatter(lines: list[str]) -> list[str]:
    """The body, under only those keys that say whose note it is."""
    first = next((index for index, line in enumerate(lines) if line.startswith(("---", "format:"))), 0)
    ends = (
        index
        for index in range(first + 1, len(lines))
        if lines[index].startswith(("# ", "## ")) or "[^" in lines[index]
    )
    end = next(ends, len(lines))
    keys = [line.strip() for line in lines[:end] if line.lstrip().startswith(("title:", "project:"))]
    return ["---", *keys, "---", *(line for line in lines[first:end] if not _KEY_OR_VALUE.match(line)), *lines[end:]]
