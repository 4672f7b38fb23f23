"""Applies the operations that `tidy` proposes. One whose facts have gone or changed status does nothing."""

from dataclasses import replace

from core import clock
from core.notes import marks
from core.notes.folding import fold_note
from core.notes.knowledge import Knowledge
from core.notes.lineage import join_twin
from core.runs import Operation
from core.types import Fact


def apply_tidy(knowledge: Knowledge, operations: list[Operation]) -> None:
    for operation in operations:
        if operation.op in ("join", "retire", "fold"):
            _apply(knowledge, operation)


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
        knowledge.put(
            marks.marked(replace(fact, superseded_by=marks.RETIRED, superseded_on=clock.now()[:10]), marks.SETTLED)
        )
    elif operation.op == "join" and (keeper := knowledge.fact(operation.text)) and keeper.live:
        _join(knowledge, fact, keeper)


def _join(knowledge: Knowledge, fact: Fact, keeper: Fact) -> None:
    keeper = marks.marked(
        keeper,
        marks.JOINED,
        ",".join([*marks.listed(keeper, marks.JOINED), *marks.listed(fact, marks.JOINED), fact.id]),
    )
    join_twin(knowledge, marks.marked(keeper, marks.SETTLED), fact)
