"""Decides which file each fact lives in: the gate for new notes, splitting, and notes' descriptions."""

from dataclasses import replace
from itertools import count

from core.language.claims import same_claim
from core.language.nearest import Nested
from core.language.words import invented, literals, terms
from core.notes import marks
from core.notes.knowledge import Knowledge, title_of
from core.notes.lineage import join_twin
from core.notes.markdown import escape, unescape
from core.notes.note import UNFILED, Line, Note
from core.notes.packages import package_of
from core.projects import USER
from core.runs import Operation
from core.standing import last_said, user_statements
from core.text import slug
from core.types import Fact
from core.vocabulary import INSTRUCTIONS

MAX_FACTS = 40  # About two screens of bullets.
MAX_KEYWORDS = 14


class Filing:
    """Facts go straight into their topic's note. A new note that has not earned its place is undone at the end."""

    def __init__(self, knowledge: Knowledge, threshold: int) -> None:
        self._knowledge, self._threshold = knowledge, threshold
        self._created: set[str] = set()
        self._placed: list[str] = []
        self._layouts: dict[str, list[Line]] = {}
        # The user's own notes have any names, and models are asked for slugs.
        self._topics = {(n.scope, slug(n.topic)): n.topic for n in knowledge.notes.values() if n.topic != UNFILED}

    def keep_layout(self, note: Note) -> None:
        """Facts that leave this note and come back in the same run return to their lines."""
        if note.path not in self._layouts:
            self._layouts[note.path] = list(note.body)

    def place(self, fact: Fact, where: Operation) -> None:
        # The heading tells whoever reads the note which package is meant.
        where = replace(where, section=package_of(fact, where.scope) or where.section)
        topic = self._topic(where)
        if f"{where.scope}/{topic}.md" in self._knowledge.unreadable:
            self._unfile(fact, where.scope, where.project, topic, where.section)
        else:
            self._file(fact, self._open(where.scope, topic, where.project), where.section)
        self._placed.append(fact.id)

    def finish(self, descriptions: list[Operation]) -> None:
        self._generalise()
        for path in sorted(self._created):
            self._gate(self._knowledge.notes[path])
        for operation in descriptions:
            if (note := self._knowledge.notes.get(f"{operation.scope}/{self._topic(operation)}.md")) and note.facts:
                self._describe(note, operation)
        for path in sorted({self._knowledge.note_of(i).path for i in self._placed if self._knowledge.fact(i)}):
            self._split(self._knowledge.notes[path])
        for path, layout in self._layouts.items():
            self._knowledge.notes[path].arrange_as(layout)
        for path in self._knowledge.touched:
            _drop_outdated_words(self._knowledge.notes[path])

    def _topic(self, where: Operation) -> str:
        return self._topics.get((where.scope, slug(where.topic)), slug(where.topic))

    def _is_free(self, path: str) -> bool:
        notes = self._knowledge.notes
        return path not in self._knowledge.unreadable and (path not in notes or notes[path].is_empty)

    def _open(self, scope: str, topic: str, project: str | None) -> Note:
        known = self._knowledge.notes.get(f"{scope}/{topic}.md")
        if not known or (known.is_empty and known.path not in self._knowledge.as_read):
            self._created.add(f"{scope}/{topic}.md")
        return self._knowledge.open_note(scope, topic, project)

    def _file(self, fact: Fact, note: Note, section: str) -> None:
        self._knowledge.put(replace(fact, topic="", section=""), note, section)

    def _unfile(self, fact: Fact, scope: str, project: str | None, topic: str, section: str) -> None:
        unfiled = self._knowledge.open_note(scope, UNFILED, project)
        self._knowledge.put(replace(fact, topic=topic, section=section), unfiled, title_of(topic))

    def _gate(self, note: Note) -> None:
        path = f"{note.scope}/{UNFILED}.md"
        unfiled = self._knowledge.notes.get(path)
        waiting = [fact for fact in (unfiled.facts.values() if unfiled else ()) if fact.topic == note.topic]
        # Claims cut from one sentence are not independent.
        sources = {tuple(fact.anchors[:1]) or fact.id for fact in note.live + waiting if fact.live}
        if len(sources) >= self._threshold or path in self._knowledge.unreadable:
            for fact in waiting:
                self._file(fact, note, fact.section)
            return
        for fact in list(note.facts.values()):
            self._unfile(fact, note.scope, note.project, note.topic, unescape(note.section_of(fact.id)))

    def _describe(self, note: Note, operation: Operation) -> None:
        said = " ".join(fact.text for fact in note.live)
        if note.path in self._created and operation.title and not invented(operation.title, said):
            note.title, note.body[0] = operation.title, f"# {escape(operation.title)}"
        if operation.text and not invented(operation.text, said):
            note.set_summary(operation.text)
        keywords = {word.lower(): word for word in reversed([*operation.keywords, *note.keywords])}
        note.keywords = list(reversed(keywords.values()))[:MAX_KEYWORDS]
        self._knowledge.touched.add(note.path)

    def _split(self, note: Note) -> None:
        """By section where it can, else the oldest facts go to a numbered part."""
        numbers = (number for number in count(2) if self._is_free(f"{note.scope}/{note.topic}-{number}.md"))
        while (
            note.topic != UNFILED
            and len(loose := [fact for fact in note.live if not marks.is_placed(fact)]) > MAX_FACTS
        ):
            sections = {
                name: [fact for fact in facts if not marks.is_placed(fact)] for name, facts in note.sections().items()
            }
            heading, facts = max(sections.items(), key=lambda item: len(item[1]))
            name = f"{note.topic}-{slug(heading)}"
            if heading and self._is_free(f"{note.scope}/{name}.md") and self._threshold <= len(facts) <= MAX_FACTS:
                part = self._knowledge.open_note(note.scope, name, note.project, f"{note.title}: {unescape(heading)}")
            else:
                number = next(numbers)
                facts = sorted(loose, key=lambda fact: last_said(fact) or "")[: MAX_FACTS * 3 // 4]
                part = self._knowledge.open_note(
                    note.scope, f"{note.topic}-{number}", note.project, f"{note.title} {number}"
                )
            headings = {fact.id: unescape(title) for title, found in sections.items() for fact in found}
            for fact in facts:
                self._file(fact, part, headings[fact.id])
            moved = terms(" ".join(fact.text for fact in facts))
            part.keywords = [word for word in note.keywords if terms(word) <= moved]

    def _generalise(self) -> None:
        """An instruction that the user gave in two projects holds in all of them."""
        knowledge = self._knowledge
        if not any(_is_portable(knowledge, fact_id) for fact_id in self._placed):
            return
        pool = {fact.id: fact for _, fact in knowledge.facts() if _is_portable(knowledge, fact.id)}
        if len({knowledge.note_of(fact_id).scope for fact_id in pool}) < 2:
            return
        # Of two wordings of one claim, one has all the words of the other.
        words = {fact.id: terms(fact.text) | literals(fact.text) for fact in pool.values()}
        nested = Nested(words)
        for fact in [pool[fact_id] for fact_id in dict.fromkeys(self._placed) if fact_id in pool]:
            if not _is_portable(knowledge, fact.id):
                continue
            note = knowledge.note_of(fact.id)
            twins = [
                pool[other]
                for other in sorted(nested.around_or_within(words[fact.id]))
                if knowledge.fact(other)
                and knowledge.note_of(other).scope != note.scope
                and _is_portable(knowledge, other)
                and same_claim(fact.text, pool[other].text)
                and same_claim(pool[other].text, fact.text)
            ]
            if twins:
                self._unite(fact, twins, note)

    def _unite(self, fact: Fact, twins: list[Fact], note: Note) -> None:
        kept, *others = sorted([fact, *twins], key=lambda fact: fact.id)
        for other in others:
            kept = join_twin(self._knowledge, kept, other)
        self.place(kept, Operation("add", scope=USER, topic=fact.topic or note.topic))


def _is_portable(knowledge: Knowledge, fact_id: str) -> bool:
    fact = knowledge.fact(fact_id)
    if not fact or fact.status != "current" or fact.kind not in INSTRUCTIONS or fact.by not in ("model", "rules"):
        return False
    local = marks.is_placed(fact) or any(words in fact.text.lower() for words in ("this project", "this repo", " here"))
    return not local and bool(user_statements(fact)) and knowledge.note_of(fact_id).scope.startswith("projects/")


def _drop_outdated_words(note: Note) -> None:
    """A summary or keyword must not keep a value alive that no current fact holds."""
    said = " ".join(fact.text for fact in note.live)
    past = terms(" ".join(fact.text for fact in note.facts.values() if not fact.live)) - terms(said)
    note.keywords = [word for word in note.keywords if not invented(word, said) and not terms(word) & past]
    if invented(note.summary, said):
        note.set_summary("")
