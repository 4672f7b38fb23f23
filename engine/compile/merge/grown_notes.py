"""When notes have grown, a model joins their twins and retires what is spent."""

from collections.abc import Iterator

from adapters.model import Model, Task
from core import state_files
from core.errors import BadReply
from core.files import read_cache, write_json
from core.notes import marks
from core.notes.note import Note
from core.projects.off_limits import OffLimits
from core.prompts import fenced, prompt
from core.runs import Operation
from core.standing import last_said, user_statements
from core.text import shorten
from core.types import Fact
from engine.compile.merge.tidy_checks import TidyChecks
from engine.compile.models.gateway import BYTES_PER_TOKEN, Gateway
from engine.compile.models.schemas import tidy_schema
from engine.compile.models.usage import Tally
from engine.store.staging import RunReport, promote_run, stage
from engine.store.workspace import Workspace

KIND = "tidy"
LARGE, GROWN = 10, 6  # A note is due when it has this many facts, and this many that no model has looked over.
ORDINARY_CALLS = 2  # One to read a session, and one to merge it.
SHARE = 16  # Beyond one note, tidying may add a sixteenth to the run's prompts.


def has_a_call_to_spare(tally: Tally) -> bool:
    """Nothing new costs nothing, and an ordinary session no third call. A quiet session or a long run pays."""
    return tally.calls not in (0, ORDINARY_CALLS)


def tidy_grown_notes(workspace: Workspace, gateway: Gateway, model: Model) -> RunReport:
    knowledge, file = workspace.reconcile_notes(), workspace.home.file(state_files.TIDIED)
    seen = set(read_cache(file).get("seen", ()))
    room = gateway.tally.tokens_in * BYTES_PER_TOKEN // SHARE
    excluded = OffLimits(workspace.home, workspace.projects)
    offered = [note for note in knowledge.notes.values() if not excluded.holds_notes(note.scope, note.project)]
    batches = list(_batches(offered, seen, room, model.input_budget))
    batches = batches[:1] if gateway.tally.calls < ORDINARY_CALLS else batches
    if not batches:
        return RunReport()
    asked = [_task(notes) for notes in batches]
    operations: list[Operation] = []
    for index, answer in gateway.ask_all(model, [task for task, _ in asked], lambda _: None, "Tidying"):
        seen.update(fact.id for note in batches[index] for fact in note.live)  # Even after a bad reply: it can wait.
        if not isinstance(answer, BadReply):
            operations += TidyChecks(asked[index][1], model.backend).operations(answer)
    report = _record(workspace, operations)
    write_json(file, {"seen": sorted(filter(knowledge.fact, seen))})
    return report


def _batches(offered: list[Note], seen: set[str], room: int, budget: int) -> Iterator[list[Note]]:
    """A scope's notes go together as far as they fit, since twins are often filed apart."""
    unseen = {note.path: sum(fact.id not in seen for fact in note.live) for note in offered}
    notes = sorted(offered, key=lambda note: (-unseen[note.path], note.path))
    due = [note for note in notes if len(note.live) >= LARGE and unseen[note.path] >= GROWN and _size(note) <= budget]
    for scope in dict.fromkeys(note.scope for note in due):
        first = next(note for note in due if note.scope == scope)
        batch, used = [first], _size(first)
        if used > room and first is not due[0]:
            return
        room -= used + len(prompt(KIND))
        for note in (note for note in notes if note.scope == scope and note is not first and unseen[note.path]):
            if (size := _size(note)) > min(room, budget):
                continue
            if used + size > budget:
                yield batch
                batch, used, room = [], 0, room - len(prompt(KIND))
            batch.append(note)
            used, room = used + size, room - size
        yield batch


def _size(note: Note) -> int:
    return sum(len(_entry("F100", fact).encode()) + 1 for fact in note.live)


def _entry(label: str, fact: Fact) -> str:
    who = f"user's {fact.kind}" if user_statements(fact) else "agent"
    return f"{label} ({who}, {(last_said(fact) or 'undated')[:10]}) {shorten(fact.text, 600)}"


def _task(notes: list[Note]) -> tuple[Task, dict[str, Fact]]:
    facts: dict[str, Fact] = {}
    lines = []
    for note in notes:
        lines.append(f"# {note.topic}")
        for fact in (fact for fact in note.live if fact.status == "current"):
            facts[label := f"F{len(facts) + 1}"] = fact
            lines.append(_entry(label, fact))
    labels = {fact.id: label for label, fact in facts.items()}
    near = ((label, labels.get(marks.mark(fact, marks.NEAR))) for label, fact in facts.items())
    lines += [f"({label} and {other} were once taken for one point.)" for label, other in near if other]
    return Task(KIND, prompt(KIND), fenced("notes", "\n".join(lines)), tidy_schema()), facts


def _record(workspace: Workspace, operations: list[Operation]) -> RunReport:
    """A fact whose tidying was undone, rejected or is still staged is left alone."""
    report = RunReport()
    runs = filter(None, map(workspace.runs.get, workspace.runs.ids() if operations else ()))
    offered = {op.target for run in runs if run.kind == KIND and run.status != "promoted" for op in run.operations}
    if fresh := [op for op in operations if not offered & {op.target, op.text if op.op == "join" else ""} - {""}]:
        run = workspace.runs.new(KIND, fresh)
        if workspace.home.config["merge.autoPromote"]:
            promote_run(workspace, run, report, guarded=True)
        else:
            stage(workspace, run, report)
    return report
