"""Three-way merges of values, sets and lines. None of them can fail, and none writes a conflict marker."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)


def pick(base: T, ours: T, theirs: T) -> T:
    """The side that changed. If both did, the remote's, which other machines may already have."""
    return ours if theirs == base else theirs


def clash(base: T, ours: T, theirs: T) -> bool:
    return ours != base and theirs != base and ours != theirs


def members(base: Iterable[H], ours: Iterable[H], theirs: Iterable[H]) -> list[H]:
    """What both kept, and what either added."""
    old, mine, other = set(base), dict.fromkeys(ours), dict.fromkeys(theirs)
    return [item for item in {**other, **mine} if item not in old or (item in mine and item in other)]


def mapping(base: Mapping[H, T], ours: Mapping[H, T], theirs: Mapping[H, T]) -> dict[H, T]:
    picked = ((key, pick(base.get(key), ours.get(key), theirs.get(key))) for key in members(base, ours, theirs))
    return {key: value for key, value in picked if value is not None}


def lines(base: Sequence[H], ours: Sequence[H], theirs: Sequence[H]) -> list[H]:
    """A line goes if either side removed it. Where both wrote in one place, both sides' lines stay."""
    if not clash(base, ours, theirs):
        return list(pick(base, ours, theirs))
    (we_kept, we_added), (they_kept, they_added) = _changes(base, ours), _changes(base, theirs)
    merged: list[H] = []
    for index in range(len(base) + 1):
        merged += _both(we_added.get(index, []), they_added.get(index, []))
        if index in we_kept and index in they_kept:
            merged.append(base[index])
    return merged


def _changes(base: Sequence[H], changed: Sequence[H]) -> tuple[set[int], dict[int, list[H]]]:
    """The positions that stay, and what is put before each position."""
    kept: set[int] = set()
    added = {}
    for tag, start, end, first, last in SequenceMatcher(None, base, changed, autojunk=False).get_opcodes():
        if tag == "equal":
            kept.update(range(start, end))
        else:
            added[start] = list(changed[first:last])
    return kept, added


def _both(ours: list[H], theirs: list[H]) -> list[H]:
    """Lines that the two have in common appear once."""
    merged: list[H] = []
    matcher = SequenceMatcher(lambda line: line == "", theirs, ours, autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        other, mine = theirs[start:end], [] if tag == "equal" else ours[first:last]
        if not (mine and other) or (_is_indented(mine[0]) and not _is_indented(other[0])):
            merged += mine + other  # An indented line belongs to the one above it.
        else:
            prose = isinstance(other[-1], str) and isinstance(mine[0], str) and "" not in (other[-1], mine[0])
            gap = [line for line in ours if prose and line == ""][:1]  # Or two paragraphs would run together.
            merged += other + gap + mine
    return merged


def _is_indented(line: object) -> bool:
    return isinstance(line, str) and line[:1].isspace()
