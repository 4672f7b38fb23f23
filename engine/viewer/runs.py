"""The runs that changed the notes, and those that wait to."""

from itertools import islice

from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.knowledge import Change
from core.runs import Run, Runs
from engine.correct.changes import change_records, run_record
from engine.correct.review import staged_changes
from engine.viewer.facts import LATEST_FACTS, fact_record

RUNS = 40
CHANGES = 200  # Of a run that is decided. The page says how many it leaves out.


def run_records(home: Home, evidence: Evidence) -> Json:
    runs = Runs(home)
    decided = (run for run in map(runs.get, reversed(runs.ids())) if run and run.status != "staged")
    return {
        "staged": [_staged(run, changes, evidence) for run, changes in staged_changes(home)],
        "runs": [_run(run, run.changes, CHANGES) for run in islice(decided, RUNS)],
        "runCount": len(runs.ids()),
    }


def _staged(run: Run, changes: list[Change], evidence: Evidence) -> Json:
    """Whole, and with the receipts of its facts, since the user is to decide on it."""
    facts = [change.after for change in changes if change.after and not change.before]
    records = [fact_record(fact, evidence, n < LATEST_FACTS) for n, fact in enumerate(facts)]
    return {**_run(run, changes, None), "facts": records}


def _run(run: Run, changes: list[Change], most: int | None) -> Json:
    shown = [{key: each[key] for key in ("id", "change", "text", "note")} for each in change_records(changes)[:most]]
    return {**run_record(run, changes), "changes": shown, "changeCount": len(changes)}
