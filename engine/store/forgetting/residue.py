"""Recognises forgotten text in places that have no anchors: answers, logs, backups and prose."""

import re
from collections import defaultdict
from collections.abc import Iterable

from core.files import Json
from core.language.stop_words import STOP_WORDS
from core.language.words import CJK
from core.tombstones import erased
from input.forgotten import is_coded, pattern_for

_PART = re.compile(rf"[^\W_{CJK}]+")
_TOKEN = re.compile(rf"{_PART.pattern}(?:[-_./@:]{_PART.pattern})*")
_YEAR_OR_DATE = re.compile(r"(?:19|20)\d\d(?:[-/][\dt:z/-]+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def tokens(text: str) -> set[str]:
    """Words, and compounds such as `db-7.internal` both whole and in parts."""
    text = text.lower().replace("\\_", "_")
    return {*_TOKEN.findall(text), *_PART.findall(text)}


def is_telling(token: str) -> bool:
    return len(token) >= 4 and token not in STOP_WORDS and not _YEAR_OR_DATE.fullmatch(token)


def token_spans(text: str, wanted: set[str]) -> list[tuple[int, int]]:
    spans = []
    for token in _TOKEN.finditer(text) if wanted else ():
        parts = [token] if token[0].lower() in wanted else _PART.finditer(text, *token.span())
        spans += [part.span() for part in parts if part[0].lower() in wanted]
    return spans


def sentence_spans(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for gap in _SENTENCE_END.finditer(text) for edge in gap.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


class Residue:
    """`match` is what the user named. `phrases` are whole statements, and `words` occur in nothing that is kept."""

    def __init__(self, match: str, phrases: Iterable[str], words: Iterable[str]) -> None:
        self.match, self._phrases, self._words = match, sorted(phrases), set(words)
        self._coded = set(filter(is_coded, self._words))
        self._match = [pattern_for(match)] if match else []
        self._by_token: dict[str, list[str]] = defaultdict(list)  # So that a text meets few of the phrases.
        for phrase in self._phrases:
            self._by_token[max(_PART.findall(phrase.lower()), key=len, default="")].append(phrase)

    def to_json(self) -> Json:
        return {"match": self.match, "phrases": self._phrases, "words": sorted(self._words)}

    def holds(self, text: str, words: bool = False) -> bool:
        """An ordinary word counts only with `words`: in a file of the user's it may mean something else."""
        return any(self.spans(text, words))

    def scrub(self, text: str, words: bool = False) -> str:
        return erased(text, self.spans(text, words))

    def spans(self, text: str, words: bool) -> list[tuple[int, int]]:
        present = tokens(text) if self._phrases or self._words else set()
        phrases = [phrase for token in self._by_token.keys() & {"", *present} for phrase in self._by_token[token]]
        plain = _plain(text) if phrases else ""
        patterns = self._match + [pattern_for(phrase) for phrase in phrases if _plain(phrase) in plain]
        spans = [found.span() for pattern in patterns for found in pattern.finditer(text)]
        return spans + token_spans(text, present & (self._words if words else self._coded))


def _plain(text: str) -> str:
    return " ".join(text.replace("\\", "").lower().split())
