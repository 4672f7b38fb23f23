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

    def sharing(self, text: str, share: float) -> list[str]:
        """At least every text that holds this share of the words. Any such text holds one of the rarest few."""
        holders = sorted((self._holders.get(word, []) for word in terms(text)), key=len)
        return sorted({key for keys in holders[: int(len(holders) * (1 - share)) + 1] for key in keys})

    def to(self, text: str, limit: int) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        for word in sorted(terms(text)):
            holders = self._holders.get(word, [])
            weight = math.log(1 + len(self._sizes) / (len(holders) or 1))
            for key in holders:
                scores[key] += weight
        return heapq.nlargest(limit, scores, key=lambda key: (scores[key] / (self._sizes[key] + 8) ** 0.5, key))
