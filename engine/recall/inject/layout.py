"""An injection, as markdown or XML."""

from dataclasses import dataclass, field

from core import sentinels
from core.text import shorten
from engine.recall.budget import Section, fit

MAX_LINE = 600


@dataclass
class Injection:
    project: str | None
    title: str
    preamble: list[str]
    sections: list[Section]
    footer: str = ""
    problems: list[str] = field(default_factory=list)  # For the person too.

    @property
    def facts(self) -> list[str]:
        """The ids of those that are shown."""
        return [item.id for section in self.sections for item in section.shown if item.id]

    def fit(self, budget: int) -> None:
        for section in self.sections:
            section.shown = []
        fit(self.sections, budget - len(self.markdown().encode()), _safe)

    def markdown(self) -> str:
        lines = [f"# {_safe(self.title)}", *map(_safe, self.preamble)]
        for section in (section for section in self.sections if section.shown):
            lines += ["", f"## {section.heading}"]
            for number, (group, items) in enumerate(section.groups().items()):
                lines += [""] * bool(number) + [_safe(group)] * bool(group)
                lines += ["- " * section.bulleted + _safe(item.text) for item in items]
        return "\n".join([sentinels.BEGIN, *lines, "", _safe(self.footer), sentinels.END, ""])

    def xml(self) -> str:
        lines = [f'<memory title="{_attribute(self.title)}">']
        lines += [f"<about>{_xml(line)}</about>" for line in self.preamble]
        for section in (section for section in self.sections if section.shown):
            lines.append(f'<section title="{_attribute(section.heading)}">')
            for group, items in section.groups().items():
                lines += [f"<group>{_xml(group)}</group>"] * bool(group)
                lines += [f"<item>{_xml(item.text)}</item>" for item in items]
            lines.append("</section>")
        return "\n".join([sentinels.BEGIN, *lines, f"<more>{_xml(self.footer)}</more>", "</memory>", sentinels.END, ""])


def _safe(text: str) -> str:
    return sentinels.defuse(shorten(text, MAX_LINE))


def _xml(text: str) -> str:
    return _safe(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")  # `html` is slow to import.


def _attribute(text: str) -> str:
    return _xml(text).replace('"', "&quot;")
