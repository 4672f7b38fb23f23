"""Fits ranked lines into a byte budget, section by section."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Item:
    text: str
    group: str = ""  # A line that its neighbours share.
    id: str = ""  # Of the fact, if it is one.
    score: float = 0


@dataclass
class Section:
    name: str
    heading: str
    share: float  # Of the budget, held for this section until it has no more to say.
    items: list[Item]  # Best first.
    bulleted: bool = True
    shown: list[Item] = field(default_factory=list)

    def groups(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for item in self.shown:
            found.setdefault(item.group, []).append(item)
        return found


def fit(sections: list[Section], room: int, written: Callable[[str], str] = str) -> None:
    """Each section first gets its share. What is left goes to the first, and then round the rest.

    `written` gives a line as it will be printed.
    """
    left = room
    for section in sections:
        left -= _fill(section, min(left, int(room * section.share)), written)
    left -= _fill(sections[0], left, written)
    for parts in (3, 2, 1):
        for section in sections:
            left -= _fill(section, left // parts, written)


def _fill(section: Section, room: int, written: Callable[[str], str]) -> int:
    """Add whole lines, best first, and return the bytes that they took."""

    def size(text: str) -> int:
        return len(written(text).encode()) + 1

    used, groups, misses = 0, {"", *(item.group for item in section.shown)}, 0
    taken = set(map(id, section.shown))
    for item in section.items:
        if id(item) in taken:
            continue
        cost = size(item.text) + 2 * section.bulleted + (0 if item.group in groups else size(item.group) + 1)
        cost += 0 if section.shown else size(section.heading) + 4
        if used + cost <= room:
            used += cost
            groups.add(item.group)
            section.shown.append(item)
        elif (misses := misses + 1) > 3:
            break
    return used
