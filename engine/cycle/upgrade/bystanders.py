"""Release 0.1.0 passed a contradiction on to whatever had replaced its target. The runs show which facts it hit."""

from collections import defaultdict
from collections.abc import Iterator

from core.atoms import Fate
from core.language.clashes import clash
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import chain_from, restore
from core.precedence import later
from core.runs import Run
from core.text import count
from core.types import Fact
from engine.store.workspace import Workspace

Pair = tuple[str, str]


def restore_bystanders(workspace: Workspace) -> None:
    knowledge, fates = workspace.reconcile_notes(), workspace.atoms.fates()
    runs = [run for run in map(workspace.runs.get, workspace.runs.ids()) if run and run.status == "promoted"]
    against = defaultdict(set)
    for one, other in (pair for run in runs for pair in _pairs(run, fates, "contradict", "refine")):
        against[one].add(other)
        against[other].add(one)
    hit = {fact.id: fact for run in runs for fact in _hit_in(knowledge, run, list(_pairs(run, fates, "contradict")))}
    found = [fact for fact in hit.values() if not _was_contradicted(knowledge, fact, against[fact.id])]
    for fact in found:  # It may still conflict with what is current, which is for a model to say.
        restore(knowledge, marks.marked(fact, marks.COMPARE, marks.FOR_A_MODEL))
    if run := workspace.record(knowledge, "upgrade"):
        workspace.progress.say(
            f"Restored {count(len(found), 'fact')} that nothing had contradicted. `mem undo {run.id}` takes that back."
        )


def _pairs(run: Run, fates: dict[str, Fate], *kinds: str) -> Iterator[Pair]:
    """The facts that were set against each other. A claim that only confirmed a fact stands for that fact."""
    became = {op.fact.id: fates[op.atom].fact or op.fact.id for op in run.operations if op.fact and op.atom in fates}
    for op in run.operations:
        if op.op in kinds and op.fact:
            yield became.get(op.fact.id, op.fact.id), became.get(op.target, op.target)


def _hit_in(knowledge: Knowledge, run: Run, pairs: list[Pair]) -> Iterator[Fact]:
    """Facts that this run retired in the place of one that they had replaced, and that have stayed so."""
    for change in run.changes if pairs else ():
        fact = change.after and knowledge.fact(change.after.id)
        if not (fact and change.after) or fact.live or (change.before and not change.before.live):
            continue
        stood_in = any(fact.id in chain_from(knowledge, side)[1:] for pair in pairs for side in pair)
        if stood_in and fact.superseded_by == change.after.superseded_by and not marks.is_settled(fact):
            yield fact


def _was_contradicted(knowledge: Knowledge, fact: Fact, against: set[str]) -> bool:
    heirs = [knowledge.fact(name) for name in chain_from(knowledge, fact.id)[1:]]
    if any(not heir or clash(fact.text, heir.text) for heir in heirs) or (heirs[0] and heirs[0].by == "edit"):
        return True
    return any(not other or later(fact, other) is not fact for other in map(knowledge.fact, against))
