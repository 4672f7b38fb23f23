"""One note in memory: its facts, and every other line just as the user typed it."""

from copy import copy
from dataclasses import dataclass, field, fields, replace

from core.notes import footnotes, frontmatter
from core.notes.lead_ins import binds, indent_of, leads_in
from core.notes.markdown import escape, inert, standing_part, unescape
from core.text import digest, one_line, text_hash
from core.types import Fact

FORMAT = 1
UNFILED = "_unfiled"
DISPUTED = "*(disputed)*"


@dataclass(frozen=True, slots=True)
class Bullet:
    id: str
    lead: str = "- "
    typed: str = ""  # The markup as it was found, which is kept for as long as the fact still reads `text`.
    text: str = ""  # What it says, with any lead-in and without what is struck through.
    words: str = ""  # Its own words, all of them.
    after: str = ""  # A comment that follows the reference.


@dataclass(frozen=True, slots=True)
class Summary:
    """The generated paragraph. Once the user edits it, it is an ordinary line and is never replaced."""

    text: str


Line = str | Bullet | Summary


@dataclass(slots=True)
class Note:
    path: str  # Relative to knowledge/, with forward slashes.
    title: str
    project: str | None = None
    keywords: list[str] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    body: list[Line] = field(default_factory=list)
    user_keys: list[str] = field(default_factory=list)
    bom: bool = False
    newline: str = "\n"
    belongs_to: str = ""  # Its scope, if it lies outside that scope's folder.
    revision: str = ""  # As it was read. It tells one version of the note from another, whatever was typed since.
    doubles: dict[str, Fact] = field(default_factory=dict)  # Copies of facts that are at home in another note.
    # Signs of hand edits, from parsing: bullets that changed or are new, and footnotes whose bullet is gone.
    edited: set[str] = field(default_factory=set)
    unsourced: set[str] = field(default_factory=set)  # Of the edited, those that have no footnote here.
    orphans: dict[str, tuple[Fact, str]] = field(default_factory=dict)

    @classmethod
    def new(cls, path: str, title: str, project: str | None) -> "Note":
        return cls(path, title, project, body=[f"# {escape(title)}"])

    def copy(self) -> "Note":
        """One that can be changed on its own. What the lists and tables hold is immutable."""
        return Note(*(copy(getattr(self, part.name)) for part in fields(self)))

    @property
    def scope(self) -> str:
        return self.belongs_to or scope_of_path(self.path)

    @property
    def topic(self) -> str:
        name = self.path.rpartition("/")[2] if self.belongs_to else self.path[len(self.scope) + 1 :]
        return name.removesuffix(".md")

    @property
    def live(self) -> list[Fact]:
        return [self.facts[line.id] for line in self.body if isinstance(line, Bullet) and line.id in self.facts]

    @property
    def summary(self) -> str:
        line = self._first_paragraph()
        return line.text if isinstance(line, Summary) else one_line(standing_part(line or "").partition("<!--")[0])

    @property
    def is_empty(self) -> bool:
        """Whether deleting the file would lose nothing."""
        typed = (line for line in self.body if isinstance(line, str) and line.strip() and not line.startswith("# "))
        return not (self.facts or self.doubles or any(self.user_keys) or any(typed))

    def sections(self) -> dict[str, list[Fact]]:
        """The live facts under each heading; "" comes before the first."""
        found: dict[str, list[Fact]] = {}
        heading = ""
        for line in self.body:
            if isinstance(line, Bullet) and line.id in self.facts:
                found.setdefault(heading, []).append(self.facts[line.id])
            elif isinstance(line, str) and line.startswith("## "):
                heading = line[3:].strip()
        return found

    def section_of(self, fact_id: str) -> str:
        return next((name for name, facts in self.sections().items() if any(f.id == fact_id for f in facts)), "")

    def words_of(self, fact: Fact) -> str:
        """What its bullet itself holds."""
        bullets = (line for line in self.body if isinstance(line, Bullet) and line.id == fact.id)
        return next((line.words for line in bullets if line.text == fact.text), fact.text)

    def only_leads_in(self, fact: Fact) -> bool:
        """As "Never do these:" does, whose words are in the facts nested in it."""
        return fact.text.endswith(":") and any(other.text.startswith(f"{fact.text} ") for other in self.live)

    def put(self, fact: Fact, section: str = "") -> None:
        """Add or replace a fact. A live one has a bullet, and a superseded one has none."""
        before = self.doubles.pop(fact.id, None) or self.facts.get(fact.id)
        had_bullet = before and before.live
        self.facts[fact.id] = fact
        if fact.live and not had_bullet:
            self._insert(Bullet(fact.id), one_line(section))
        elif had_bullet and not fact.live:
            self._drop_bullet(fact.id)

    def remove(self, fact_id: str) -> None:
        if (self.doubles.pop(fact_id, None) or self.facts.pop(fact_id)).live:
            self._drop_bullet(fact_id)

    def rename(self, old_id: str, new_id: str) -> None:
        """The bullet keeps its place and its markup."""
        self.facts[new_id] = replace(self.facts.pop(old_id), id=new_id)
        self.body = renamed(self.body, old_id, new_id)

    def set_summary(self, text: str) -> None:
        line = self._first_paragraph()
        if isinstance(line, Summary):
            index = self.body.index(line)
            start = index - 1 if not text and index and self.body[index - 1] == "" else index
            self.body[start : index + 1] = [Summary(text)] if text else []
        elif line is None and text:
            title = next((i for i, typed in enumerate(self.body) if typed != ""), None)
            if title is not None and str(self.body[title]).startswith("# "):
                self.body[title + 1 : title + 1] = ["", Summary(text)]

    def arrange_as(self, layout: list[Line]) -> None:
        """Take the lines of an earlier body, less the bullets that have gone and with those that have come."""
        headings = {fact.id: heading for heading, facts in self.sections().items() for fact in facts}
        summary = self._first_paragraph()
        had = {line.id for line in layout if isinstance(line, Bullet)} - self.doubles.keys()
        self.body = list(layout)
        for fact_id, heading in headings.items():
            if fact_id not in had:
                self._insert(Bullet(fact_id), unescape(heading))
        for fact_id in sorted(had - headings.keys()):
            self._drop_bullet(fact_id)
        if isinstance(summary, Summary):
            self.set_summary(summary.text)

    def render(self, revision: str = "") -> str:
        """With `revision`, the text counts as a hand edit of that version."""
        if self.doubles:
            return replace(self, facts=self.facts | self.doubles, doubles={}).render(revision)
        words = self._words()
        revision = revision or self._revision(words)
        head = [*self._frontmatter(), f"{frontmatter.REVISION}: {frontmatter.written(revision)}", *self.user_keys]
        lines = ["---", *head, "---", *map(self._line, self.body)]
        notes = [line for name in words for line in footnotes.render(self.facts[name], words[name])]
        text = "\n".join([*lines, *([""] if notes else []), *notes, ""])
        return "\ufeff" * self.bom + text.replace("\n", self.newline)

    @property
    def is_as_revised(self) -> bool:
        """Whether its revision is that of the facts which it holds."""
        return self.revision == self._revision(self._words())

    def _words(self) -> dict[str, str]:
        typed = {
            x.id: x.words
            for x in self.body
            if isinstance(x, Bullet) and x.id in self.facts and x.text == self.facts[x.id].text
        }
        return {fact.id: typed.get(fact.id, fact.text) for fact in self._in_order()}

    def _revision(self, words: dict[str, str]) -> str:
        return digest(*((name, words[name], self.facts[name].superseded_by) for name in sorted(words)))

    def _in_order(self) -> list[Fact]:
        past = (fact for fact in self.facts.values() if not fact.live)
        return self.live + sorted(past, key=lambda fact: (fact.superseded_on, fact.id))

    def _frontmatter(self) -> list[str]:
        receipts = [receipt for fact in self.facts.values() for receipt in fact.receipts]
        lines = [f"format: {FORMAT}", f"title: {frontmatter.written(self.title)}"]
        if self.project:
            lines.append(f"project: {frontmatter.written(self.project)}")
        if updated := max((receipt.at[:10] for receipt in receipts if receipt.at), default=None):
            lines.append(f"updated: {updated}")
        if self.keywords:
            lines.append(f"keywords: {frontmatter.flow(self.keywords)}")
        sources = sorted({receipt.session for receipt in receipts})
        lines.append(f"sources: {frontmatter.flow(sources)}")
        past = [fact for fact in self._in_order() if not fact.live]
        lines.append("conflicts:" if past else "conflicts: []")
        for fact in past:
            lines += [
                f"  - date: {fact.superseded_on or 'null'}",
                f"    id: {frontmatter.written(fact.id)}",
                f"    was: {frontmatter.quoted(fact.text)}",
                f"    now: {frontmatter.written(fact.superseded_by)}",
            ]
        return lines

    def _line(self, line: Line) -> str:
        if isinstance(line, str):
            return line
        if isinstance(line, Summary):
            return f"{escape(line.text)} <!-- summary={text_hash(line.text)} -->"
        fact = self.facts[line.id]
        markup, after = (line.typed, line.after) if line.text == fact.text else (escape(fact.text), "")
        return f"{line.lead}{markup} [^{fact.id}]" + (f" {DISPUTED}" if fact.disputes else "") + after

    def _first_paragraph(self) -> str | Summary | None:
        for line, is_inert in zip(self.body, self._inert(), strict=True):
            if is_inert:
                continue
            if isinstance(line, Bullet) or (isinstance(line, str) and line.startswith("##")):
                break
            if isinstance(line, Summary) or (line.strip() and not line.startswith("# ")):
                return line
        return None

    def _inert(self) -> list[bool]:
        return inert([line if isinstance(line, str) else "" for line in self.body])

    def _insert(self, bullet: Bullet, section: str) -> None:
        """Never under a heading or a lead-in that would change what it says."""
        section = "" if section and binds(section) else section
        pairs = enumerate(zip(self.body, self._inert(), strict=True))
        typed = {i: line for i, (line, is_inert) in pairs if isinstance(line, str) and line and not is_inert}
        headings = [i for i, line in typed.items() if line.startswith("## ")]
        names = {section.lower(), escape(section).lower()}
        start = next((i for i in headings if typed[i][3:].strip().lower() in names), None) if section else -1
        if start is None:
            self.body += ["", f"## {escape(section)}", bullet]
            return
        end = next((index for index in headings if index > start), len(self.body))
        if lead_in := [i for i, line in typed.items() if max(start, 0) < i < end and leads_in(line)]:
            end = lead_in[0]
            while end - 1 in typed and not typed[end - 1].startswith("#"):
                end -= 1
        last = next((index for index in range(end - 1, start, -1) if self.body[index] != ""), start)
        follows = last >= 0 and (last == start or isinstance(self.body[last], Bullet))
        self.body[last + 1 : last + 1] = [*[""] * (not follows), bullet, *[""] * bool(lead_in and last + 1 == end)]

    def _release_nested(self, index: int, parent: Bullet) -> None:
        """The bullets nested in one that goes would fall under the one before it. They keep its words instead."""
        for position, line in enumerate(self.body[index:], index):
            if (
                line != ""
                and indent_of(line.lead if isinstance(line, Bullet) else str(line)) < indent_of(parent.lead) + 2
            ):
                return
            if isinstance(line, Bullet):
                self.body[position] = Bullet(line.id, parent.lead or "- ")

    def _drop_bullet(self, fact_id: str) -> None:
        """Takes with it a heading, or a blank line, that was there only for this bullet."""
        body = self.body
        index, bullet = next((i, x) for i, x in enumerate(body) if isinstance(x, Bullet) and x.id == fact_id)
        del body[index]
        self._release_nested(index, bullet)
        following = next((line for line in body[index:] if line != ""), "## ")
        if isinstance(following, str) and following.startswith("## "):
            above = next((i for i in range(index - 1, -1, -1) if body[i] != ""), None)
            if above is not None and isinstance(heading := body[above], str) and heading.startswith("## "):
                del body[above:index]
                index = above
            if index and body[index - 1] == "":
                del body[index - 1]


def renamed(body: list[Line], old_id: str, new_id: str) -> list[Line]:
    return [replace(line, id=new_id) if isinstance(line, Bullet) and line.id == old_id else line for line in body]


def scope_of_path(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] == "projects" else parts[0]
