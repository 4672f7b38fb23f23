"""The footnote attributes in `Fact.extra`, by name. They travel with the note, so no later run can miss them."""

from dataclasses import replace

from core.types import Fact

PLACED = "placed"  # The user chose its note, so code neither files it elsewhere nor replaces it.
SETTLED = "settled"  # The user has ruled on it, so code does not take it away.
APART = "apart"  # The ids of facts that the user says it does not conflict with.
JOINED = "joined"  # The ids of the near-twins that it took in. Found again, one of them only confirms it.
WORDS = "words"  # Other words by which search finds it.
AUTHOR, TEAM = "author", "team"  # The teammate who shared it, and the scope that it was pulled into.
PACKAGE = "package"  # The folder of the monorepo package in which it was said.
GUARD = "guard"  # A model's suggestion, which enforces nothing: "command:WORDS" or "path:GLOB", perhaps after "once:".
FORK = "fork"  # The fact that it split from in a sync.
ENDING = "ending"  # It only says that another fact is over, and is kept among the past ones as the receipt for that.
PART_OF = "part"  # The past fact of which it is the part that still holds.
NEAR = "near"  # The fact that a model would have joined it to, in a wording that failed a check.
CORRECTS, ASKS = "corrects", "asks"  # Until the user's words are found: what an agent says it replaces, and where.
MORE = "more"  # "NUMBER-HASH" of its receipts in knowledge/.receipts. A fact has it only while that file is missing.
COMPARE = "compare"  # It has yet to be compared with its neighbours: NEW, or FOR_A_MODEL once the rules have looked.
NEW, FOR_A_MODEL = "new", "model"

RETIRED = "retired"  # Stands in `superseded_by` for a fact whose time has passed.


def mark(fact: Fact, name: str) -> str:
    for key, value in fact.extra:
        if key == name:
            return value
    return ""


def listed(fact: Fact, name: str) -> list[str]:
    """The items of a mark that holds several."""
    return value.split(",") if (value := mark(fact, name)) else []


def marked(fact: Fact, name: str, value: str = "1") -> Fact:
    """An empty value removes the mark."""
    extra = {**dict(fact.extra), name: value}
    return replace(fact, extra=tuple(pair for pair in extra.items() if value or pair[0] != name))


def is_placed(fact: Fact) -> bool:
    return bool(mark(fact, PLACED))


def is_settled(fact: Fact) -> bool:
    return bool(mark(fact, SETTLED))


def kept_apart(fact: Fact, other: Fact) -> Fact:
    return marked(fact, APART, ",".join(sorted({*listed(fact, APART), other.id})))


def are_apart(first: Fact, second: Fact) -> bool:
    return second.id in listed(first, APART) or first.id in listed(second, APART)


def author_of(fact: Fact) -> str | None:
    return mark(fact, AUTHOR) or None if fact.by == "team" else None
