"""Merges what a note holds besides its facts: headings, the order of bullets, and the user's own keys and prose."""

from collections import Counter
from dataclasses import dataclass, replace

from core.notes.note import Bullet, Line, Note, Summary
from engine.exchange.sync.three_way import clash, lines, members, pick

Heading = tuple[str, int]  # The line, and how many like it came before.

_TOP: Heading = ("", 0)


@dataclass(frozen=True)
class _Body:
    title: str
    summary: str
    sections: dict[Heading, list[Line]]


def merge_layout(base: Note, ours: Note, theirs: Note, bullets: dict[str, Bullet]) -> Note:
    """A note without facts. Of the bullets that either side had here, it keeps a place for those in `bullets`."""
    note = Note(
        ours.path,
        pick(base.title, ours.title, theirs.title),
        pick(base.project, ours.project, theirs.project),
        members(base.keywords, ours.keywords, theirs.keywords),
        user_keys=_user_keys(base.user_keys, ours.user_keys, theirs.user_keys),
        bom=pick(base.bom, ours.bom, theirs.bom),
        newline=pick(base.newline, ours.newline, theirs.newline),
    )
    if not clash(base.keywords, ours.keywords, theirs.keywords):
        note.keywords = list(pick(base.keywords, ours.keywords, theirs.keywords))
    shapes = [[Bullet(x.id) if isinstance(x, Bullet) else x for x in side.body] for side in (base, ours, theirs)]
    shape = pick(*shapes)
    if clash(*shapes) or any(isinstance(line, Bullet) and line.id not in bullets for line in shape):
        _rebuild(note, *map(_taken_apart, shapes), wanted=set(bullets))
    else:
        note.body = shape
    note.body = [bullets[line.id] if isinstance(line, Bullet) else line for line in note.body]
    return note


def emptied(note: Note) -> Note:
    """Stands in for a deleted note, so that what the other side added to it still has a title."""
    title: list[Line] = [line for line in note.body[:1] if isinstance(line, str) and line.startswith("# ")]
    return replace(note, keywords=[], facts={}, body=title, user_keys=[])


def _rebuild(note: Note, base: _Body, ours: _Body, theirs: _Body, *, wanted: set[str]) -> None:
    note.body = [title] if (title := pick(base.title, ours.title, theirs.title)) else []
    kept = lines(list(base.sections), list(ours.sections), list(theirs.sections))
    for heading in dict.fromkeys([_TOP, *kept, *theirs.sections, *ours.sections]):
        merged = lines(*(side.sections.get(heading, []) for side in (base, ours, theirs)))
        content = _without_blank_end(_each_once(merged, wanted))
        # A heading goes with its last bullet, but one that the user left empty stays.
        left_empty = heading in kept and any(side.sections.get(heading) == [] for side in (ours, theirs))
        if heading == _TOP:
            note.body += content
        elif content or left_empty:
            note.body += [*([""] if note.body else []), heading[0], *content]
    note.set_summary(pick(base.summary, ours.summary, theirs.summary))


def _taken_apart(body: list[Line]) -> _Body:
    title = summary = ""
    seen: Counter[str] = Counter()
    current: list[Line] = []
    sections = {_TOP: current}
    fenced = False
    for line in body:
        fenced ^= isinstance(line, str) and line.lstrip().startswith(("```", "~~~"))
        if isinstance(line, Summary) and not seen and not summary and not any(current):
            summary = line.text
            current.clear()
        elif isinstance(line, str) and line.startswith("# ") and not (title or seen or any(current)):
            title = line
        elif isinstance(line, str) and line.startswith("## ") and not fenced:
            current = sections[line, seen[line]] = []
            seen[line] += 1
        else:
            current.append(line)
    return _Body(title, summary, {heading: _without_blank_end(found) for heading, found in sections.items()})


def _each_once(content: list[Line], wanted: set[str]) -> list[Line]:
    """Takes the bullets that it places out of `wanted`."""
    kept: list[Line] = []
    for line in content:
        if not isinstance(line, Bullet):
            kept.append(line)
        elif line.id in wanted:
            wanted.remove(line.id)
            kept.append(line)
    return kept


def _without_blank_end(content: list[Line]) -> list[Line]:
    while content and content[-1] == "":
        content.pop()
    return content


def _user_keys(*sides: list[str]) -> list[str]:
    """YAML allows a key once. Two lists are joined, and of two other values one is kept as a comment."""
    if not clash(*sides):
        return list(pick(*sides))
    keyed = [_by_key(side) for side in sides]
    merged = []
    for key in {**keyed[2], **keyed[1]}:
        base, ours, theirs = (side.get(key, []) for side in keyed)
        if not clash(base, ours, theirs):
            merged += pick(base, ours, theirs)
        elif not (ours and theirs):
            merged += ours or theirs
        elif ours[0] == theirs[0] and len({line.find("- ") for line in ours[1:] + theirs[1:]} | {-1}) == 2:
            merged += lines(base, ours, theirs)
        else:
            merged += [*theirs, *(f"# {line}" for line in ours)]
    return merged


def _by_key(user_keys: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    key = ""
    for line in user_keys:
        if line[:1] not in ("", " ", "\t", "-"):
            key = line if line.startswith("#") else line.partition(":")[0]
        found.setdefault(key, []).append(line)
    return found
