"""Whether two sentences make the same claim."""

from core.language.negation import affirmed, is_negative, sides
from core.language.words import likeness, literals, terms

TWINS = 0.7  # How alike two wordings must be for code to call them one claim.
_EMPHASIS = terms("always")


def same_claim(kept: str, other: str, vouched: bool = False) -> bool:
    """Whether `kept` can stand for `other`. With `vouched` a model says so, and code only looks for a reason not to."""
    mine, theirs = terms(kept), terms(other)
    if is_reversed(kept, other) or _numbers_differ(kept, other):
        return False
    if vouched:
        return bool(mine & theirs)
    agree = is_negative(kept) == is_negative(other) and literals(other) <= literals(kept)
    # When each has a word that the other lacks, those may be two values: "with tabs", "with spaces".
    return agree and not (mine - theirs and theirs - mine) and likeness(mine, theirs) >= TWINS


def is_reversed(first: str, second: str) -> bool:
    """Whether the same words say the opposite: negated, or with the two sides changed over."""
    (lead, pivot, tail), (other_lead, other_pivot, other_tail) = sides(first), sides(second)
    if pivot and other_pivot:
        ahead, behind = terms(lead) - terms(other_lead), terms(other_lead) - terms(lead)
        changed_over = bool(ahead & terms(other_tail) and behind & terms(tail))
        if {pivot, other_pivot} == {"before", "after"}:  # "A before B" is "B after A".
            return not changed_over and terms(first) == terms(second)
        if changed_over:
            return True
    return is_negative(first) != is_negative(second) and terms(affirmed(first)) ^ terms(affirmed(second)) <= _EMPHASIS


def _numbers_differ(first: str, second: str) -> bool:
    mine, theirs = ({literal for literal in literals(text) if literal[0].isdigit()} for text in (first, second))
    return bool(mine - theirs and theirs - mine)
