"""Turns the shared branch into a staged run. Nothing a teammate says reaches the notes until it is adopted."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core import clock
from core.atoms import Fate
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.projects import scope_of
from core.runs import Operation, Run, run_to_json
from core.text import digest, text_hash
from core.types import Atom, Fact, Receipt
from engine.compile.merge.by_rules import propose_by_rules
from engine.compile.merge.proposal import addition
from engine.exchange.share.branch import Contents, Published, path_of
from engine.exchange.share.publish import published_here
from engine.store.apply.operations import apply
from engine.store.staging import RunReport, stage
from engine.store.workspace import Workspace

KIND = "team"
OFFERED = "offered"  # A fate, so that no merge takes the atom for pending and promotes it unseen.

_TURN = "team-"


@dataclass
class Pulled:
    run: Run | None = None
    offered: list[Published] = field(default_factory=list)
    withdrawn: list[Fact] = field(default_factory=list)
    disputed: int = 0


def pull(workspace: Workspace, project: str, contents: Contents) -> Pulled:
    """A pull that was never reviewed is brought up to date, so a fact withdrawn meanwhile is not adopted."""
    knowledge, scope = workspace.reconcile_notes(), scope_of(project)
    runs = [run for run in map(workspace.runs.get, workspace.runs.ids()) if run and run.kind == KIND]
    runs = [run for run in runs if any(operation.scope == scope for operation in run.operations)]
    declined = [op for run in runs if run.status in ("rejected", "undone") for op in run.operations]
    withdrawals = [op for op in _withdrawals(knowledge, project, contents) if op not in declined]
    pulled = Pulled(withdrawn=[fact for op in withdrawals if (fact := knowledge.fact(op.target))])
    apply(knowledge, withdrawals, workspace.home.config["merge.newNoteThreshold"])
    offers = _offers(workspace, knowledge, project, contents, {operation.atom for operation in declined})
    pulled.offered = list(offers.values())
    known = workspace.atoms.all()
    workspace.atoms.settle(Fate(atom.id, OFFERED, by=KIND) for atom in offers if atom.id not in known)
    workspace.atoms.add(atom for atom in offers if atom.id not in known)
    _stage(workspace, runs, [*withdrawals, *_additions(knowledge, offers)], pulled)
    return pulled


def _stage(workspace: Workspace, runs: list[Run], operations: list[Operation], pulled: Pulled) -> None:
    waiting = next((run for run in runs if run.status == "staged"), None)
    if operations:
        pulled.run = replace(waiting, operations=operations) if waiting else workspace.runs.new(KIND, operations)
        shutil.rmtree(workspace.runs.folder(pulled.run.id) / "notes", ignore_errors=True)
        stage(workspace, pulled.run, report := RunReport())
        pulled.disputed = report.disputed
    elif waiting:
        workspace.runs.close(run_to_json(replace(waiting, status="rejected", operations=[])))


def _turn(project: str, shared: Published) -> str:
    """Stands where a conversation's turn would, so a deleted fact stays deleted and a withdrawn one is retracted."""
    return f"{_TURN}{shared.card.id}-{digest(project, text_hash(shared.card.text))}"


def _atom(project: str, shared: Published) -> Atom:
    """Its receipt is a document's and never the user's, so whatever its kind it has no standing."""
    card = shared.card
    at = min(filter(None, [card.date and f"{card.date}T00:00:00Z", shared.at, clock.now()]))
    session = f"team:{shared.author.email or shared.author.name}"
    receipt = Receipt("document", at, session, card.text, _turn(project, shared), 0, len(card.text))
    return Atom(digest(receipt.turn, shared.commit, length=12), card.text, card.kind, (receipt,), project, False, KIND)


def _withdrawals(knowledge: Knowledge, project: str, contents: Contents) -> Iterator[Operation]:
    """A fact that the user has since edited or said themselves only loses the teammate's receipt."""
    current = {_turn(project, shared) for shared in contents.facts.values()}
    for _, fact in knowledge.facts():
        if marks.mark(fact, marks.TEAM) == scope_of(project) and not fact.pinned:
            turns = [r.turn for r in fact.receipts if r.turn.startswith(_TURN) and r.turn not in current]
            if gone := tuple(turn for turn in turns if path_of(turn.split("-")[1]) not in contents.refused):
                yield Operation("retract", target=fact.id, turns=gone, scope=scope_of(project), by=KIND)


def _offers(
    workspace: Workspace, knowledge: Knowledge, project: str, contents: Contents, declined: set[str]
) -> dict[Atom, Published]:
    scope, fates, mine = scope_of(project), workspace.atoms.fates(), published_here(workspace.home)
    words = {text_hash(fact.text) for _, fact in knowledge.facts(scope)}
    turns = {receipt.turn for _, fact in knowledge.facts() for receipt in fact.receipts}
    offers = {}
    for name, shared in sorted(contents.facts.items()):
        atom = _atom(project, shared)
        own = name in mine or knowledge.fact(name) or name in knowledge.tombstones.by_id
        held = text_hash(atom.text) in words or atom.receipts[0].turn in turns
        decided = atom.id in declined or (atom.id in fates and fates[atom.id].fate != OFFERED)
        if not (own or held or decided or knowledge.tombstones.blocks(atom.text, scope, atom.receipts)):
            offers[atom] = shared
            words.add(text_hash(atom.text))
    return offers


def _additions(knowledge: Knowledge, offers: dict[Atom, Published]) -> Iterator[Operation]:
    """Always a fact of its own, in the teammate's name. A conflict is a dispute, whichever side spoke last."""
    added = {}
    for atom, shared in offers.items():
        operation = addition(atom, KIND)
        assert operation.fact
        label = ((marks.AUTHOR, shared.author.name), (marks.TEAM, operation.scope))
        fact = marks.marked(replace(operation.fact, extra=label), marks.COMPARE, marks.FOR_A_MODEL)
        added[atom.id] = replace(operation, fact=fact, topic=shared.card.topic)
    yield from added.values()
    for found in propose_by_rules(knowledge, list(offers)):
        if found.op == "contradict":
            yield replace(added[found.atom], op="contradict", target=found.target, how="unsure", by=found.by)
