"""Takes back a run, fact by fact. What has happened to a fact since then stays."""

import contextlib
from dataclasses import dataclass, fields, replace

from core import clock
from core.atoms import Fate
from core.errors import BadNote, MemError
from core.files import read_lines
from core.notes.carry import joined
from core.notes.knowledge import Change, Knowledge, read_note_text
from core.notes.lineage import withdraw
from core.notes.markdown import unescape
from core.notes.marks import SETTLED, marked
from core.notes.note import Note, scope_of_path
from core.notes.parse import parse_note
from core.projects import scope_of
from core.runs import Operation, Run, Runs
from core.types import Fact
from engine.correct.projects import reverse_joins
from engine.store.deletions import undo_tombstones
from engine.store.workspace import Workspace

_OF_NO_FACT = ("forget", "join", "split")  # Runs that count although they list no change.


@dataclass
class Undone:
    run: Run  # The undo itself, which can be undone in its turn.
    kept: list[Fact]  # Facts that the run added, and that have been edited or said again since.


def run_to_undo(runs: Runs, run_id: int | None) -> Run:
    """Without an id, the latest run that changed something, so that each `undo` goes one further back."""
    if run_id is None:
        for run in filter(None, map(runs.get, reversed(runs.ids()))):
            if run.status == "promoted" and run.kind != "undo" and (run.changes or run.kind in _OF_NO_FACT):
                return run_to_undo(runs, run.id)
        raise MemError("There is no run to undo.")
    found = run_numbered(runs, run_id)
    if found.kind == "forget":
        raise MemError(f"Run {run_id} is a forget, which cannot be undone. `mem log` lists the runs that you can name.")
    if found.status == "staged":
        raise MemError(f"Run {run_id} is only staged. To drop it: mem review --reject {run_id}")
    if found.status != "promoted":
        raise MemError(f"Run {run_id} was {found.status} already. `mem log` lists the runs.")
    return found


def run_numbered(runs: Runs, run_id: int) -> Run:
    if run := runs.get(run_id):
        return run
    near = sorted(sorted(runs.ids(), key=lambda known: abs(known - run_id))[:3])
    raise MemError(f"There is no run {run_id}." + (f" The nearest: {', '.join(map(str, near))}." if near else ""))


def undo(workspace: Workspace, run: Run) -> Undone:
    knowledge = workspace.reconcile_notes()
    paths = {path for change in run.changes for path in (change.path_before, change.path_after) if path}
    if unreadable := sorted(paths & knowledge.unreadable.keys()):
        raise MemError(f"{knowledge.root / unreadable[0]} cannot be read, and the run changed it. Mend it first.")
    copies = _backups(workspace, run, paths)
    undo_tombstones(knowledge, workspace.runs, run)
    for change in run.changes:
        _restore(workspace, knowledge, change, copies)
    added = [change.after for change in run.changes if change.after and not change.before]
    kept = _take_out(knowledge, added)
    hold_in_place(workspace, knowledge, [change.before.id for change in run.changes if change.before])
    for path, copy in copies.items():
        _restore_layout(knowledge, path, copy)
    rejoined = reverse_joins(workspace, knowledge, run)
    reverse = workspace.runs.new("undo", [Operation("undo", target=str(run.id)), *rejoined])
    workspace.promote(knowledge, reverse, _earlier_fates(workspace, run, reverse))
    workspace.projects.save()
    return Undone(reverse, kept)


def hold_in_place(workspace: Workspace, knowledge: Knowledge, ids: list[str]) -> None:
    """Mark those of the facts that the next merge would take away again, as outdone by a model or as rewound."""
    read, retracted = workspace.atoms.reads()["model"], workspace.evidence.retracted()
    for fact in filter(None, map(knowledge.fact, ids)):
        outdone = fact.by == "rules" and all(r.n in read.get(r.session, ()) for r in fact.receipts)
        if outdone or any(receipt.turn in retracted for receipt in fact.receipts):
            knowledge.put(marked(fact, SETTLED))


