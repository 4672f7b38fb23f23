"""Proposes joining near-twins and retiring facts whose time has passed. It needs no model, and only proposes."""

import re
from collections.abc import Iterator
from itertools import combinations

from core import clock
from core.language.claims import same_claim
from core.language.nearest import Nearest
from core.language.words import likeness, terms
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED, Note
from core.runs import Operation, Run
from core.standing import is_the_users_word, last_said, user_statements
from core.types import Fact
from engine.recall.search.query import parse_query
from engine.store.apply.filing import MAX_FACTS
from engine.store.staging import RunReport, stage
from engine.store.workspace import Workspace

TWIN_NOTES = 0.5

_DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
# A cue, and the days after which a fact that holds it has had its time.
_TIME_BOUND = (
    (rf"\b(?:today|tonight|tomorrow|(?:this|next) (?:week(?:end)?|{_DAYS})|(?:until|by|due) (?:{_DAYS}))\b", 21),
    (r"\b(?:this|next) (?:month|sprint)\b", 62),
    (r"\b(?:for now|for the time being|at the moment|temporarily|this quarter)\b", 120),
)
_DEADLINE = re.compile(
    r"(?i)\b(?:until|till|through|due(?: on| by)?|deadline is|expires on|ends on) (?:the )?([^.;]{3,24})"
)


def tidy(workspace: Workspace) -> Run | None:
    """Stages what has not been proposed before, whether that is still staged, was rejected or was undone."""
    knowledge = workspace.reconcile_notes()
    runs = filter(None, map(workspace.runs.get, workspace.runs.ids()))
    offered = {op for run in runs if run.kind == "tidy" and run.status != "promoted" for op in run.operations}
    operations = [op for scope in knowledge.scopes() for op in _proposals(knowledge, scope) if op not in offered]
    if not operations:
        return None
    run = workspace.runs.new("tidy", operations)
    stage(workspace, run, RunReport())
    return run


def has_expired(fact: Fact, now: str) -> bool:
    said = last_said(fact)
    if not said:
        return False
    if (deadline := _DEADLINE.search(fact.text)) and (period := parse_query(deadline[1]).period):
        year = int(said[:4]) + (period.last < said[5:10])
        return (period.last if len(period.last) > 5 else f"{year}-{period.last}") < now[:10]
    age = clock.days_between(said, now)
    return any(age > days and re.search(cue, fact.text, re.IGNORECASE) for cue, days in _TIME_BOUND)


def _proposals(knowledge: Knowledge, scope: str) -> Iterator[Operation]:
    now = clock.now()
    current = [fact for _, fact in knowledge.facts(scope) if fact.status == "current"]
    expired = {fact.id for fact in current if not fact.pinned and has_expired(fact, now)}
    yield from (Operation("retire", target=fact_id, by="rules") for fact_id in sorted(expired))
    yield from _joins([fact for fact in current if fact.id not in expired])
    yield from _folds([note for note in knowledge.notes_in(scope) if note.topic != UNFILED and note.live])


def _joins(facts: list[Fact]) -> Iterator[Operation]:
    """The user's wording is the one kept, and then the fuller one."""

    def claim(fact: Fact) -> tuple[object, ...]:
        return fact.pinned, is_the_users_word(fact), bool(user_statements(fact)), len(fact.text), fact.id

    left = {fact.id: fact for fact in facts}
    nearest = Nearest((fact.id, fact.text) for fact in facts)
    for keeper in sorted(facts, key=claim, reverse=True):
        for other in nearest.to(keeper.text, 6) if left.pop(keeper.id, None) else ():
            if other in left and not left[other].pinned and _are_twins(keeper, left[other]):
                yield Operation("join", target=left.pop(other).id, text=keeper.id, by="rules")


def _are_twins(keeper: Fact, other: Fact) -> bool:
    if marks.mark(keeper, marks.PACKAGE) != marks.mark(other, marks.PACKAGE):
        return False
    return not marks.are_apart(keeper, other) and same_claim(keeper.text, other.text)


def _folds(notes: list[Note]) -> Iterator[Operation]:
    words = {note.path: terms(" ".join([*note.keywords, *(fact.text for fact in note.live)])) for note in notes}
    taken: set[str] = set()
    for target, note in combinations(sorted(notes, key=lambda note: (-len(note.live), note.path)), 2):
        names = sorted((terms(target.topic), terms(note.topic)), key=len)
        alike = likeness(words[target.path], words[note.path])
        twins = bool(names[0]) and (names[0] == names[1] or (names[0] < names[1] and alike >= TWIN_NOTES / 2))
        movable = not any(note.user_keys) and not any(marks.is_placed(fact) for fact in note.live)
        fits = len(target.live) + len(note.live) <= MAX_FACTS and not taken & {target.path, note.path}
        if (twins or alike >= TWIN_NOTES) and movable and fits:
            taken |= {target.path, note.path}
            yield Operation("fold", scope=note.scope, topic=note.topic, text=target.topic, by="rules")
