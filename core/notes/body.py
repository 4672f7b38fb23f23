"""Reads the lines of a note as a reader would: which are facts, what each says, and which the user has changed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from core.language.kinds import kind_of
from core.notes import footnotes
from core.notes.lead_ins import Above, LeadIns, indent_of, is_task, spelled_out
from core.notes.markdown import inert, standing_part, unescape
from core.notes.note import DISPUTED, Bullet, Note, Summary
from core.text import digest, one_line, text_hash
from core.types import Fact, Receipt
from core.vocabulary import EDIT_SESSION as EDIT_SESSION

REFERENCE = re.compile(rf" ?(?<!\\)\[\^({footnotes.ID})\]")

_BULLET = re.compile(r"[ \t]*[-*+][ \t\xa0]+(?=\S)")
_OTHER_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+(?=\S)")  # Numbered, or in a quotation.
_DISPUTED = re.compile(rf" ?(?:{re.escape(DISPUTED)}|_\(disputed\)_)(?=\s*(?:$|<!--|%%|~~))")
_SUMMARY = re.compile(r"(.*) <!-- summary=(\w+) -->\s*")
_NO_STATEMENT = re.compile(r"\[\[[^\]]*\]\]|\[[^\]]*\]\(\S*\)|<?https?://\S+|> .*|[-*_ ]+", re.DOTALL)

Footnotes = dict[str, tuple[Fact, str]]


class _Block(NamedTuple):
    """A line, or a list item with its wrapped lines."""

    lines: list[str]
    is_inert: bool = False
    lead: str | None = None  # What comes before an item's words.
    typed: str = ""
    after: str = ""  # A comment that follows the reference.
    id: str = ""
    text: str = ""  # What stands of its words.

    @property
    def is_statement(self) -> bool:
        """Whether it becomes a fact when the user types it."""
        markup = standing_part(self.typed).strip()
        return bool(
            _BULLET.match(self.lines[0]) and markup and not (is_task(markup) or _NO_STATEMENT.fullmatch(markup))
        )


def read_body(note: Note, lines: list[str], found: Footnotes, now: str) -> None:
    """Takes from `found` the footnotes whose bullets it meets."""
    blocks, lead_ins = list(_blocks(_with_whole_summary(lines), found)), LeadIns(note.title)
    filled = [block for block in blocks if block.lines[0].strip()]
    following = iter(filled[1:])
    for block in blocks:
        below = next(following, None) if block.lines[0].strip() else None
        if block.is_inert:
            note.body += block.lines
        elif block.lead is None:
            note.body.append(line := _summary(block.lines[0]) or block.lines[0])
            lead_ins.line(line if isinstance(line, str) else "")
        else:
            above = lead_ins.item(block.lead, block.text, _is_by_hand(block, found))
            is_fact = block.id in found or (block.is_statement and not (above.in_a_task or _introduces(block, below)))
            bullet = _bullet(note, block, above, found, now) if is_fact and block.text and not above.withdrawn else None
            note.body += [bullet] if bullet else block.lines


def as_edited(fact: Fact, text: str, now: str) -> Fact:
    """The fact in the user's own words, which count as said now."""
    earlier = tuple(receipt for receipt in fact.receipts if receipt.session != EDIT_SESSION)
    return replace(fact, text=text, by="edit", receipts=(*earlier, Receipt("user", now, EDIT_SESSION, text)))


def _with_whole_summary(lines: list[str]) -> list[str]:
    """Our summary on one line again, if a formatter wrapped it."""
    last = next((index for index, line in enumerate(lines) if "<!-- summary=" in line), 0)
    for first in range(last - 1, max(last - 8, -1), -1):
        if lines[first].strip() and _summary(whole := " ".join(lines[first : last + 1])):
            return [*lines[:first], whole, *lines[last + 1 :]]
    return lines


def _summary(line: str) -> Summary | None:
    found = _SUMMARY.fullmatch(line) if "<!-- summary=" in line else None
    return Summary(unescape(found[1])) if found and text_hash(unescape(found[1])) == found[2] else None


