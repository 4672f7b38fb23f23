"""The part of a long turn that shows why it was found."""

from core.language.search_terms import search_terms
from core.text import one_line, shorten

WIDTH = 240
_LEAD = 60


def excerpt(text: str, words: list[str], width: int = WIDTH) -> str:
    text = one_line(text)
    if len(text) <= width:
        return text
    lowered = text.lower()
    roots = [word[:-1] if len(word) > 3 and word[-1] == "i" else word for word in words]
    places = sorted({place for root in roots for place in _places(lowered, root)})

    def held(place: int) -> int:
        return sum(root in lowered[place : place + width - _LEAD] for root in roots)

    best = max(places, key=held, default=0)
    start = min(max(best - _LEAD, 0), len(text) - width + 1)
    if start and " " in text[start:best]:
        start = text.index(" ", start) + 1
    return "…" * bool(start) + shorten(text[start : start + width + 1], width)


def matches(word: str, words: list[str]) -> bool:
    """Whether a piece of a hit, between two spaces, holds one of the query's words."""
    return any(term in words for term in search_terms(word))


def _places(text: str, word: str, most: int = 8) -> list[int]:
    found: list[int] = []
    while len(found) < most and (place := text.find(word, found[-1] + 1 if found else 0)) >= 0:
        found.append(place)
    return found
