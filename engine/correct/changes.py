"""A run's changes in plain words, for `log`, `review` and the viewer."""

from collections import Counter
from collections.abc import Iterable

from core.files import Json
from core.notes.knowledge import Change
from core.notes.marks import RETIRED, author_of
from core.runs import Run

VERBS = (
    "added", "superseded", "retired", "restored", "reworded", "disputed", "resolved", "removed", "moved", "pinned",
    "unpinned", "confirmed", "updated",
)  # fmt: skip


def verb_for(change: Change) -> str:
    old, new = change.before, change.after
    if not new:
        return "removed"
    if not new.live and (not old or old.live):
        return "retired" if new.superseded_by == RETIRED else "superseded"
    if new.disputes and not (old and old.disputes):
        return "disputed"
    if not old:
        return "added"
    differences = {
        "restored": new.live and not old.live,
        "reworded": new.text != old.text,
        "resolved": old.disputes and not new.disputes,
        "pinned" if new.pinned else "unpinned": new.pinned != old.pinned,
        "confirmed": len(new.receipts) > len(old.receipts),
        "moved": change.path_before != change.path_after,
    }
    return next((verb for verb, differs in differences.items() if differs), "updated")


def change_records(changes: Iterable[Change]) -> list[Json]:
    """By note, and within a note what was added first."""
    return sorted(map(_record, changes), key=lambda record: (record["note"], VERBS.index(record["change"])))


def run_record(run: Run, changes: list[Change]) -> Json:
    counts = Counter(map(verb_for, changes))
    undoes = next((int(operation.target) for operation in run.operations if operation.op == "undo"), None)
    head = {"id": run.id, "kind": run.kind, "at": run.at, "status": run.status, "held": run.held or None}
    return {**head, "undoes": undoes, "counts": {verb: counts[verb] for verb in VERBS if counts[verb]}}


def tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {verb}" for verb, number in counts.items())


def _record(change: Change) -> Json:
    fact = change.after or change.before
    assert fact
    moved = change.path_before and change.path_after and change.path_before != change.path_after
    return {
        "change": verb_for(change),
        "id": fact.id,
        "text": fact.text,
        "author": author_of(fact),
        "was": change.before.text if change.before and change.before.text != fact.text else None,
        "note": f"knowledge/{change.path_after or change.path_before}",
        "from": f"knowledge/{change.path_before}" if moved else None,
        "superseded_by": fact.superseded_by or None,
    }
