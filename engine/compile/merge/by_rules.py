"""Proposes merge operations without a model."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from core.language.claims import is_reversed
from core.language.subjects import Subject, relation, subject_of
from core.language.words import terms
from core.notes.knowledge import Knowledge, title_of
from core.notes.packages import package_of
from core.projects import project_name
from core.runs import Operation
from core.types import Atom, Fact
from engine.compile.merge.proposal import addition
from engine.compile.rules.topics import TOPICS, topic_of

RECENT = 40  # Of the facts that share a subject or a value, how many a new one is compared with.


def propose_by_rules(knowledge: Knowledge, atoms: list[Atom]) -> Iterator[Operation]:
    known: dict[str, _Subjects] = {}
    topics: dict[tuple[str, str], str | None] = {}
    for atom in atoms:
        add = replace(addition(atom, "rules"), topic=topic_of(atom.text))
        if add.scope not in known:
            known[add.scope] = _Subjects(add.scope, add.project, [fact for _, fact in knowledge.facts(add.scope)])
        assert add.fact
        related = known[add.scope].relate(add.fact)
        if same := related.get("same"):
            yield replace(add, op="confirm", target=same[0])
            continue
        topics[add.scope, add.topic] = add.project
        yield add
        yield from (replace(add, op="contradict", target=other, how="differs") for other in related.get("conflict", ()))
    for (scope, topic), project in topics.items():
        note = knowledge.notes.get(f"{scope}/{topic}.md")
        if not (note and note.summary):
            summary = TOPICS[topic][0]
            yield Operation("describe", scope=scope, project=project, topic=topic, title=title_of(topic), text=summary)


def relations(knowledge: Knowledge, newcomers: list[Fact]) -> Iterator[tuple[str, str, str]]:
    """For facts that are in the notes already: "same" or "conflict", the newcomer's id, and the other's."""
    known: dict[str, _Subjects] = {}
    ids = {fact.id for fact in newcomers}
    for fact in (fact for fact in newcomers if fact.live):
        note = knowledge.note_of(fact.id)
        if note.scope not in known:
            residents = [other for _, other in knowledge.facts(note.scope) if other.live and other.id not in ids]
            known[note.scope] = _Subjects(note.scope, note.project, residents)
        for found, others in known[note.scope].relate(fact).items():
            yield from ((found, fact.id, other) for other in others if found)


class _Subjects:
    """The facts of one scope, indexed so that each new one meets only those that it could match."""

    def __init__(self, scope: str, project: str | None, facts: list[Fact]) -> None:
        self._project_terms = terms(project_name(project)) if project else frozenset()
        self._index: dict[object, list[tuple[str, Subject]]] = defaultdict(list)
        self._facts: dict[str, Fact] = {}
        self._scope = scope
        for fact in facts:
            self._add(fact, self._subject(fact))

    def relate(self, fact: Fact) -> dict[str, list[str]]:
        subject = self._subject(fact)
        keys = [(subject.about, subject.values), subject.about, *terms(subject.replaces), subject.replaces]
        keys += [("replaces", word) for word in subject.values | subject.about]
        related = defaultdict(list)
        for other_id, other in dict(pair for key in keys for pair in self._index.get(key, [])[-RECENT:]).items():
            found = relation(subject, other)
            if found == "same" and is_reversed(fact.text, self._facts[other_id].text):
                found = "conflict"
            if found == "same" and package_of(fact, self._scope) != package_of(self._facts[other_id], self._scope):
                found = None
            related[found or ""].append(other_id)
        if "same" not in related:
            self._add(fact, subject)
        return related

    def _subject(self, fact: Fact) -> Subject:
        return subject_of(fact.text, fact.receipts[-1 if fact.by == "edit" else 0].quote, self._project_terms)

    def _add(self, fact: Fact, subject: Subject) -> None:
        self._facts[fact.id] = fact
        keys = [(subject.about, subject.values), subject.about, *subject.values, *subject.about]
        keys += [("replaces", word) for word in {subject.replaces, *terms(subject.replaces)} if word]
        for key in keys:
            self._index[key].append((fact.id, subject))
