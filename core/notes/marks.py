"""Footnote attributes by which a fact remembers what the user did to it, so that no later run undoes that."""

from dataclasses import replace

from core.types import Fact

SETTLED = "settled"  # The user chose whether it is current.
APART = "apart"  # The ids of facts that it does not conflict with.
JOINED = "joined"  # The ids of the near-twins that it took in.
RETIRED = "retired"  # Stands in `superseded_by` for a fact whose time has passed.


def marked(fact: Fact, name: str, value: str = "1") -> Fact:
    return replace(fact, extra=tuple({**dict(fact.extra), name: value}.items()))


def kept_apart(fact: Fact, other: Fact) -> Fact:
    known = filter(None, dict(fact.extra).get(APART, "").split(","))
    return marked(fact, APART, ",".join(sorted({*known, other.id})))


def author_of(fact: Fact) -> str | None:
    """The teammate who shared it."""
    return dict(fact.extra).get("author") if fact.by == "team" else None


NEW = "new"
FOR_A_MODEL = "model"  # The rules have compared it.
_KEY = "compare"


def mark_of(fact: Fact) -> str:
    return dict(fact.extra).get(_KEY, "")


def with_compare_mark(fact: Fact, mark: str) -> Fact:
    """An empty mark removes it."""
    others = tuple(pair for pair in fact.extra if pair[0] != _KEY)
    return replace(fact, extra=(*others, (_KEY, mark)) if mark else others)
