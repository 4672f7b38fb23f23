"""Long text that comes word for word in many sessions, as from a host, an orchestrator or a timer.

Only hashes of sentences are remembered. People resend a prompt too, so it takes several sessions to be sure.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from core.files import Json
from core.text import digest
from core.types import Session, Turn
from input.speech.span import Span

LONG = 240  # Characters of shared text.
ENDS = 12_000  # Characters from each end of a prompt that are compared.
MOST_PROMPTS = 2000  # The latest are remembered from one cycle to the next.
MOST_SIGHTINGS = 12  # Of one sentence: enough to decide by.

_SENTENCE = re.compile(r"\S(?:[^\n.!?。]|[.!?](?=\S))*[.!?。]*")
_VARIABLE = re.compile(r"(?<!\S)[^\s/\\\d]*[/\\\d]\S*")  # Paths, URLs, numbers and ids.


class Sighting(NamedTuple):
    """One long prompt."""

    session: str
    turn: str
    day: str
    folder: str  # A hash, as are the wording and the sentences.
    wording: str
    headless: bool
    sentences: list[int]


class _Sentence(NamedTuple):
    start: int
    end: int
    mark: int  # 0 if nothing is left of it without its variables.


class Templates:
    def __init__(self, record: Json | None = None) -> None:
        self.known: set[int] = set(record["known"] if record else ())
        self.sightings: dict[str, Sighting] = {}  # By turn: the prompts that a template may yet be found in.
        self._by_sentence: dict[int, list[Sighting]] = defaultdict(list)
        for fields in record["sightings"] if record else ():
            self._add(Sighting(*fields))

    def record(self) -> Json:
        return {"known": sorted(self.known), "sightings": list(self.sightings.values())[-MOST_PROMPTS:]}

    def learn(self, session: Session, turn: Turn) -> list[Sighting]:
        """Take note of a prompt. Returns the earlier ones that turn out to hold a template."""
        if not may_hold_template(session, turn) or turn.id in self.sightings:
            return []
        sentences = [sentence for sentence in _sentences(turn.text) if sentence.mark not in self.known]
        day, marks = (turn.at or "")[:10], sorted({sentence.mark for sentence in sentences})
        sighting = Sighting(session.key, turn.id, day, digest(session.cwd), digest(turn.text), session.headless, marks)
        common = [s for s in sentences if _are_many([*self._by_sentence.get(s.mark, ()), sighting])]
        if _length(common) < LONG:
            if _length(sentences) >= LONG:
                self._add(sighting)
            return []
        self.known.update(sentence.mark for sentence in common)
        return list({seen.turn: seen for sentence in common for seen in self._by_sentence[sentence.mark]}.values())

    def spans(self, text: str) -> list[Span]:
        """Where the text holds a template. What was filled in between its sentences may be a person's request."""
        sentences = list(_sentences(text)) if self.known and len(text) >= LONG else []
        if _length([sentence for sentence in sentences if sentence.mark in self.known]) < LONG:
            return []
        runs = (list(run) for is_known, run in groupby(sentences, lambda s: s.mark in self.known) if is_known)
        return [Span(run[0].start, run[-1].end) for run in runs]

    def _add(self, sighting: Sighting) -> None:
        self.sightings[sighting.turn] = sighting
        for mark in sighting.sentences:
            seen = self._by_sentence[mark]
            seen[:] = [*seen[-MOST_SIGHTINGS:], sighting]


def may_hold_template(session: Session, turn: Turn) -> bool:
    """Chats on the web have no folder, and no program that types into them."""
    return turn.role != "assistant" and len(turn.text) >= LONG and bool(session.cwd) and not session.path


def _are_many(sightings: list[Sighting]) -> bool:
    """A person who tries again sends the same words, on the same day. A program fills in other words, or goes on."""
    if len(sightings) < 3:
        return False
    sessions, _, days, folders, wordings = (len(set(values)) for values in list(zip(*sightings, strict=True))[:5])
    if wordings >= 3:
        return sessions >= (3 if folders >= 3 or all(sighting.headless for sighting in sightings) else 4)
    return sessions >= (4 if days >= 3 else 8)


def _sentences(text: str) -> Iterator[_Sentence]:
    for found in _SENTENCE.finditer(text):
        if found.start() < ENDS or found.end() > len(text) - ENDS:
            yield _Sentence(*found.span(), crc32(_VARIABLE.sub("", found[0]).strip().encode()))


def _length(sentences: list[_Sentence]) -> int:
    """A sentence counts once, so that a log's many like lines do not add up."""
    return sum({mark: end - start + 1 for start, end, mark in sentences if mark}.values())
