"""The footnote attribute that says a fact has yet to be compared with its neighbours. It travels with the note."""

from dataclasses import replace

from core.types import Fact

NEW = "new"
FOR_A_MODEL = "model"  # The rules have compared it.

_KEY = "compare"


def mark_of(fact: Fact) -> str:
    return dict(fact.extra).get(_KEY, "")


def marked(fact: Fact, mark: str) -> Fact:
    """An empty mark removes it."""
    others = tuple(pair for pair in fact.extra if pair[0] != _KEY)
    return replace(fact, extra=(*others, (_KEY, mark)) if mark else others)
