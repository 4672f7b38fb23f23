"""Checks a model's claim against the lines that it cited, and cuts the receipts. Cited numbers are only hints."""

from dataclasses import dataclass

from core.language.words import has_literal, literals, terms
from core.types import Receipt
from input.chunker import Chunk

MAX_CLAIM = 600
MAX_CITED = 6
WELL_SUPPORTED = 0.34  # The share of a claim's words that its lines hold, above which they are taken as cited.
UNSUPPORTED = 0.2  # Below this, with the lines around them, nothing like the claim was said.
NEARBY = 6


@dataclass(frozen=True)
class Support:
    receipts: tuple[Receipt, ...]
    rejected: str = ""


class ReceiptCutter:
    def __init__(self, chunk: Chunk, near_verbatim: bool) -> None:
        """`near_verbatim` is for small models, which copy their claims from lines but often miscount."""
        self._lines = chunk.lines
        self._texts = [line.text for line in chunk.lines]
        self._terms = [terms(text) for text in self._texts]
        self._strict = near_verbatim

    def check(self, claim: str, numbers: list[int]) -> Support:
        words = terms(claim)
        cited = [n - 1 for n in dict.fromkeys(numbers) if 0 < n <= len(self._lines)][:MAX_CITED]
        cited = sorted(self._repaired(words, cited))
        pasted = self._pasted_source(words, cited)
        if pasted is not None:
            cited = sorted({pasted, *(index for index in cited if self._lines[index].role != "user")})
        receipts = [self._lines[index].receipt() for index in cited]
        if len(claim) > MAX_CLAIM:
            return Support(tuple(receipts), "it is a passage, not a claim")
        if not cited or self._share(words, self._around(cited)) < (0.5 if self._strict else UNSUPPORTED):
            return Support(tuple(receipts), "nothing like it was said")
        if all(self._lines[index].earlier for index in cited):
            return Support(tuple(receipts), "it rests only on lines that were read before")
        held = list(cited)
        for literal in sorted(literals(claim)):
            if any(has_literal(self._texts[index], literal) for index in held):
                continue
            places = [index for index, text in enumerate(self._texts) if has_literal(text, literal)]
            if not places:
                return Support(tuple(receipts), f"{literal} is nowhere in the conversation")
            held.append(max(places, key=lambda index: self._fit(words, index, cited[0])))
            receipts.append(self._lines[held[-1]].receipt(context=True))
        return Support(tuple(receipts))

    def _repaired(self, words: frozenset[str], cited: list[int]) -> list[int]:
        """Move to the line that plainly says it, if the cited ones do not."""
        own = self._share(words, cited)
        if own >= WELL_SUPPORTED and not self._strict:
            return cited
        origin = cited[0] if cited else 0
        best = max(range(len(self._lines)), key=lambda index: (len(words & self._terms[index]), -abs(index - origin)))
        share = self._share(words, [best])
        if self._strict and share >= 0.5 and share >= own - 0.1:
            return [best]
        if share < 0.5 or share <= own:
            return cited
        if own >= UNSUPPORTED and not self._strict:  # The cited lines bear on it, so they stay.
            return [*cited, best] if self._lines[best].session == self._lines[origin].session else cited
        # A terse "yes" just after the line is what makes it the user's decision.
        replies = [index for index in cited if self._is_reply(index, best)]
        return [best, *replies]

    def _is_reply(self, index: int, to: int) -> bool:
        line, other = self._lines[index], self._lines[to]
        follows = line.session == other.session and abs(line.turn.n - other.turn.n) == 1
        return not self._strict and follows and line.role == "user" and other.role == "assistant"

    def _pasted_source(self, words: frozenset[str], cited: list[int]) -> int | None:
        """The pasted line that the claim really comes from. A user's line beside it does not make it their opinion."""
        pasted = [index for index in self._around(cited) if self._lines[index].role in ("pasted", "document")]
        own = self._share(words, [index for index in cited if self._lines[index].role == "user"])
        if own >= 0.5 or self._share(words, pasted) <= own:
            return None
        return max(pasted, key=lambda index: len(words & self._terms[index]))

    def _around(self, cited: list[int]) -> list[int]:
        reach = 0 if self._strict else NEARBY
        return [
            other
            for index in cited
            for other in range(max(index - reach, 0), min(index + reach + 1, len(self._lines)))
            if self._lines[other].session == self._lines[index].session
        ]

    def _share(self, words: frozenset[str], indexes: list[int]) -> float:
        return sum(any(word in self._terms[index] for index in indexes) for word in words) / max(len(words), 1)

    def _fit(self, words: frozenset[str], index: int, origin: int) -> tuple[bool, int, int]:
        same_session = self._lines[index].session == self._lines[origin].session
        return same_session, len(words & self._terms[index]), -abs(index - origin)
