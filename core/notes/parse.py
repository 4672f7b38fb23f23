"""Reads a note, and tells the user's edits from what code wrote."""

import re
from dataclasses import replace

from core.errors import BadNote
from core.notes import footnotes, frontmatter
from core.notes.body import EDIT_SESSION as EDIT_SESSION
from core.notes.body import Footnotes, read_body
from core.notes.markdown import fenced, unescape
from core.notes.note import FORMAT, Note
from core.notes.renumbered import RENUMBERED
from core.text import one_line

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def parse_note(path: str, text: str, now: str, belongs_to: str = "") -> Note:
    """`now` dates any hand edit that this is the first sight of."""
    if "\x00" in text:
        raise BadNote("it is not text")
    if _CONFLICT_MARKER.search(text):
        raise BadNote("it holds merge conflict markers. Keep the lines that you want and delete the markers")
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    keys, user_keys, body = frontmatter.split(lines)
    version = frontmatter.scalar(keys.get("format", []))
    if version.isdecimal() and version != str(FORMAT):
        raise BadNote(f"it has note format {version}, and this version reads {FORMAT}. Update memory-agent")
    heading = next((unescape(line[2:].strip()) for line in body if line.startswith("# ")), "")
    note = Note(
        path,
        one_line(frontmatter.scalar(keys.get("title", [])) or heading or path.rsplit("/", 1)[-1].removesuffix(".md")),
        frontmatter.scalar(keys.get("project", [])) or None,
        frontmatter.strings(keys.get("keywords", [])),
        user_keys=user_keys,
        bom=text.startswith("\ufeff"),
        newline="\r\n" if "\r\n" in text else "\n",
        belongs_to=belongs_to,
        revision=frontmatter.scalar(keys.get(frontmatter.REVISION, [])),
    )
    body, found = _take_footnotes(body)
    if RENUMBERED.search("\n".join(line for line, is_code in zip(body, fenced(body), strict=True) if not is_code)):
        raise BadNote("a tool has renumbered its footnotes. Undo that, or delete them to keep the bullets as your own")
    read_body(note, body, found, now)
    for entry in frontmatter.mappings(keys.get("conflicts", [])):
        if entry.get("id") in found and entry.get("was"):
            fact, _ = found.pop(entry["id"])
            date = entry.get("date", "")[:10].replace("null", "")
            now_id = entry.get("now") or "unknown"
            note.facts[fact.id] = replace(fact, text=one_line(entry["was"]), superseded_by=now_id, superseded_on=date)
    note.orphans = found
    return note


def _take_footnotes(lines: list[str]) -> tuple[list[str], Footnotes]:
    blocks, position = footnotes.blocks(lines), 0
    rest: list[str] = []
    for start, end in [*((block.start, block.end) for block in blocks), (len(lines), 0)]:
        words = next((index for index in range(position, start) if lines[index].strip()), start) if position else 0
        if words > position and rest and rest[-1].strip():  # One blank line stands for those around footnotes.
            rest.append(lines[position])
        rest += lines[words:start]
        position = end
    while rest and not rest[-1].strip():
        rest.pop()
    return rest, {block.id: footnotes.parse(block.id, block.lines) for block in blocks}
