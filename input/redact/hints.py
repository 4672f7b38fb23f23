"""The quick check: which of many hints a text holds. Prose repeats its words, so each word is looked at once."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import filterfalse

from input.redact.patterns import compiled

_LETTERS = bytes(code if code > 127 or chr(code).isalpha() else ord(" ") for code in range(256))
_WORDS_KEPT = 100_000


class Hints:
    def __init__(self, hints: list[str]) -> None:
        """A hint is some lower-case letters. A space at an end of it says that the word must end there."""
        self._hints = hints
        self._plain: set[bytes] = set()
        self._held: dict[bytes, set[str]] = {}

    @cached_property
    def _any(self) -> Callable[[str], object]:
        return compiled("|".join(self._hints)).search

    def in_text(self, lowered: str) -> set[str]:
        if len(self._plain) + len(self._held) > _WORDS_KEPT:
            self._plain, self._held = set(), {}
        found: set[str] = set()
        for word in filterfalse(
            self._plain.__contains__, lowered.encode("utf-8", "replace").translate(_LETTERS).split()
        ):
            found |= self._held.get(word) or self._learn(word)
        return found

    def _learn(self, word: bytes) -> set[str]:
        if not self._any(spaced := f" {word.decode()} "):
            self._plain.add(word)
            return set()
        return self._held.setdefault(word, {hint for hint in self._hints if hint in spaced})


def hint_for(literal: str) -> str:
    """One that every text with the literal holds. Empty if the literal has no word."""
    first = literal.encode().translate(_LETTERS).decode().lstrip()
    hint = first[: first.find(" ") + 1] or first
    return hint if len(hint.strip()) > 1 else ""


def positions(literal: str, text: str) -> Iterator[int]:
    at = text.find(literal)
    while at >= 0:
        yield at
        at = text.find(literal, at + len(literal))
