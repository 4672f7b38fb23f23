"""Text as search terms. The index and the query go through the same steps, so SQLite only splits on spaces."""

import re
import unicodedata
from functools import cache, lru_cache

from core.language.stems import stem

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?<=\b[CcFf])(?:\+\+|#))?")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_PARTS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
MAX_WORD = 64


def search_terms(text: str) -> list[str]:
    """In order. `retryCount` gives its parts and then itself; a script without spaces gives pairs of characters."""
    words = _ASCII_WORD.findall(text) if text.isascii() else _any_word().findall(_folded(text))
    return [term for word in words for term in _terms_of(word)]


def indexed(text: str) -> str:
    """Terms with a space on both sides of each, so that one is found by looking for a substring."""
    found = search_terms(text)
    if not text.isascii():  # A query can be a single character, too.
        found += [char for word in _any_word().findall(text) if _is_unspaced(word) and word[1:] for char in word]
    return f" {' '.join(found)} "


@lru_cache(maxsize=200_000)
def _terms_of(word: str) -> tuple[str, ...]:
    if _is_unspaced(word):
        return tuple(word[index : index + 2] for index in range(max(len(word) - 1, 1)))
    whole = stem(word.casefold()[:MAX_WORD])
    if not word.isascii() or word.isdigit() or (word.isalpha() and (word[1:].islower() or word.isupper())):
        return (whole,)
    parts = re.findall(_PARTS, word)
    return (*(stem(part.lower()) for part in parts), whole) if 1 < len(parts) <= 6 else (whole,)


def _is_unspaced(word: str) -> bool:
    first = word[0]
    return first >= "\u0e00" and (first < "\u0f00" or "\u3040" <= first <= "\ud7af" or first >= "\U00020000")


@cache
def _any_word() -> re.Pattern[str]:
    """Compiled on first use: these ranges take milliseconds. Indic vowel signs are not letters to `re`."""
    return re.compile(rf"[{_UNSPACED}]+|\b[CcFf](?:\+\+|#)|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")


def _folded(text: str) -> str:
    """Without accents or width variants."""
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
