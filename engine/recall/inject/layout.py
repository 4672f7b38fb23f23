"""Fits ranked lines into a byte budget, and writes them out."""

from dataclasses import dataclass, field
from html import escape

from core import sentinels
from core.text import shorten

MAX_LINE = 500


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


@dataclass
class Injection:
    project: str | None
    title: str
    preamble: list[str]
    sections: list[Section]
    footer: str = ""

    def fit(self, budget: int) -> None:
        """Each section first gets its share. What is left goes to the instructions, and then round the rest."""
        for section in self.sections:
            section.shown = []
        left = whole = budget - len(self.markdown().encode())
        for section in self.sections:
            left -= _fill(section, min(left, int(whole * section.share)))
        left -= _fill(self.sections[0], left)
        for parts in (3, 2, 1):
            for section in self.sections:
                left -= _fill(section, left // parts)

    def markdown(self) -> str:
        lines = [f"# {_safe(self.title)}", *map(_safe, self.preamble)]
        for section in (section for section in self.sections if section.shown):
            lines += ["", f"## {section.heading}"]
            for number, (group, items) in enumerate(section.groups().items()):
                lines += [""] * bool(number) + [_safe(group)] * bool(group)
                lines += ["- " * section.bulleted + _safe(item.text) for item in items]
        return "\n".join([sentinels.BEGIN, *lines, "", _safe(self.footer), sentinels.END, ""])

    def xml(self) -> str:
        lines = [f'<memory title="{escape(_safe(self.title))}">']
        lines += [f"<about>{_xml(line)}</about>" for line in self.preamble]
        for section in (section for section in self.sections if section.shown):
            lines.append(f'<section title="{escape(section.heading)}">')
            for group, items in section.groups().items():
                lines += [f"<group>{_xml(group)}</group>"] * bool(group)
                lines += [f"<item>{_xml(item.text)}</item>" for item in items]
            lines.append("</section>")
        return "\n".join([sentinels.BEGIN, *lines, f"<more>{_xml(self.footer)}</more>", "</memory>", sentinels.END, ""])


def _fill(section: Section, room: int) -> int:
    """Add whole lines, best first, and return the bytes that they took."""
    used, groups, misses = 0, {item.group for item in section.shown}, 0
    taken = set(map(id, section.shown))
    for item in section.items:
        if id(item) in taken:
            continue
        cost = _size(item.text) + 2 + (0 if item.group in groups else _size(item.group) + 1)
        cost += 0 if section.shown else _size(section.heading) + 4
        if used + cost <= room:
            used += cost
            groups.add(item.group)
            section.shown.append(item)
        elif (misses := misses + 1) > 3:
            break
    return used


def _size(text: str) -> int:
    return len(_safe(text).encode()) + 1


def _safe(text: str) -> str:
    return sentinels.defuse(shorten(text, MAX_LINE))


def _xml(text: str) -> str:
    return escape(_safe(text), quote=False)