def _restore(workspace: Workspace, knowledge: Knowledge, change: Change, copies: dict[str, Note]) -> None:
    old, new, path = change.before, change.after, change.path_before
    if not (old and path):
        return
    current = knowledge.fact(old.id)
    if (new and not current) or (current and not new) or (not current and old.id in knowledge.tombstones.by_id):
        return
    fact = _reverted(current, old, new) if current and new else old
    if current and knowledge.note_of(old.id).path != change.path_after:
        path = knowledge.note_of(old.id).path
    scope, copy = scope_of_path(path), copies.get(path)
    project = (copy and copy.project) or knowledge.scopes().get(scope) or _project_of(workspace, scope)
    note = knowledge.open_note(scope, path[len(scope) + 1 : -3], project, copy.title if copy else "")
    knowledge.put(fact, note, unescape(copy.section_of(old.id)) if copy else "")


def _reverted(current: Fact, old: Fact, new: Fact) -> Fact:
    untouched = (field.name for field in fields(Fact) if getattr(current, field.name) == getattr(new, field.name))
    fact = replace(current, **{name: getattr(old, name) for name in untouched})
    since = tuple(receipt for receipt in current.receipts if receipt not in new.receipts)
    if fact.text != old.text:  # A later wording may rest on the receipts that the run added.
        return replace(fact, receipts=current.receipts)
    return replace(fact, receipts=joined(old.receipts, since))


def _take_out(knowledge: Knowledge, added: list[Fact]) -> list[Fact]:
    pairs = [(fact, current) for fact in added if (current := knowledge.fact(fact.id))]
    kept = [
        now
        for then, now in pairs
        if now.pinned > then.pinned or len(joined(then.receipts, now.receipts)) > len(then.receipts)
    ]
    withdraw(knowledge, {now.id for _, now in pairs} - {fact.id for fact in kept})
    for _, fact in knowledge.facts():  # A dispute needs both sides.
        mutual = tuple(i for i in fact.disputes if not (other := knowledge.fact(i)) or fact.id in other.disputes)
        if mutual != fact.disputes:
            knowledge.put(replace(fact, disputes=mutual))
    return kept


def _backups(workspace: Workspace, run: Run, paths: set[str]) -> dict[str, Note]:
    """The notes as they were. Only the latest runs have these, and they give only headings and order."""
    copies = {}
    for path in paths:
        with contextlib.suppress(OSError, BadNote):
            copies[path] = parse_note(path, read_note_text(workspace.home.backups / f"{run.id:06}" / path), clock.now())
    return copies


def _restore_layout(knowledge: Knowledge, path: str, copy: Note) -> None:
    """A note whose facts are as they were also gets back its order, summary and keywords."""
    note = knowledge.notes.get(path)
    if note and note.facts == copy.facts and _typed(note) in (_typed(copy), []) and note.title == copy.title:
        if path not in knowledge.as_read or _typed(note) == _typed(copy):
            knowledge.notes[path] = copy
            knowledge.touched.add(path)
    elif note and not note.facts:
        note.set_summary("")


def _typed(note: Note) -> list[str]:
    prose = [line for line in note.body if isinstance(line, str) and line.strip() and not line.startswith("#")]
    return [*filter(None, note.user_keys), *prose]


def _earlier_fates(workspace: Workspace, run: Run, reverse: Run) -> list[Fate]:
    """An atom gets back the fate that it had. None becomes pending, or the next cycle would merge it again."""
    latest: dict[str, tuple[str, str]] = {}
    before: dict[str, tuple[str, str]] = {}
    for record in read_lines(workspace.atoms.fates_file):
        if record.get("run") == str(run.id):
            before.setdefault(record["atom"], latest.get(record["atom"], ("", "")))
        latest[record["atom"]] = record["fate"], record.get("fact", "")
    return [
        Fate(atom, fate if fact or fate == "declined" else "undone", fact, by="user", run=str(reverse.id))
        for atom, (fate, fact) in before.items()
    ]


def _project_of(workspace: Workspace, scope: str) -> str | None:
    projects = (
        name
        for info in workspace.evidence.sessions()
        if info.project
        for name in workspace.projects.names(info.project)
    )
    return next((project for project in projects if scope_of(project) == scope), None)
