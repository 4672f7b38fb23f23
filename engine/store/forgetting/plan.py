"""Works out what one `forget` covers, as tombstones. Nothing is changed yet, so it can be shown first."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core import clock
from core.errors import UsageError
from core.evidence import Evidence
from core.files import read_lines
from core.fingerprints import fingerprint
from core.language.words import terms
from core.notes.knowledge import Knowledge
from core.standing import statements
from core.text import digest
from core.tombstones import ITS_VALUE, Tombstone
from core.types import Anchor, Fact
from engine.store.forgetting.echoes import echoes_of
from input.forgotten import pattern_for


@dataclass
class Plan:
    tombstones: list[Tombstone] = field(default_factory=list)
    match: str = ""
    values: list[str] = field(default_factory=list)  # Of a fact: erased wherever they were repeated.
    kept: list[str] = field(default_factory=list)  # Values that too much else mentions.

    @property
    def turns(self) -> set[str]:
        return {anchor.turn for stone in self.tombstones for anchor in stone.anchors if anchor.end > 1}


def plan_fact(knowledge: Knowledge, evidence: Evidence, fact: Fact) -> Plan:
    found = echoes_of(knowledge, evidence, fact)
    stones = [_for_fact(knowledge, each) for each in (fact, *found.facts)]
    values = [for_text(value, ITS_VALUE, fact.id) for value in found.rare]
    return Plan(stones + for_spans(found.anchors) + values, values=found.values, kept=found.kept)


def plan_session(evidence: Evidence, key: str) -> Plan:
    """Each turn is named too, since a fork of the session holds copies of them."""
    anchors = tuple(Anchor(turn.id, 0, len(turn.text)) for turn in evidence.turns(key))
    return Plan([Tombstone(digest("session", key, length=12), "forgotten", clock.now(), anchors=anchors, session=key)])


def plan_match(knowledge: Knowledge, evidence: Evidence, text: str) -> Plan:
    if sum(1 if char.isascii() else 2 for char in text.strip()) < 3:
        raise UsageError("That text is too short to erase everywhere. Give at least three characters.")
    pattern = pattern_for(text)
    anchors = [
        Anchor(turn, *found.span()) for turn, spoken in stored_texts(evidence) for found in pattern.finditer(spoken)
    ]
    anchors += [
        Anchor(info.key, 0, 1)  # Stands for what describes the session.
        for info in evidence.sessions()
        if pattern.search("\n".join(filter(None, [info.title, info.summary, info.branch, *info.files])))
    ]

    def says_it(fact: Fact) -> bool:
        reworded = len(terms(text) & terms(fact.text)) * 2 >= max(len(terms(text)), 1)
        return bool(pattern.search(fact.text) or (reworded and all(pattern.search(r.quote) for r in statements(fact))))

    stones = [_for_fact(knowledge, fact) for _, fact in knowledge.facts() if says_it(fact)]
    return Plan(stones + for_spans(anchors), text)


def stored_texts(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The id and text of each turn. Those that a rewind took back are still in the files."""
    for info in evidence.sessions():
        records = read_lines(evidence.path(info.key))
        yield from ((record["turn"], record["text"]) for record in records if "turn" in record and "text" in record)


def _for_fact(knowledge: Knowledge, fact: Fact) -> Tombstone:
    scope = knowledge.note_of(fact.id).scope
    return Tombstone(fact.id, "forgotten", clock.now(), fingerprint(fact.text, fact.id), scope, tuple(fact.anchors))


def for_text(text: str, reach: str, salt: object) -> Tombstone:
    """Recognises the text in conversation that is not stored here."""
    hashed = fingerprint(text, clock.now(), salt)
    return Tombstone(digest(hashed, length=12), "forgotten", clock.now(), hashed, reach)


def for_spans(anchors: list[Anchor]) -> list[Tombstone]:
    name = digest("spans", anchors, length=12)
    return [Tombstone(name, "forgotten", clock.now(), anchors=tuple(anchors))] if anchors else []
