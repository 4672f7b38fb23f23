"""Which of a claim's quotes a model sees: those that bear it out, and of a long one the part that does."""

from core.language.words import terms
from core.text import shorten
from core.types import Atom, Receipt

QUOTES = 3
LONGEST = 240


def quotes_for(atom: Atom) -> list[str]:
    return [
        f"{receipt.role}: {'(verbatim)' if receipt.quote == atom.text else _excerpt(receipt.quote, terms(atom.text))}"
        for receipt in _deciding(atom)
    ]


def _deciding(atom: Atom) -> list[Receipt]:
    """The user's fullest, and then each time the one that holds most of what the others lack."""
    left, lacking = list(atom.receipts), terms(atom.text)
    chosen: list[Receipt] = []
    while left and len(chosen) < QUOTES:
        users = [] if chosen else [receipt for receipt in left if receipt.role == "user" and not receipt.context]
        best = max(users or left, key=lambda r: (len(lacking & terms(r.quote)), not r.context, r.role == "user"))
        left.remove(best)
        chosen.append(best)
        lacking -= terms(best.quote)
    return chosen


def _excerpt(quote: str, words: frozenset[str]) -> str:
    starts = [0, *(n + 1 for n, char in enumerate(quote[: max(len(quote) - LONGEST + 20, 0)]) if char == " ")]
    if len(quote) <= LONGEST:
        return quote
    start = max(starts, key=lambda n: len(words & terms(quote[n : n + LONGEST - 4])))
    return "…" * bool(start) + shorten(quote[start:], LONGEST)
