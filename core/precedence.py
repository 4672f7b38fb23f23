"""Which of two facts is the later word, and who may overrule whom."""

from core import clock
from core.notes import marks
from core.standing import is_the_users_word, order, statements, user_statements
from core.types import Fact, Receipt

SKEW_DAYS = 0.01  # Clocks may differ by this quarter of an hour without being wrong.
_JUST_NOW_DAYS = 7


def may_overrule(winner: Fact, loser: Fact, how: str) -> bool:
    guessed = winner.by == "rules" and _last_word(winner).turn and not marks.mark(loser, marks.ENDING)
    if guessed and loser.by != "rules":
        return False  # The rules match words, so what they set against a reader's fact is only a dispute.
    if user_statements(winner) or not (user_statements(loser) or loser.pinned):
        return True
    by_assistant = any(receipt.role == "assistant" for receipt in statements(winner))
    return by_assistant and how == "changed" and not is_the_users_word(loser)


def later(first: Fact, second: Fact) -> Fact | None:
    """None if either is undated, or if nothing tells them apart."""
    mine, theirs = _last_word(first), _last_word(second)
    if not mine.at or not theirs.at or order(mine) == order(theirs):
        return None
    if mine.at == theirs.at and mine.session != theirs.session:
        return None
    if is_misdated(mine) != is_misdated(theirs):
        # All that is known of a date in the future is that the real one is past.
        fact, at = (second, theirs.at) if is_misdated(mine) else (first, mine.at)
        return fact if clock.days_between(at, clock.now()) < _JUST_NOW_DAYS else None
    return first if order(mine) > order(theirs) else second


def word_of(fact: Fact) -> list[Receipt]:
    """An agent's echo does not renew the user's word."""
    return user_statements(fact) or statements(fact)


def is_misdated(receipt: Receipt) -> bool:
    now = clock.now()
    if not receipt.at or receipt.at <= now:
        return False
    return not clock.parse_time(receipt.at) or clock.days_between(now, receipt.at) > SKEW_DAYS


def _last_word(fact: Fact) -> Receipt:
    return max(word_of(fact), key=lambda receipt: (bool(receipt.at) and not is_misdated(receipt), order(receipt)))
