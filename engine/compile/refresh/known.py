"""Picks the few known facts that a stretch of conversation touches, so that its reader can notice their end."""

import math
from collections import defaultdict
from itertools import pairwise

from core.language.words import literals, terms
from core.notes.knowledge import Knowledge
from core.projects import USER, scope_of
from core.standing import statements
from core.text import shorten
from core.types import Fact
from input.chunker import Chunk, Line

SHARE = 5  # The facts take a fifth of the bytes that the conversation does,
LEAST_ROOM, MOST_ROOM = 1000, 4200  # within these: about 6 to 25 facts.
LONGEST = 260
COMMON = 200  # A word that more facts hold than this points to none of them.
WEAKEST = 0.12


class KnownFacts:
    """The live facts as they were when the reading began."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._indexes: dict[str, _Index] = {}

    def touched_by(self, chunk: Chunk) -> list[Fact]:
        """The most clearly touched first, as many as fit."""
        lines = [line for line in chunk.lines if not line.earlier and line.role in ("user", "assistant")]
        scores = self._index(chunk.project).scores(lines)
        turns, last = {line.turn.id for line in lines}, max((line.turn.at or "~" for line in lines), default="")
        room, shown = min(max(chunk.size // SHARE, LEAST_ROOM), MOST_ROOM), []
        for fact in filter(None, map(self._knowledge.fact, sorted(scores, key=lambda key: (-scores[key], key)))):
            if any(r.turn not in turns and (r.at or "") <= last for r in statements(fact)):  # Known beforehand.
                room -= len(entry(fact).encode()) + 1
                if room < 0 or scores[fact.id] < WEAKEST:
                    break
                shown.append(fact)
        return shown

    def named(self, ids: list[str], project: str | None) -> list[Fact]:
        """A stored answer may name facts that are no longer among those shown, so any that could have been counts."""
        facts = filter(None, (self._knowledge.fact(name.strip("[] ")) for name in dict.fromkeys(ids)))
        return [fact for fact in facts if self._knowledge.note_of(fact.id).scope in (scope_of(project), USER)]

    def _index(self, project: str | None) -> "_Index":
        if (scope := scope_of(project)) not in self._indexes:
            facts = (fact for name in sorted({scope, USER}) for _, fact in self._knowledge.facts(name))
            self._indexes[scope] = _Index([fact for fact in facts if fact.live])
        return self._indexes[scope]


def entry(fact: Fact) -> str:
    return f"[{fact.id}] {shorten(fact.text, LONGEST)}"


class _Index:
    def __init__(self, facts: list[Fact]) -> None:
        self._holders: dict[str, list[str]] = defaultdict(list)
        words = {fact.id: _words(fact.text) for fact in facts}
        for fact_id, found in words.items():
            for word in found:
                self._holders[word].append(fact_id)
        self._weights = {
            word: math.log(1 + (len(facts) + 20) / len(holders)) ** 2 for word, holders in self._holders.items()
        }
        self._totals = {key: sum(self._weights[word] for word in sorted(found)) for key, found in words.items()}
        self._typical = sum(self._totals.values()) / max(len(facts), 1)

    def scores(self, lines: list[Line]) -> dict[str, float]:
        """How much of each fact's rarer wording the conversation holds in one place."""
        best: dict[str, float] = defaultdict(float)
        for words in _places(lines):
            shared: dict[str, float] = defaultdict(float)
            for word in sorted(words & self._weights.keys()):
                for fact_id in self._holders[word] if len(self._holders[word]) <= COMMON else ():
                    shared[fact_id] += self._weights[word]
            for fact_id, held in shared.items():
                best[fact_id] = max(best[fact_id], held * 2 / (self._totals[fact_id] + self._typical))
        return best


def _places(lines: list[Line]) -> list[frozenset[str]]:
    """Each sentence with the one before it, which often names its subject."""
    return [before | words for before, words in pairwise([frozenset(), *(_words(line.text) for line in lines)])]


def _words(text: str) -> frozenset[str]:
    """A name counts whole as well as by its parts."""
    return terms(text) | {f"`{name.rpartition('/')[2]}" for name in literals(text) if not name[0].isdigit()}
