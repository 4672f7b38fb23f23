"""What a query asks for: its words, which of them stand side by side, and any date that it names."""

import os
import re
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from core.language.search_terms import search_terms
from core.language.stems import stem
from core.language.stop_words import QUERY_STOP_WORDS

MAX_WORDS = 48
PREFIX = 5  # Words that share this many letters count as a partial match: "config" finds "configuration".

_COMMON = frozenset(map(stem, QUERY_STOP_WORDS.split()))
_ADVICE = (" should ", " do i ", " do we ", " can i ", " can we ", " may i ", " ok to ")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN_DATE = rf"\b(?:{_DAY} (?:of )?)?({_MONTH})\b(?: {_DAY}\b)?(?:,? ?(\d{{4}}))?"


class Period(NamedTuple):
    first: str
    last: str  # Both are days, as YYYY-MM-DD, or as MM-DD when no year was named.

    def holds(self, at: str) -> bool:
        return self.first <= at[10 - len(self.first) : 10] <= self.last


class Query(NamedTuple):
    words: list[str]
    pairs: list[tuple[str, str]]
    period: Period | None
    asks_advice: bool
    phrase: str  # As it was typed, in lower case.


def parse_query(text: str) -> Query:
    """Punctuation has no meaning, so no query is a syntax error."""
    found = search_terms(text)
    words = list(dict.fromkeys([word for word in found if word not in _COMMON] or found))[:MAX_WORDS]
    pairs = [pair for pair in dict.fromkeys(pairwise(found)) if pair[0] in words and pair[1] in words]
    spaced = f" {' '.join(found)} "
    return Query(
        words, pairs, _period(text.lower()), any(cue in spaced for cue in _ADVICE), text.lower().strip(' "?.!')
    )


def prefix_of(word: str) -> str | None:
    return word[:PREFIX] if len(word) >= PREFIX - 1 and word.isalpha() else None


def alike(word: str) -> list[str]:
    """Other words for the same thing in software work, and the verb in a word such as "linter"."""
    verb = [stem(word[:-2] + "ing")] if len(word) > 5 and word.endswith(("er", "or")) else []
    lines = (search_terms(line) for line in _thesaurus() if f" {word[:-1] if len(word) > 2 else word}" in line)
    return list(
        dict.fromkeys([*verb, *(other for group in lines if word in group for other in group if other != word)])
    )


@cache
def _thesaurus() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "thesaurus.txt"), encoding="utf-8") as file:
        return [f" {line}" for line in file]


def _period(text: str) -> Period | None:
    """People tell of a day soon after it, so a period runs on for a few days."""
    if "-" in text and (found := re.search(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b", text)):
        return _days(found[1], int(found[2]), found[3])
    for found in re.finditer(_WRITTEN_DATE, text) if any(month in text for month in _MONTHS) else ():
        if found[2] != "may" or found[0] != "may" or text[: found.start()].endswith("in "):
            return _days(found[4], _MONTHS.index(found[2][:3]) + 1, found[1] or found[3])
    return None


def _days(year: str | None, month: int, day: str | None) -> Period | None:
    try:
        first = date(int(year or 2000), month, int(day or 1))
        last = first + timedelta(days=7 if day else 35)
    except (ValueError, OverflowError):
        return None
    if year:
        return Period(first.isoformat(), last.isoformat())
    return Period(first.isoformat()[5:], min(last, date(2000, 12, 31)).isoformat()[5:])
