"""Carries out `review --accept` and `--reject` for the runs and facts that the user named."""

from collections.abc import Iterator

from core.errors import MemError
from core.notes.knowledge import Knowledge
from core.runs import Operation, Run
from core.types import Fact
from engine.correct.remember import time_of_saying
from engine.correct.review import decide, disputed_pairs, operations_for
from engine.correct.undo import run_numbered
from engine.recall.search.names import fact_named
from engine.store import edits
from engine.store.deletions import held_deletions
from engine.store.staging import knowledge_with_staged
from engine.store.workspace import Workspace


def decide_named(workspace: Workspace, names: list[str], accept: bool) -> Iterator[Run]:
    """Every name is checked before anything is decided."""
    if "all" in names:
        yield from _decide_all(workspace, accept)
        return
    numbers = sorted({int(name) for name in names if _is_a_run(name)})
    for run in (run_numbered(workspace.runs, number) for number in numbers):
        if run.status != "staged":
            raise MemError(f"Run {run.id} is {run.status}, not staged. `mem review` shows what is waiting.")
    ids = [_waiting_fact(workspace, name) for name in names if not _is_a_run(name)]
    for run in workspace.runs.staged():
        part = [op for fact_id in ids for op in _part(workspace, run, fact_id)]
        if run.id in numbers or part:
            ids = [fact_id for fact_id in ids if not _part(workspace, run, fact_id)]
            yield decide(workspace, run, accept, None if run.id in numbers else list(dict.fromkeys(part)))
    knowledge = workspace.reconcile_notes()
    chosen = filter(None, map(knowledge.fact, ids))
    winners = [winner for fact in chosen for winner in ([fact] if accept else edits.rivals_of(knowledge, fact))]
    yield from _resolved(workspace, knowledge, winners)


def _is_a_run(name: str) -> bool:
    """A fact's id can be all digits too, but it has eight."""
    return name.isdecimal() and len(name) < 8


def _decide_all(workspace: Workspace, accept: bool) -> Iterator[Run]:
    """Of each pair that was disputed beforehand, accepting keeps the later fact, and rejecting the earlier."""
    winners = [pair[accept] for pair in disputed_pairs(workspace.reconcile_notes())]
    for run in workspace.runs.staged():
        yield decide(workspace, run, accept)
    yield from _resolved(workspace, workspace.reconcile_notes(), winners)


def _resolved(workspace: Workspace, knowledge: Knowledge, winners: list[Fact]) -> Iterator[Run]:
    at = time_of_saying(knowledge)
    for winner in winners:
        if (fact := knowledge.fact(winner.id)) and fact.status == "disputed":
            edits.resolve(knowledge, fact, at)
    if run := workspace.record(knowledge, "resolve"):
        yield run


def _waiting_fact(workspace: Workspace, name: str) -> str:
    if any(operations_for(run, name) for run in held_deletions(workspace.runs)):
        return name
    try:
        fact = fact_named(knowledge_with_staged(workspace), name)
    except MemError:
        fact = fact_named(workspace.reconcile_notes(), name)  # A staged run may remove it.
    if not (fact.disputes or any(_part(workspace, run, fact.id) for run in workspace.runs.staged())):
        raise MemError(f"Fact {fact.id} is neither staged nor disputed. `mem review` shows what is waiting.")
    return fact.id


def _part(workspace: Workspace, run: Run, fact_id: str) -> list[Operation]:
    """A note is folded whole, so naming any of its facts names the fold."""
    if (found := operations_for(run, fact_id)) or run.kind != "tidy":
        return found
    knowledge = workspace.reconcile_notes()
    path = knowledge.note_of(fact_id).path if knowledge.fact(fact_id) else ""
    return [op for op in run.operations if op.op == "fold" and f"{op.scope}/{op.topic}.md" == path]
