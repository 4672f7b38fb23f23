"""A note that vanished whole and is back byte for byte was in the trash, or on its way through a sync tool."""

import contextlib
from dataclasses import replace

from core import clock
from core.files import Json
from core.home import Home
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.parse import parse_note
from core.notes.shelf import read_note_text
from core.notes.thinning import thinned
from core.promotion import DELETE
from core.runs import Run, Runs, run_to_json


def put_back(home: Home, knowledge: Knowledge, ledger: Json) -> list[str]:
    """Takes back the deletion of such notes, and returns them."""
    returned = [path for path in knowledge.buried if path not in ledger and _was_only_deleted(knowledge, path)]
    runs, back = Runs(home), []
    for run in filter(None, map(runs.get, reversed(runs.ids()))) if returned else ():
        found = [path for path in returned if path not in back and _vanished_in(home, run, path, knowledge)]
        for path in found:
            _revive(knowledge, path, _backup(home, run, path), compare=run.id != runs.ids()[-1])
        if found and all(change.path_before in found for change in run.changes):
            runs.close(run_to_json(replace(run, status="undone")))
        back += found
    return back


def _was_only_deleted(knowledge: Knowledge, path: str) -> bool:
    stones = knowledge.tombstones.by_id
    note = knowledge.notes.get(path)
    is_buried_whole = note is not None and not (note.facts or note.doubles)
    return is_buried_whole and all(name in stones and stones[name].why == "deleted" for name in knowledge.buried[path])


def _vanished_in(home: Home, run: Run, path: str, knowledge: Knowledge) -> bool:
    if run.kind == DELETE and run.status == "promoted" and path in (op.target for op in run.operations):
        with contextlib.suppress(OSError):
            return thinned(_backup(home, run, path))[0] == thinned(knowledge.as_read[path])[0]
    return False


def _backup(home: Home, run: Run, path: str) -> str:
    """It has every receipt, also those whose files went with the note."""
    return read_note_text(home.backups / f"{run.id:06}" / path)


def _revive(knowledge: Knowledge, path: str, text: str, compare: bool) -> None:
    """With `compare`, something learned while the note was away may have replaced one of its facts."""
    note = knowledge.notes[path] = parse_note(path, text, clock.now())
    del knowledge.buried[path]
    for fact in list(note.facts.values()):
        knowledge.lift_tombstone(fact.id)
        knowledge.put(marks.marked(fact, marks.COMPARE, marks.NEW) if compare and fact.live else fact, note)
