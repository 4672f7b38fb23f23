"""Text as search terms. The index and the query go through the same steps, so SQLite only splits on spaces."""

import re
import unicodedata
from functools import cache, lru_cache

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?<=\b[CcFf])(?:\+\+|#))?")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_PARTS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
MAX_WORD = 64

_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw driven:drive
    drove:drive eaten:eat fell:fall felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze
    frozen:freeze gave:give given:give goes:go going:go gone:go got:get gotten:get grew:grow grown:grow heard:hear
    held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know led:lead lost:lose made:make
    meant:mean men:man met:meet paid:pay ran:run rewritten:rewrite rewrote:rewrite said:say sang:sing saw:see seen:see
    sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak spoken:speak stood:stand taken:take taught:teach
    thought:think threw:throw thrown:throw told:tell took:take understood:understand used:use using:use went:go
    women:woman won:win wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
# Longest first, each with the least that must be left of the word.
_ENDINGS = (
    ("ization", "iz", 3), ("isation", "iz", 3), ("ication", "i", 4), ("ation", "", 5), ("ment", "", 4),
    ("ness", "", 4), ("tion", "t", 3), ("ssion", "ss", 3), ("ence", "", 5), ("ance", "", 5), ("ate", "", 5),
    ("ful", "", 4), ("ity", "", 5), ("ly", "", 4), ("at", "", 5),
)  # fmt: skip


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


def stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return word[:-1] + "i" if len(word) == 3 and word[2] == "y" and word[1] not in "aeiou" else word
    if word[-1] == "s" and word[-2:] not in ("ss", "us"):
        word = word[:-1]
    word = _without_tense(word)
    for ending, replacement, least in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= least:
            word = word[: -len(ending)] + replacement
            break
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    return word[:-1] + "i" if word[-1] == "y" and word[-2] not in "aeiou" else word


def _without_tense(word: str) -> str:
    for ending in ("ing", "ed"):
        rest = word[: -len(ending)]
        if word.endswith(ending) and len(rest) > 2 and not word.endswith("eed") and set(rest) & set("aeiouy"):
            return rest[:-1] if len(rest) > 3 and rest[-1] == rest[-2] and rest[-1] not in "lsfz" else rest
    return word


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
