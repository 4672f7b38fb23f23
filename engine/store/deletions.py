"""A fact that is in no note any more was deleted. Since that is only inferred, it is a run like any other."""

from collections import Counter
from dataclasses import replace

from core import clock
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.note import scope_of_path
from core.promotion import DELETE, back_up
from core.runs import Operation, Run, Runs, run_to_json
from core.text import text_hash
from core.tombstones import Tombstone
from core.types import Anchor, Fact
from engine.store.editor_saves import missing_facts
from engine.store.old_versions import Past

UNUSUAL = ((10, 0.3), (4, 0.75))  # A run waits for review if it retires more than such a count and share of a scope.

Lost = list[tuple[str, Fact]]  # With the note that each was in.


def is_unusual(number: int, total: int) -> bool:
    return any(number > least and number > share * total for least, share in UNUSUAL)


def held_deletions(runs: Runs) -> list[Run]:
    return [run for run in runs.staged() if run.kind == DELETE]


def record_deletions(home: Home, knowledge: Knowledge, past: Past) -> Run | None:
    """Returns the run to promote. The loss of an unusual share of a scope is staged instead."""
    runs = Runs(home)
    waiting = _still_waiting(runs, knowledge)
    missing = missing_facts(knowledge, past.ledger)
    lost = [pair for pair in _lost(knowledge, past, missing) if pair[1].id not in waiting]
    for scope, held in _unusual(lost, past).items():
        _hold(home, past, [pair for pair in lost if scope_of_path(pair[0]) == scope], held)
        waiting |= {fact.id for path, fact in lost if scope_of_path(path) == scope}
    lost = [pair for pair in lost if pair[1].id not in waiting]
    knowledge.start_run(lost)
    _entomb(knowledge, lost)
    _entomb_the_rest(knowledge, past, missing, waiting)
    _end_disputes(knowledge)
    vanished = [Operation(DELETE, target=path) for path in dict(lost) if not knowledge.as_read.get(path)]
    return _backed_up(home, past, runs.new(DELETE, vanished), lost) if lost else None


def apply_deletions(knowledge: Knowledge, run: Run) -> None:
    """Carry out a deletion that was held."""
    if run.kind == DELETE:
        lost = [(f"{op.scope}/{op.topic}.md", op.fact) for op in run.operations if op.fact]
        knowledge.start_run(lost := [pair for pair in lost if not knowledge.fact(pair[1].id)])
        _entomb(knowledge, lost)
        _end_disputes(knowledge)


def undo_tombstones(knowledge: Knowledge, runs: Runs, run: Run) -> None:
    """For an undo: what the run deleted is deleted no more, and what it had brought back is deleted again."""
    if _is_about_deleting(runs, run):
        for change in run.changes:
            if change.before and not change.after:
                knowledge.lift_tombstone(change.before.id)
    if run.kind == "undo" and _is_about_deleting(runs, run):
        back = [(c.path_after, c.after) for c in run.changes if c.after and c.path_after and not c.before]
        _entomb(knowledge, [(path, fact) for path, fact in back if knowledge.fact(fact.id) == fact])


def _is_about_deleting(runs: Runs, run: Run) -> bool:
    undone = runs.get(int(run.operations[0].target)) if run.kind == "undo" else None
    return _is_about_deleting(runs, undone) if undone else run.kind in (DELETE, "sync")


def _lost(knowledge: Knowledge, past: Past, missing: dict[str, list[str]]) -> Lost:
    written = {path: past.note(path).facts for path in missing}
    pairs = ((path, written[path].get(name)) for path, ids in missing.items() for name in ids)
    return [(path, fact) for path, fact in pairs if fact and fact.id not in knowledge.tombstones.by_id]


def _unusual(lost: Lost, past: Past) -> dict[str, str]:
    totals = Counter(scope_of_path(path) for path, facts in past.ledger.items() for _ in facts)
    numbers = Counter(scope_of_path(path) for path, fact in lost if fact.live)
    return {
        scope: f"{number} of the {totals[scope]} facts in {scope} are gone from the notes"
        for scope, number in numbers.items()
        if is_unusual(number, totals[scope])
    }


def _hold(home: Home, past: Past, lost: Lost, why: str) -> None:
    operations = []
    for path, fact in lost:
        scope = scope_of_path(path)
        operations.append(Operation(DELETE, fact=fact, scope=scope, topic=path[len(scope) + 1 : -3]))
    run = replace(Runs(home).new(DELETE, operations), held=why)
    Runs(home).stage(_backed_up(home, past, run, lost), {})


def _backed_up(home: Home, past: Past, run: Run, lost: Lost) -> Run:
    """From these an undo gets the headings and the user's own paragraphs."""
    back_up(home, run, {path: text for path in dict(lost) if (text := past.text(path))})
    return run


def _still_waiting(runs: Runs, knowledge: Knowledge) -> set[str]:
    """A fact that has turned up again needs no decision."""
    waiting: set[str] = set()
    for run in held_deletions(runs):
        left = [op for op in run.operations if op.fact and not knowledge.fact(op.fact.id)]
        waiting |= {op.fact.id for op in left if op.fact}
        if not left:
            runs.close(run_to_json(replace(run, status="rejected", operations=[])))
        elif left != run.operations:
            runs.stage(replace(run, operations=left), {})
    return waiting


def _entomb(knowledge: Knowledge, lost: Lost) -> None:
    for path, fact in lost:
        _add_stone(knowledge, fact.id, path, text_hash(fact.text), fact.anchors)


def _entomb_the_rest(knowledge: Knowledge, past: Past, missing: dict[str, list[str]], waiting: set[str]) -> None:
    """Facts whose words are not known here: only the ledger lists them, or only a footnote is left."""
    for path, name in ((path, name) for path, ids in missing.items() for name in ids if name not in waiting):
        hashed, spans = past.ledger[path][name]
        _add_stone(knowledge, name, path, hashed, [Anchor(*span) for span in spans])
    for note in knowledge.notes.values():
        for fact, hashed in note.orphans.values():
            if not (knowledge.fact(fact.id) or fact.id in waiting or knowledge.unreadable):
                _add_stone(knowledge, fact.id, f"{note.scope}/", hashed, fact.anchors)


def _add_stone(knowledge: Knowledge, fact_id: str, path: str, hashed: str, anchors: list[Anchor]) -> None:
    if fact_id not in knowledge.tombstones.by_id:
        knowledge.add_tombstone(Tombstone(fact_id, "deleted", clock.now(), hashed, scope_of_path(path), tuple(anchors)))


def _end_disputes(knowledge: Knowledge) -> None:
    """Deleting one side of a dispute settles it. The other side may also be in a note that cannot be read."""
    for _, fact in knowledge.facts():
        standing = tuple(other for other in fact.disputes if other not in knowledge.tombstones.by_id)
        if standing != fact.disputes:
            knowledge.put(replace(fact, disputes=standing))
