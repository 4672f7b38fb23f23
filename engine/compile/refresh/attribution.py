"""A model chooses which lines to cite, so it could pass off anyone's order as the user's. Code has the last word."""

import re
from collections import Counter
from dataclasses import replace

from core.language.words import terms
from core.types import Anchor, Receipt
from core.vocabulary import INSTRUCTIONS
from engine.compile.refresh.receipts import Support

MOST_PER_SENTENCE = 8

_ASSENT = re.compile(
    r"(?i)\W*(?:(?:yes|yeah|yep|y|ok(?:ay)?|sure|agreed?|correct|exactly|right|good|please|lgtm|sounds good"
    r"|(?:let['’]s )?do (?:it|that)|go ahead)\b\W*)+"
)


class Attribution:
    """For the claims of one reply, in order."""

    def __init__(self) -> None:
        self._claims: Counter[Anchor] = Counter()

    def checked(self, claim: str, kind: str, found: Support, ends: bool = False) -> tuple[str, Support]:
        """The kind that the claim may have, and its receipts. One that `ends` a fact is checked like a rule."""
        if found.rejected:
            return kind, found
        self._claims[found.receipts[0].anchor] += 1
        if self._claims[found.receipts[0].anchor] > MOST_PER_SENTENCE:
            return kind, replace(found, rejected="its sentence has given too many claims")
        said = [receipt.quote for receipt in found.receipts if _is_the_users(receipt)]
        if not (ends or kind in INSTRUCTIONS) or not said or terms(claim) & terms(" ".join(said)):
            return kind, found
        others = tuple(receipt for receipt in found.receipts if not _is_the_users(receipt))
        if all(receipt.context for receipt in others):
            return kind, replace(found, rejected="the user said nothing like it")
        if any(map(_ASSENT.fullmatch, said)):
            return (
                "decision" if kind in INSTRUCTIONS else kind,
                found,
            )  # Agreeing to a proposal gives no standing order.
        return kind, Support(others)


def _is_the_users(receipt: Receipt) -> bool:
    return receipt.role == "user" and not receipt.context
