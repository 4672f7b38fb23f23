"""A run is a set of operations on the notes: staged first, and then promoted with a record of what it changed."""

import shutil
from dataclasses import dataclass, field, fields
from pathlib import Path

from core import clock
from core.errors import Damaged
from core.files import MISSHAPEN, Json, read_json, write_atomic, write_json
from core.home import Home
from core.notes.knowledge import Change
from core.records import fact_from_json, to_json
from core.types import Fact


@dataclass(frozen=True, slots=True)
class Operation:
    """Self-contained, so that it can be applied to the notes as they are later. engine/store/apply does that."""

    op: str
    atom: str = ""
    fact: Fact | None = None  # The atom as a fact of its own.
    target: str = ""
    scope: str = ""
    project: str | None = None
    topic: str = ""
    section: str = ""
    text: str = ""  # A refined wording, a summary, or the reason for a discard.
    title: str = ""
    keywords: tuple[str, ...] = ()
    how: str = ""  # Of a contradiction: "changed", "differs" or "unsure".
    by: str = ""  # The backend that proposed it.
    turns: tuple[str, ...] = ()  # Of a retraction.
    made_by: str = ""  # Of a removal: it applies only while the fact is still this maker's.
    state: str = (
        ""  # Of a removal: it applies only while the fact is as it was then. See engine/store/apply/removals.py.
    )
    fate: str = ""  # Of a discard that is not a model's judgement.


@dataclass(slots=True)
class Run:
    id: int
    kind: str
    at: str
    operations: list[Operation] = field(default_factory=list)
    status: str = "staged"  # Then "promoted", "rejected" or "undone".
    held: str = ""  # Why it waits for review although promotion is automatic.
    changes: list[Change] = field(default_factory=list)


class Runs:
    """A staged run is `staged.json`, so that finding those few reads none of the others."""

    def __init__(self, home: Home) -> None:
        self._folder = home.runs

    def new(self, kind: str, operations: list[Operation]) -> Run:
        return Run(max(self.ids(), default=0) + 1, kind, clock.now(), operations)

    def ids(self) -> list[int]:
        return sorted(int(path.name) for path in self._folder.glob("*") if path.name.isdecimal())

    def folder(self, run_id: int) -> Path:
        return self._folder / f"{run_id:06}"

    def get(self, run_id: int) -> Run | None:
        for path in (self.folder(run_id) / "run.json", self.folder(run_id) / "staged.json"):
            if record := read_json(path):
                try:
                    return run_from_json(record)
                except MISSHAPEN as error:
                    raise Damaged(path) from error
        return None

    def staged(self) -> list[Run]:
        runs = (self.get(int(path.parent.name)) for path in sorted(self._folder.glob("*/staged.json")))
        return [run for run in runs if run and run.status == "staged"]

    def stage(self, run: Run, preview: dict[str, str | None]) -> None:
        for path, text in preview.items():
            if text is not None:
                write_atomic(self.folder(run.id) / "notes" / path, text)
        write_json(self.folder(run.id) / "staged.json", run_to_json(run))

    def close(self, record: Json) -> None:
        """Record a run that is no longer staged."""
        folder = self.folder(record["id"])
        write_json(folder / "run.json", record)
        shutil.rmtree(folder / "notes", ignore_errors=True)
        (folder / "staged.json").unlink(missing_ok=True)
        # An undo puts its run out of force. Undoing the undo brings that back, and so on down.
        for operation in record["operations"]:
            if operation["op"] == "undo" and (earlier := self.get(int(operation["target"]))):
                self.close(run_to_json(earlier) | {"status": "promoted" if record["status"] == "undone" else "undone"})


def run_to_json(run: Run) -> Json:
    changes = [
        [*(fact and to_json(fact) for fact in (change.before, change.after)), change.path_before, change.path_after]
        for change in run.changes
    ]
    head = {"id": run.id, "kind": run.kind, "at": run.at, "status": run.status, "held": run.held}
    return {**head, "operations": [_operation_to_json(operation) for operation in run.operations], "changes": changes}


def run_from_json(record: Json) -> Run:
    changes = [
        Change(before and fact_from_json(before), after and fact_from_json(after), path_before, path_after)
        for before, after, path_before, path_after in record["changes"]
    ]
    operations = [_operation_from_json(operation) for operation in record["operations"]]
    return Run(record["id"], record["kind"], record["at"], operations, record["status"], record["held"], changes)


_FIELDS = [field.name for field in fields(Operation)]


def _operation_to_json(operation: Operation) -> Json:
    record = {name: value for name in _FIELDS if (value := getattr(operation, name))}
    return {**record, "fact": to_json(operation.fact)} if operation.fact else record


def _operation_from_json(record: Json) -> Operation:
    values = {name: record[name] for name in _FIELDS if name in record}
    values["fact"] = fact_from_json(record["fact"]) if "fact" in record else None
    values.update({name: tuple(record.get(name, ())) for name in ("keywords", "turns")})
    return Operation(**values)
