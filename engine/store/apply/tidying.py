"""Applies the operations that tidying proposes. One whose facts have gone or changed status does nothing."""

from dataclasses import replace

from core import clock
from core.language.words import invented
from core.notes import marks
from core.notes.folding import fold_note
from core.notes.knowledge import Knowledge
from core.notes.lineage import join_twin, supersede
from core.runs import Operation
from core.standing import is_the_users_word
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
        _retire(knowledge, fact, operation)
    elif operation.op == "join" and (keeper := knowledge.fact(operation.text)) and keeper.live:
        _join(knowledge, fact, keeper, operation)


def _retire(knowledge: Knowledge, fact: Fact, operation: Operation) -> None:
    """`text` names the later fact that shows it to be spent, if one does."""
    if operation.by != "rules" and is_the_users_word(fact):
        return
    if not operation.text:
        knowledge.put(_decided(replace(fact, superseded_by=marks.RETIRED, superseded_on=clock.now()[:10]), operation))
    elif (proof := knowledge.fact(operation.text)) and proof.live:
        supersede(knowledge, fact, proof)


def _decided(fact: Fact, operation: Operation) -> Fact:
    """What the rules propose, the user accepts. A model's tidying needs nobody's word."""
    return marks.marked(fact, marks.SETTLED) if operation.by == "rules" else fact


def _join(knowledge: Knowledge, fact: Fact, keeper: Fact, operation: Operation) -> None:
    """With `operation.fact`, the keeper takes that wording, which holds both."""
    if operation.fact:
        if keeper.by == "edit" or keeper.pinned or invented(keeper.text, operation.fact.text):
            return
        keeper = replace(keeper, text=operation.fact.text)
    keeper = marks.marked(
        keeper,
        marks.JOINED,
        ",".join([*marks.listed(keeper, marks.JOINED), *marks.listed(fact, marks.JOINED), fact.id]),
    )
    join_twin(knowledge, _decided(keeper, operation), fact)
