"""Reads a note, and tells the user's edits from what code wrote."""

import re
from dataclasses import replace

from core.errors import BadNote
from core.notes import footnotes, frontmatter
from core.notes.body import EDIT_SESSION as EDIT_SESSION
from core.notes.body import Footnotes, read_body
from core.notes.markdown import fenced, unescape
from core.notes.note import FORMAT, Note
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
    rest: list[str] = []
    blocks: dict[str, list[str]] = {}
    block: list[str] | None = None
    for line, is_code, below in zip(lines, fenced(lines), [*lines[1:], ""], strict=False):
        start = None if is_code else footnotes.DEFINITION.match(line)
        if start and footnotes.is_ours(line[start.end() :] or below):
            block = blocks[start[1]] = [line[start.end() :]]
        elif block and line.strip() and (not block[-1].rstrip().endswith("-->") or footnotes.is_ours(line)):
            block.append(line)
        elif line.strip() or not block or (rest and rest[-1].strip()):
            block = None if line.strip() else block
            rest.append(line)
    while rest and not rest[-1].strip():
        rest.pop()
    return rest, {fact_id: footnotes.parse(fact_id, block) for fact_id, block in blocks.items()}
