"""Which facts give way to a new reading of their turns, and when it is safe to let them go."""

from collections import defaultdict
from collections.abc import Iterable

from core.atoms import Reads
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import chain_from
from core.runs import Operation
from core.text import digest
from core.types import Anchor, Fact, Receipt


class Rewordings:
    """The sentences behind the facts that the user reworded. No later reading of them may add a fact."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._by_turn: dict[str, list[Anchor]] = {}
        for _, fact in knowledge.facts():
            for anchor in fact.anchors if fact.by == "edit" else ():
                self._by_turn.setdefault(anchor.turn, []).append(anchor)

    def cover(self, fact: Fact) -> bool:
        return any(anchor.overlaps(other) for anchor in fact.anchors for other in self._by_turn.get(anchor.turn, ()))


def removals_of(knowledge: Knowledge, facts: Iterable[Fact]) -> list[Operation]:
    """Spares what the user has had a hand in, and what could not be found again for sharing a sentence with that."""
    reworded, states = Rewordings(knowledge), _states(knowledge)
    return [
        Operation("remove", target=fact.id, made_by=fact.by, state=states[fact.id])
        for fact in facts
        if not (fact.pinned or marks.is_placed(fact) or marks.is_settled(fact) or _ended_by_the_user(knowledge, fact))
        and not (reworded.cover(fact) or knowledge.tombstones.covers(fact.anchors))
    ]


def outdone_rules(knowledge: Knowledge, reads: Reads) -> list[Operation]:
    facts = [fact for _, fact in knowledge.facts() if fact.by == "rules" and model_has_read(fact.receipts, reads)]
    return removals_of(knowledge, facts) if facts else []


def model_has_read(receipts: tuple[Receipt, ...], reads: Reads) -> bool:
    return all(receipt.turn and receipt.n in reads["model"].get(receipt.session, ()) for receipt in receipts)


def sort_removals(knowledge: Knowledge, operations: list[Operation]) -> tuple[list[Fact], list[Fact]]:
    """(the facts to remove, the facts to spare).

    A staged run may be adopted after a fact was said again, moved or set against another, which it knows nothing of.
    """
    removals = [operation for operation in operations if operation.op == "remove"]
    states = _states(knowledge) if removals else {}
    going: list[Fact] = []
    spared: list[Fact] = []
    for removal in removals:
        if fact := knowledge.fact(removal.target):
            applies = fact.by == removal.made_by and not fact.pinned and removal.state in ("", states[fact.id])
            (going if applies else spared).append(fact)
    return going, spared


def _states(knowledge: Knowledge) -> dict[str, str]:
    """For each fact, a hash of its receipts and of how it stands to others."""
    facts = [fact for _, fact in knowledge.facts()]
    replaced = defaultdict(list)
    for fact in facts:
        replaced[fact.superseded_by].append(fact.id)
    return {
        fact.id: digest(
            sorted((receipt.turn, receipt.start) for receipt in fact.receipts),
            fact.superseded_by,
            *map(sorted, (replaced[fact.id], fact.disputes)),
            marks.is_placed(fact) or marks.is_settled(fact),
        )
        for fact in facts
    }


def _ended_by_the_user(knowledge: Knowledge, fact: Fact) -> bool:
    """Found again, a past value would be current, since what replaced it was deleted or is not in the evidence."""
    heirs = map(knowledge.fact, chain_from(knowledge, fact.id)[1:])
    return any(not heir or heir.by == "edit" or not all(receipt.turn for receipt in heir.receipts) for heir in heirs)
