"""Ranks texts by the rare words that they share with a query."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable

from core.language.words import terms


class Nearest:
    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        """Takes (key, text) pairs."""
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._sizes: dict[str, int] = {}
        for key, text in texts:
            words = terms(text)
            self._sizes[key] = len(words)
            for word in words:
                self._holders[word].append(key)

    def to(self, text: str, limit: int) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        for word in sorted(terms(text)):
            holders = self._holders.get(word, [])
            weight = math.log(1 + len(self._sizes) / (len(holders) or 1))
            for key in holders:
                scores[key] += weight
        return heapq.nlargest(limit, scores, key=lambda key: (scores[key] / (self._sizes[key] + 8) ** 0.5, key))


class Nested:
    """Finds the sets of words that hold a given one, or lie within it, and looks at few others."""

    def __init__(self, sets: dict[str, frozenset[str]]) -> None:
        self._sets = sets
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._by_rarest: dict[str, list[str]] = defaultdict(list)
        for key, words in sets.items():
            for word in words:
                self._holders[word].append(key)
        for key, words in sets.items():
            self._by_rarest[self._rarest(words)].append(key)

    def around_or_within(self, words: frozenset[str]) -> set[str]:
        around = {key for key in self._holders.get(self._rarest(words), ()) if words <= self._sets[key]}
        return around | {key for word in words for key in self._by_rarest.get(word, ()) if self._sets[key] <= words}

    def _rarest(self, words: frozenset[str]) -> str:
        return min(words, key=lambda word: len(self._holders.get(word, ())), default="")
