"""One session as it stands: what is stored of it, what its transcript has added, and only what may be repeated.

A session start pays for each import, so those for a transcript, and those for the notes, wait until there is one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from core.evidence import Evidence, SessionInfo
from core.text import clean
from core.tombstones import ERASED, Tombstones, erased
from core.types import Anchor, Fact, Session, Turn
from engine.recall.handoff.requests import as_typed
from input.activity import Activity
from input.forgotten import without_forgotten

if TYPE_CHECKING:
    from core.notes.knowledge import Knowledge

STORED_TURNS = 400  # From the end.
Citing = Callable[[str], "Knowledge"]  # The notes that hold facts from a session.


@dataclass
class Work:
    info: SessionInfo
    turns: list[Turn]
    activity: Activity
    tombstones: Tombstones
    facts: list[Anchor] = field(default_factory=list)  # What of it is in the notes.
    withheld: set[str] = field(default_factory=set)  # Words of facts that were deleted or are out of date.
    has_gaps: bool = False  # Something in it was forgotten.

    def repeatable(self, text: str) -> bool:
        """Whether the agent's words are free of what the user has taken out of memory."""
        return ERASED not in text and not (self.withheld and self.withheld.intersection(_terms(text)))

    def safe(self, texts: list[str]) -> list[str]:
        """Text from tool calls, each empty if it may not be shown. No tombstone points into it, so doubt is enough."""
        if self.has_gaps or not any(texts):
            return [""] * len(texts)
        from input.distill import without_injection
        from input.redact import redact

        turns = [Turn("assistant", redact(without_injection(clean(text[:8000])))) for text in texts]
        left = without_forgotten(Session("", "", turns), self.tombstones).turns
        return [turn.text if self.repeatable(turn.text) else "" for turn in left]


def work_of(
    evidence: Evidence, tombstones: Tombstones, key: str, live: tuple[Session, Activity] | None, citing: Citing
) -> Work:
    stored = evidence.session(key)
    turns = _stored_turns(evidence, stored) if stored else []
    work = Work(stored or SessionInfo(key), turns, live[1] if live else Activity(), tombstones)
    work.has_gaps = _was_erased_from(evidence, tombstones, key)
    if live:
        _add(work, without_forgotten(live[0], tombstones), evidence)
    _withhold(work, [fact for _, fact in citing(key).facts()] if stored else [])
    return work


def _stored_turns(evidence: Evidence, info: SessionInfo) -> list[Turn]:
    start = max(info.turns - STORED_TURNS, 0)
    return [*evidence.turns(info.key, 0, min(start, 6)), *evidence.turns(info.key, start)]


def _add(work: Work, session: Session, evidence: Evidence) -> None:
    """The stored turns stand: a forget was applied to them, and a part of a log may give its turns other ids."""
    from input.distill import live_turns
    from input.speech.attribution import attributed
    from input.speech.templates import Templates

    info, last = work.info, work.info.last or ""
    kept = live_turns(session)
    rewound = {turn.id for turn in session.turns} - {turn.id for turn in kept}
    ties = [turn for turn in kept if (turn.at or last) == last and not work.has_gaps]
    said = {(turn.role, turn.text) for turn in work.turns if turn.at == info.last}
    fresh = [
        turn
        for turn in kept
        if not work.turns
        or (turn.at or "") > last
        or (turn in ties and not evidence.stored_as(turn.id) and (turn.role, turn.text) not in said)
    ]
    work.turns = [turn for turn in work.turns if Anchor(turn.id, 0, 0).whole.turn not in rewound]
    work.turns += attributed(replace(session, turns=fresh, rewinds=[]), Templates())[0].turns
    times = [*filter(None, [info.first, info.last, work.activity.at, *(turn.at for turn in kept)])]
    work.info = replace(
        info,
        cwd=info.cwd or session.cwd,
        branch=session.branch or info.branch,
        files=[*dict.fromkeys(reversed(info.files + session.files))][::-1],
        first=min(times, default=None),
        last=max(times, default=None),
    )


def _was_erased_from(evidence: Evidence, tombstones: Tombstones, key: str) -> bool:
    turns = {a.turn for stone in tombstones.by_id.values() if stone.why == "forgotten" for a in stone.anchors}
    return key in turns or any(place[0] == key for place in map(evidence.locate, turns) if place)


def _changes(facts: list[Fact]) -> list[Anchor]:
    """A sentence that changes a value tends to name the old one, which its fact leaves out."""
    from core.language.subjects import OLD_VALUE

    return [r.anchor for fact in facts for r in fact.receipts if r.role == "user" and OLD_VALUE.search(r.quote)]


def _terms(text: str) -> frozenset[str]:
    from core.language.words import terms

    return terms(text)


def _withhold(work: Work, facts: list[Fact]) -> None:
    """A fact that was deleted, corrected or replaced must not slip back in here, nor a program's text as the user's."""
    work.facts = [anchor for fact in facts for anchor in fact.anchors]
    gone = [anchor for stone in work.tombstones.by_id.values() for anchor in stone.anchors]
    gone += [anchor for fact in facts if fact.by == "edit" or not fact.live for anchor in fact.anchors]
    gone += _changes(facts) if facts else []
    by_turn: dict[str, list[Anchor]] = {}
    for anchor in gone:
        by_turn.setdefault(anchor.whole.turn, []).append(anchor.whole)
    for number, turn in enumerate(work.turns):
        here = Anchor(turn.id, 0, len(turn.text)).whole
        anchors = (anchor for anchor in by_turn.get(here.turn, ()) if anchor.overlaps(here))
        spans = [(max(anchor.start - here.start, 0), anchor.end - here.start) for anchor in anchors]
        work.withheld.update(word for span in spans if turn.role == "user" for word in _terms(turn.text[slice(*span)]))
        work.turns[number] = as_typed(replace(turn, text=erased(turn.text, spans)) if spans else turn)
    if work.withheld:
        still_said = [turn.text[:2000] for turn in work.turns if turn.role == "user"]
        work.withheld -= set(_terms(" ".join([*still_said, *(fact.text for fact in facts if fact.live)])))
