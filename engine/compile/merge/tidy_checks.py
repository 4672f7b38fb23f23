"""A model's answer about grown notes, as the operations that pass code's checks."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core import clock
from core.files import Json
from core.language.claims import same_claim
from core.language.negation import is_negative
from core.language.words import invented, terms
from core.notes import marks
from core.runs import Operation
from core.standing import is_the_users_word, last_said, times_said, user_statements
from core.types import Fact
from engine.compile.models.replies import objects, text_at
from engine.store.apply.refining import may_refine

SPENT_AFTER_DAYS = 21  # With no later fact to show it, the project must have gone on for this long.
MOST_SPENT = 5  # One fact in this many.


@dataclass
class TidyChecks:
    facts: dict[str, Fact]  # By label.
    by: str
    _taken: set[str] = field(default_factory=set)  # Those that have gone, and those that must now stay.
    _kept: dict[str, Fact] = field(default_factory=dict)  # Each as it is worded after its joins so far.

    def operations(self, answer: Json) -> Iterator[Operation]:
        for item in objects(answer, "twins"):
            keeper, twin = self._keeper(item), self._free(item, "twin")
            join = keeper and twin and self._join(keeper, twin, text_at(item, "text"))
            if keeper and twin and join and join.target not in self._taken:
                self._taken |= {keeper.id, twin.id}
                self._kept[join.text] = join.fact or (keeper if keeper.id == join.text else twin)
                yield join
        for item in objects(answer, "spent")[: len(self.facts) // MOST_SPENT]:
            fact, proof = self._free(item, "fact"), self._free(item, "shown_by")
            if fact and (proof or not text_at(item, "shown_by")) and self._is_spent(fact, proof):
                self._taken.add(fact.id)
                yield Operation("retire", target=fact.id, text=proof.id if proof else "", by=self.by)

    def _free(self, item: Json, key: str) -> Fact | None:
        fact = self.facts.get(text_at(item, key))
        return fact if fact and fact.id not in self._taken else None

    def _keeper(self, item: Json) -> Fact | None:
        fact = self.facts.get(text_at(item, "keep"))
        return fact and (self._kept.get(fact.id) or self._free(item, "keep"))

    def _join(self, keeper: Fact, twin: Fact, text: str) -> Operation | None:
        if _rank(twin) > _rank(keeper):
            keeper, twin = twin, keeper
        apart = marks.are_apart(keeper, twin) or marks.mark(keeper, marks.PACKAGE) != marks.mark(twin, marks.PACKAGE)
        if keeper is twin or apart or _is_fixed(twin) or not same_claim(keeper.text, twin.text, vouched=True):
            return None
        reworded = may_refine(keeper, twin, text) and not invented(f"{keeper.text} {twin.text}", text)
        kept = replace(keeper, text=text) if reworded else keeper
        if not _stands_for(kept.text, twin) or not _stands_for(kept.text, keeper):
            return None
        return Operation("join", fact=kept if reworded else None, target=twin.id, text=keeper.id, by=self.by)

    def _is_spent(self, fact: Fact, proof: Fact | None) -> bool:
        said = last_said(fact)
        if not said or is_the_users_word(fact) or _is_fixed(fact) or marks.is_settled(fact):
            return False
        if proof:
            entitled = user_statements(proof) or not user_statements(fact)
            return bool(entitled and (last_said(proof) or "") > said and terms(proof.text) & terms(fact.text))
        latest = max(last_said(other) or "" for other in self.facts.values())
        return times_said(fact) == 1 and clock.days_between(said, latest) >= SPENT_AFTER_DAYS


def _rank(fact: Fact) -> tuple[bool, bool, bool]:
    return _is_fixed(fact), is_the_users_word(fact), is_the_users_word(fact) and fact.kind == "rule"


def _is_fixed(fact: Fact) -> bool:
    return fact.pinned or fact.by in ("edit", "team") or marks.is_placed(fact)


def _stands_for(text: str, fact: Fact) -> bool:
    """No name or number is lost. Of the user's rule, neither is its "never", nor most of its wording."""
    words = terms(fact.text)
    share = len(words & terms(text)) / max(len(words), 1)
    if is_the_users_word(fact) and (share < 0.5 or is_negative(fact.text) != is_negative(text)):
        return False
    return share >= 0.25 and not invented(fact.text, text)
