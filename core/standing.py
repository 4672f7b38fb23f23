"""How much weight a fact carries. Code works this out from the receipts; no model is asked."""

import re

from core.types import Fact, Receipt
from core.vocabulary import EDIT_SESSION, INSTRUCTIONS

STANDING, ONCE, REPORTED = "standing", "once", "reported"

_LASTING = re.compile(
    r"(?i)\b(?:always|never|every|whenever|from now on|going forward|in (?:the )?future|by default|prefer|don['’]?t"
    r"|do not|stop|no more|should(?:n['’]?t)?|must|why (?:are|did|do) you|i (?:like|hate|want|told you)|instead of)\b"
)


def statements(fact: Fact) -> list[Receipt]:
    """The receipts in which someone states the fact. Of a prompt that was sent again word for word, the first."""
    if len(fact.receipts) == 1:  # Most facts, and every ranking asks several times.
        return list(fact.receipts)
    stated = [receipt for receipt in fact.receipts if not receipt.context] or list(fact.receipts)
    first: dict[str, Receipt] = {}
    for receipt in sorted((receipt for receipt in stated if receipt.copy), key=order):
        first.setdefault(receipt.copy, receipt)
    return [receipt for receipt in stated if not receipt.copy or receipt.turn == first[receipt.copy].turn]


def user_statements(fact: Fact) -> list[Receipt]:
    return [receipt for receipt in statements(fact) if receipt.role == "user"]


def order(receipt: Receipt) -> tuple[str, str, int, int]:
    return receipt.at or "", receipt.session, receipt.n, receipt.start


def edited_at(fact: Fact) -> str | None:
    """When the user typed its present words into the note. Any receipt before that is for other words."""
    return next((receipt.at for receipt in fact.receipts if receipt.session == EDIT_SESSION), None)


def first_said(fact: Fact) -> str | None:
    return edited_at(fact) or min((receipt.at for receipt in statements(fact) if receipt.at), default=None)


def last_said(fact: Fact) -> str | None:
    return max((receipt.at for receipt in statements(fact) if receipt.at), default=None)


def times_said(fact: Fact) -> int:
    """In how many sessions. An agent that repeats the user adds no weight, and to reword a bullet is no repeat."""
    sessions = {receipt.session for receipt in user_statements(fact) or statements(fact)}
    return len(sessions - {EDIT_SESSION} or sessions)


def standing(fact: Fact) -> str:
    said = user_statements(fact)
    if not said:
        return REPORTED
    if fact.kind == "rule" or fact.pinned or fact.by == "edit" or times_said(fact) > 1:
        return STANDING
    lasting = fact.kind in INSTRUCTIONS and any(_LASTING.search(receipt.quote) for receipt in said)
    return STANDING if lasting else ONCE


def is_the_users_word(fact: Fact) -> bool:
    """A rule, preference or edit of the user's, which only the user can overrule."""
    return fact.by == "edit" or fact.pinned or (fact.kind in INSTRUCTIONS and bool(user_statements(fact)))