def _blocks(lines: list[str], found: Footnotes) -> Iterator[_Block]:
    skipped, index = inert(lines), 0
    theirs = {defined[1] for line in lines if (defined := footnotes.DEFINITION.match(line))}
    while index < len(lines):
        line, start = lines[index], index
        index += 1
        if skipped[start] or (lead := _lead_of(line, found)) is None:
            yield _Block([line], skipped[start])
            continue
        while lead and index < len(lines) and not skipped[index] and _continues(lines[index - 1], lines[index]):
            index += 1
        yield _item(lines[start:index], lead, theirs)


def _lead_of(line: str, found: Footnotes) -> str | None:
    if item := _BULLET.match(line) or _OTHER_ITEM.match(line):
        return item[0]
    if "[^" in line and any(fact_id in found for fact_id in REFERENCE.findall(line)[-1:]) and not _summary(line):
        return line[: len(line) - len(line.lstrip("> \t"))]  # The user made a paragraph of it.
    return None


def _continues(previous: str, line: str) -> bool:
    """A wrapped line of the item above. What follows a finished one is the user's own aside."""
    if line[:1] not in (" ", "\t") or _BULLET.match(line):
        return False
    finished = _DISPUTED.search(previous) or (standing_part(previous).rstrip().endswith("]") and "[^" in previous)
    finished = finished and not _DISPUTED.fullmatch(line.strip())
    return line.strip() not in ("", "-", "*", "+") and not finished  # A lone mark is a bullet still to be typed.


def _item(lines: list[str], lead: str, theirs: set[str]) -> _Block:
    typed, after, fact_id = "\n".join(lines)[len(lead) :], "", ""
    if references := [reference for reference in REFERENCE.finditer(typed) if reference[1] not in theirs]:
        last = references[-1]
        fact_id, typed, after = last[1], typed[: last.start()], _DISPUTED.sub("", typed[last.end() :]).rstrip()
    text = one_line(unescape(standing_part(one_line(typed + after))))
    if standing_part(after).strip():
        typed, after = typed + after, ""
    return _Block(lines, False, lead, typed.rstrip(), after, fact_id, text)


def _introduces(block: _Block, below: _Block | None) -> bool:
    """A fragment with statements nested in it says nothing without them."""
    if not (below and below.lead and block.lead) or block.text.endswith((".", "!", "。")):
        return False
    return indent_of(below.lead) >= indent_of(block.lead) + 2 and (below.is_statement or bool(below.id))


def _is_by_hand(block: _Block, found: Footnotes) -> bool:
    if block.id not in found:
        return True
    fact, hashed = found[block.id]
    return not _is_unchanged(block, hashed) or any(receipt.session == EDIT_SESSION for receipt in fact.receipts)


def _is_unchanged(block: _Block, hashed: str) -> bool:
    """Adding a comment is no new statement."""
    return hashed in (text_hash(block.text), text_hash(_words(block)))


def _words(block: _Block) -> str:
    return one_line(unescape(one_line(block.typed + block.after)))


def _bullet(note: Note, block: _Block, above: Above, found: Footnotes, now: str) -> Bullet | None:
    fact_id, text = block.id, spelled_out(above.words, block.text)
    if not fact_id or fact_id in note.facts:  # A copied line keeps the reference of the line that it was copied from.
        fact_id = digest(note.scope, text)
        if fact_id in note.facts:
            return None
    fact, hashed = found.pop(fact_id) if fact_id in found else (Fact(fact_id, "", kind_of(text), ()), "")
    if _is_unchanged(block, hashed):
        note.facts[fact_id] = replace(fact, text=text)
    else:
        note.facts[fact_id] = as_edited(fact, text, now)
        note.edited.add(fact_id)
    if not hashed:
        note.unsourced.add(fact_id)
    return Bullet(fact_id, block.lead or "", block.typed, text, _words(block), block.after)
