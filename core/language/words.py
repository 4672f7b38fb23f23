"""Words and literals, for comparing a claim with what was said."""

import re

from core.language.stems import stem
from core.language.stop_words import STOP_WORDS

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"

_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WORD, _IS_CJK = rf"[{CJK}]+|[^\W_{CJK}]+", f"[{CJK}]"  # Slow to compile, so a hook does it only for such text.

# Narrow on purpose: prose such as "e.g." or "foreground/background" is no literal.
_LITERAL = re.compile(
    r"""(?x)
      \bhttps?://[^\s<>"'`)\]]+
    | (?<![\w-])--[A-Za-z][\w-]+
    | (?<![\w/.])(?:~|\.{1,2})?/[\w.-]+(?:/[\w.-]+)+
    | (?<![\w.-])[\w-]{2,}(?:\.[\w-]+)*\.[A-Za-z][A-Za-z0-9]+\b
    | \b[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+\b
    | \b[a-z]{2,}(?:[A-Z][a-z0-9]+)+\b
    | (?<![\d.,])\d+(?:[.,]\d+)*
    """,
    re.ASCII,
)
_CODE = re.compile(r"`([\w./\\:@-]{3,})`")
_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS.split())}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning. Scripts written without spaces give pairs of characters."""
    found: set[str] = set()
    for word in _ASCII_WORD.findall(text.lower()) if text.isascii() else re.findall(_WORD, text.lower()):
        if not word.isascii() and re.match(_IS_CJK, word):
            found.update(word[index : index + 2] for index in range(max(len(word) - 1, 1)))
        elif word not in STOP_WORDS:
            found.add(stem(word))
    return frozenset(found)


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first and second else 0.0


def literals(text: str) -> set[str]:
    """Numbers, versions, paths, flags, identifiers and URLs: what a paraphrase must not invent."""
    found = _LITERAL.findall(text) + _CODE.findall(text)
    return {_comparable(literal).rstrip(".,;:/") for literal in found} - {""}


def has_literal(text: str, literal: str) -> bool:
    text = _comparable(text)
    if not re.fullmatch(r"[\d.,]+", literal):
        return literal in text
    spelt = literal in _SPELT and re.search(rf"\b{_SPELT[literal]}\b", text)
    return bool(spelt or re.search(rf"(?<!\d)(?<!\d\.){re.escape(literal)}(?!\d)", text, re.ASCII))


def invented(text: str, sources: str) -> list[str]:
    """The literals of a text that its sources do not hold."""
    return sorted(literal for literal in literals(text) if not has_literal(sources, literal))


def _comparable(text: str) -> str:
    return _THOUSANDS.sub("", text.lower().replace("\\", "/"))
