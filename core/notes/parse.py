"""Reads a note, and tells the user's edits from what code wrote."""

import re
from dataclasses import replace

from core.errors import BadNote
from core.language.kinds import kind_of
from core.notes import footnotes, frontmatter
from core.notes.markdown import unescape
from core.notes.note import DISPUTED, FORMAT, Bullet, Note, Summary
from core.text import digest, one_line, text_hash
from core.types import Fact, Receipt

EDIT_SESSION = "edit:by-hand"

_BULLET = re.compile(r"[ \t]*[-*+][ \t\xa0]+(?=\S)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_REFERENCE = re.compile(rf" ?(?<!\\)\[\^({footnotes.ID})\]")
_DISPUTED = re.compile(rf" ?(?:{re.escape(DISPUTED)}|_\(disputed\)_)\s*$")
_SUMMARY = re.compile(r"(.*) <!-- summary=(\w+) -->\s*")
_NO_STATEMENT = re.compile(r"\[\[[^\]]*\]\]|\[[^\]]*\]\(\S*\)|<?https?://\S+|\[[ xX]\] .*|[-*_ ]+", re.DOTALL)
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)

Footnotes = dict[str, tuple[Fact, str]]


def parse_note(path: str, text: str, now: str) -> Note:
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
    )
    body, found = _take_footnotes(body)
    _read_body(note, _with_whole_summary(body), found, now)
    for entry in frontmatter.mappings(keys.get("conflicts", [])):
        if entry.get("id") in found and entry.get("was"):
            fact, _ = found.pop(entry["id"])
            date = entry.get("date", "")[:10].replace("null", "")
            now_id = entry.get("now") or "unknown"
            note.facts[fact.id] = replace(fact, text=one_line(entry["was"]), superseded_by=now_id, superseded_on=date)
    note.orphans = found
    return note


def as_edited(fact: Fact, text: str, now: str) -> Fact:
    """The fact in the user's own words, which count as said now."""
    earlier = tuple(receipt for receipt in fact.receipts if receipt.session != EDIT_SESSION)
    return replace(fact, text=text, by="edit", receipts=(*earlier, Receipt("user", now, EDIT_SESSION, text)))


def _fenced(lines: list[str]) -> list[bool]:
    """Which lines are in a code block. One that is never closed is not a block, or it would hide facts."""
    inside = [False] * len(lines)
    opening, mark = None, ""
    for index, line in enumerate(lines):
        if "```" not in line and "~~~" not in line:
            continue
        if opening is None and (fence := _FENCE.match(line)):
            opening, mark = index, fence[1]
        elif opening is not None and line.strip().startswith(mark) and not line.strip().strip(mark[0]):
            inside[opening : index + 1] = [True] * (index + 1 - opening)
            opening = None
    return inside


def _take_footnotes(lines: list[str]) -> tuple[list[str], Footnotes]:
    rest: list[str] = []
    blocks: dict[str, list[str]] = {}
    block: list[str] | None = None
    for line, fenced, below in zip(lines, _fenced(lines), [*lines[1:], ""], strict=False):
        start = None if fenced else footnotes.DEFINITION.match(line)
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


def _with_whole_summary(lines: list[str]) -> list[str]:
    """Our summary on one line again, if a formatter wrapped it."""
    last = next((index for index, line in enumerate(lines) if "<!-- summary=" in line), 0)
    for first in range(last - 1, max(last - 8, -1), -1):
        whole = _SUMMARY.fullmatch(" ".join(lines[first : last + 1]))
        if whole and lines[first].strip() and text_hash(unescape(whole[1])) == whole[2]:
            return [*lines[:first], whole[0], *lines[last + 1 :]]
    return lines


def _read_body(note: Note, lines: list[str], found: Footnotes, now: str) -> None:
    fenced = _fenced(lines)
    theirs = {defined[1] for line in lines if (defined := footnotes.DEFINITION.match(line))}
    index = 0
    while index < len(lines):
        line, start = lines[index], index
        lead = None if fenced[index] else _BULLET.match(line)
        index += 1
        if not lead:
            note.body.append(_plain_line(line, found, note, now))
            continue
        while index < len(lines) and not fenced[index] and _continues(lines[index - 1], lines[index]):
            index += 1
        markup = "\n".join(lines[start:index])[lead.end() :]
        bullet = _bullet(note, lead[0], markup, found, theirs, now)
        note.body += [bullet] if bullet else lines[start:index]


def _plain_line(line: str, found: Footnotes, note: Note, now: str) -> str | Summary | Bullet:
    summary = _SUMMARY.fullmatch(line) if "<!-- summary=" in line else None
    if summary and text_hash(unescape(summary[1])) == summary[2]:
        return Summary(unescape(summary[1]))
    if "[^" in line and any(fact_id in found for fact_id in _REFERENCE.findall(line)[-1:]):
        lead = re.match(r"\s*(?:\d+[.)] +)?", line)  # The user made it a numbered item, or a paragraph.
        prefix = lead[0] if lead else ""
        return _bullet(note, prefix, line[len(prefix) :], found, set(), now) or line
    return line


def _continues(previous: str, line: str) -> bool:
    """A wrapped line of the bullet above. What follows a finished bullet is the user's own aside."""
    finished = _DISPUTED.search(previous) or (previous.rstrip().endswith("]") and "[^" in previous)
    finished = finished and not _DISPUTED.fullmatch(line.strip())
    worded = line.strip() not in ("", "-", "*", "+")  # A lone mark is a bullet that is still to be typed.
    return line[:1] in (" ", "\t") and worded and not finished and not _BULLET.match(line)


def _bullet(note: Note, lead: str, markup: str, found: Footnotes, theirs: set[str], now: str) -> Bullet | None:
    references = [reference for reference in _REFERENCE.finditer(markup) if reference[1] not in theirs]
    fact_id = ""
    if references:
        last = references[-1]
        fact_id, markup = last[1], markup[: last.start()] + _DISPUTED.sub("", markup[last.end() :]).rstrip()
    markup = markup.rstrip()
    text = one_line(unescape(one_line(markup)))
    if not text or (fact_id not in found and _NO_STATEMENT.fullmatch(markup)):
        return None
    if not fact_id or fact_id in note.facts:  # A copied line keeps the reference of the line that it was copied from.
        fact_id = digest(note.scope, text)
        if fact_id in note.facts:
            return None
    if fact_id in found:
        fact, hashed = found.pop(fact_id)
    else:
        fact, hashed = Fact(fact_id, "", kind_of(text), ()), ""
    if hashed == text_hash(text):
        note.facts[fact_id] = replace(fact, text=text)
    else:
        note.facts[fact_id] = as_edited(fact, text, now)
        note.edited.add(fact_id)
    return Bullet(fact_id, lead, markup, text)
