"""Applies the operations that `tidy` proposes. One whose facts have gone or changed status does nothing."""

from dataclasses import replace

from core import clock
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.marks import JOINED, RETIRED, SETTLED, marked
from core.runs import Operation
from core.types import Fact
from engine.store.edits import fold_note


def apply_tidy(knowledge: Knowledge, operations: list[Operation]) -> None:
    for operation in operations:
        if operation.op in ("join", "retire", "fold"):
            _apply(knowledge, operation)


def joined_into(fact: Fact) -> list[str]:
    """The ids of the twins that it took in. Found again, one of them only confirms it."""
    return dict(fact.extra)[JOINED].split(",") if fact.extra and JOINED in dict(fact.extra) else []


def _apply(knowledge: Knowledge, operation: Operation) -> None:
    """`join` puts the target into the fact that `text` names, and `fold` puts a note into the topic in `text`."""
    fact = knowledge.fact(operation.target)
    if operation.op == "fold":
        note, target = (
            knowledge.notes.get(f"{operation.scope}/{name}.md") for name in (operation.topic, operation.text)
        )
        if note and target and target.facts:
            fold_note(knowledge, note, knowledge.open_note(target.scope, target.topic, target.project))
    elif not fact or fact.status != "current" or fact.pinned:
        return
    elif operation.op == "retire":
        knowledge.put(marked(replace(fact, superseded_by=RETIRED, superseded_on=clock.now()[:10]), SETTLED))
    elif operation.op == "join" and (keeper := knowledge.fact(operation.text)) and keeper.live:
        _join(knowledge, fact, keeper)


def _join(knowledge: Knowledge, fact: Fact, keeper: Fact) -> None:
    keeper = marked(keeper, JOINED, ",".join([*joined_into(keeper), *joined_into(fact), fact.id]))
    knowledge.put(marked(replace(keeper, receipts=joined(keeper.receipts, fact.receipts)), SETTLED))
    knowledge.remove(fact.id)
    for _, past in knowledge.facts():
        if past.superseded_by == fact.id:
            knowledge.put(replace(past, superseded_by=keeper.id))
