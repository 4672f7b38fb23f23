"""Whether a model's new wording may stand for a fact and a claim together."""

from collections import Counter

from core.language.clashes import clash
from core.language.cues import GONE
from core.language.negation import is_negative
from core.language.subjects import tells_of_change
from core.language.words import invented, terms
from core.standing import statements, user_statements
from core.types import Fact
from core.vocabulary import INSTRUCTIONS

MAX_REFINED = 600


def may_refine(old: Fact, new: Fact, text: str) -> bool:
    """A new wording must invent nothing and keep the point of both, and only the user rewords what the user said."""
    if not text or len(text) > MAX_REFINED or old.by == "edit" or old.pinned or not old.live:
        return False
    roles = {receipt.role for fact in (old, new) for receipt in statements(fact)}
    if bool(user_statements(old)) != bool(user_statements(new)):
        instruction = (old if user_statements(old) else new).kind in INSTRUCTIONS
        if instruction or roles & {"pasted", "document"}:
            return False
    sources, words = f"{with_quotes(old)} {with_quotes(new)}", terms(text)
    keeps = all(len(terms(fact.text) & words) * 3 >= len(terms(fact.text)) for fact in (old, new))
    flips = is_negative(text) and not is_negative(sources)
    grounded = len(words & terms(sources)) >= 0.75 * len(words)
    return keeps and grounded and not flips and not invented(text, sources)


def outdates(new: Fact, old: Fact, dropped: list[str]) -> bool:
    """Whether the claim gives grounds to drop these: it tells of a change, or has a number for each number and a
    name for each name."""
    if tells_of_a_change(new):
        return True
    going, coming = (
        Counter(value[0].isdigit() for value in found) for found in (dropped, invented(new.text, old.text))
    )
    return going <= coming


def tells_of_a_change(fact: Fact) -> bool:
    return tells_of_change(said := with_quotes(fact)) or bool(GONE.search(said))


def says_all_of(fact: Fact, other: Fact) -> bool:
    alike = is_negative(fact.text) == is_negative(other.text) and not invented(other.text, fact.text)
    return alike and terms(other.text) <= terms(fact.text)


def takes_in(new: Fact, old: Fact) -> bool:
    """Whether the claim's own wording can stand for both, where the model's could not."""
    return says_all_of(new, old) and not clash(new.text, old.text) and may_refine(old, new, new.text)


def with_quotes(fact: Fact) -> str:
    return " ".join([fact.text, *(receipt.quote for receipt in fact.receipts)])
