"""Turns pending atoms into the operations of one run."""

from dataclasses import dataclass, replace
from functools import partial

from core.atoms import Fate, Reads
from core.errors import Unavailable
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.runs import Operation
from core.session_packages import SessionPackages
from core.set_aside import CLAIM, describe_bug
from core.standing import order
from core.types import Atom
from engine.compile.merge.by_model import ModelMerge
from engine.compile.merge.by_rules import propose_by_rules
from engine.compile.merge.endings import is_ending, overtaking, unmatched
from engine.compile.merge.sifting import Sifter
from engine.compile.models.choice import Choice
from engine.compile.models.gateway import Gateway
from engine.compile.models.tries import exhausted
from engine.store.apply.operations import apply
from engine.store.apply.removals import model_has_read, outdone_rules
from engine.store.staging import RunReport
from engine.store.workspace import Workspace

UNMERGED = ("", "parked", "declined", "undone")  # Fates, of which "" is none yet.


def is_small_discard(fate: Fate) -> bool:
    return fate.fate == "discarded" and "small" in fate.by


def pending_atoms(workspace: Workspace, again: tuple[str, ...] = ()) -> list[Atom]:
    """Oldest first. `again` names what is offered once more: "parked", or "small" for a small model's discards."""
    fates = workspace.atoms.fates()
    staged = {operation.atom for run in workspace.runs.staged() for operation in run.operations}

    def is_open(fate: Fate | None) -> bool:
        return not fate or fate.fate in again or ("small" in again and is_small_discard(fate))

    atoms = (atom for atom in workspace.atoms.all().values() if is_open(fates.get(atom.id)) and atom.id not in staged)
    return sorted(atoms, key=lambda atom: (order(atom.receipts[0]), atom.id))


@dataclass
class Merge:
    workspace: Workspace
    gateway: Gateway
    route: Choice
    merge: Choice
    report: RunReport
    sifter: Sifter

    def propose(self, offered: list[Atom], removals: list[Operation]) -> list[Operation]:
        """Works on a scratch copy of the notes, so that each batch sees what the ones before it did."""
        knowledge, retracted = self.sifter.read(), self.workspace.evidence.retracted()
        reads = self.workspace.atoms.reads()
        strong = bool(self.merge.model and not self.merge.model.small)
        again = overtaking(self.workspace.atoms, self.workspace.projects, offered) if strong else []
        operations, atoms = self._screened(offered + again, knowledge, retracted, reads)
        if self.merge.backend and not strong:  # Only a strong model can tell what an ending ends.
            operations += [unmatched(atom, "code") for atom in atoms if is_ending(atom)]
            atoms = [atom for atom in atoms if not is_ending(atom)]
        operations += _retractions(knowledge, retracted)
        removals = removals or self._outdone(knowledge, reads, {atom.id for atom in atoms})
        sessions = {op.target: _sessions(knowledge, op.target) for op in removals}
        knowledge, operations = self._applied(knowledge, removals + operations, [])
        if self.merge.backend == "rules":
            operations += self._by_rules(knowledge, atoms)
        elif self.merge.model:
            operations += self._by_model(knowledge, atoms, operations)
        fates = {operation.atom: operation.fate for operation in operations}
        left = [atom for atom in offered if fates.get(atom.id, "parked") == "parked"]
        self.report.pending = sum(atom.id not in fates and not self._is_aside(atom.id) for atom in left)
        # A fact goes only once what replaces it has been merged.
        unfinished = {atom.receipts[0].session for atom in left}
        return [op for op in operations if op.op != "remove" or not sessions.get(op.target, set()) & unfinished]

    def _outdone(self, knowledge: Knowledge, reads: Reads, in_hand: set[str]) -> list[Operation]:
        """The rules' facts stay for as long as a model's atoms from their sessions have not reached the notes."""
        removals = outdone_rules(knowledge, reads) if self.merge.backend else []
        if not removals:
            return []
        fates = {atom: fate.fate for atom, fate in self.workspace.atoms.fates().items()}
        atoms = (atom for atom in self.workspace.atoms.all().values() if atom.by == "model" and atom.id not in in_hand)
        unfinished = {r.session for atom in atoms if fates.get(atom.id, "") in UNMERGED for r in atom.receipts}
        staged = {op.target for run in self.workspace.runs.staged() for op in run.operations if op.op == "remove"}
        return [op for op in removals if op.target not in staged and not _sessions(knowledge, op.target) & unfinished]

    def _by_rules(self, knowledge: Knowledge, atoms: list[Atom]) -> list[Operation]:
        try:
            return list(propose_by_rules(knowledge, atoms))
        except Exception:
            sound = self.sifter.atoms(atoms, lambda part: list(propose_by_rules(knowledge, part)))
            return list(propose_by_rules(knowledge, sound))

    def _by_model(self, knowledge: Knowledge, atoms: list[Atom], before: list[Operation]) -> list[Operation]:
        assert self.merge.model
        merger = ModelMerge(self.gateway, self.route.model, self.merge.model, self.report.failures)
        operations: list[Operation] = []
        ignored: list[str] = []
        for wave in merger.waves(atoms):
            proposed: list[Operation] = []
            try:
                self._ask(merger, knowledge, wave, proposed)
            except Unavailable as error:
                self.report.failures.append(str(error))
                operations += proposed
                break
            knowledge, proposed = self._applied(knowledge, proposed, before + operations)
            operations += proposed
            handled = {operation.atom for operation in proposed}
            ignored += [atom.id for batch in wave.values() for atom in batch if atom.id not in handled]
        parked = sorted(exhausted(self.workspace.home, [atom for atom in ignored if not self._is_aside(atom)]))
        return operations + [Operation("discard", atom, fate="parked", by="code") for atom in parked]

    def _ask(self, merger: ModelMerge, knowledge: Knowledge, wave: dict[str, list[Atom]], out: list[Operation]) -> None:
        try:
            return merger.propose(knowledge, wave, out)
        except Exception as error:
            describe_bug(error)
        out.clear()
        for scope, atoms in wave.items():  # What was answered is stored, and is not paid for again.
            proposed: list[Operation] = []
            try:
                if atoms := self.sifter.atoms(atoms, partial(merger.rehearse, knowledge, scope)):
                    merger.propose(knowledge, {scope: atoms}, proposed)
                out += proposed
            except Exception as error:
                for atom in atoms:
                    self.sifter.aside.add(CLAIM, atom.id, error)
        return None

    def _applied(
        self, knowledge: Knowledge, operations: list[Operation], before: list[Operation]
    ) -> tuple[Knowledge, list[Operation]]:
        try:
            apply(knowledge, operations, self.sifter.threshold)
        except Exception:
            operations = self.sifter.operations(operations, before)
            knowledge = self.sifter.applied(before, operations)
        return knowledge, operations

    def _is_aside(self, atom: str) -> bool:
        return self.sifter.aside.holds(CLAIM, atom)

    def _screened(
        self, atoms: list[Atom], knowledge: Knowledge, retracted: set[str], reads: Reads
    ) -> tuple[list[Operation], list[Atom]]:
        """Settle what no model need see. The rest get the name that their project has now."""
        operations, kept = [], []
        projects = self.workspace.projects
        packages = SessionPackages(self.workspace.evidence, projects)
        for atom in atoms:
            with self.sifter.aside.guard(CLAIM, atom.id):
                receipts = tuple(receipt for receipt in atom.receipts if receipt.turn not in retracted)
                if settled := _settled(replace(atom, receipts=receipts), knowledge, reads):
                    operations.append(settled)
                else:
                    project, package = projects.current(atom.project), packages.of(receipts[0].session)
                    kept.append(replace(atom, receipts=receipts, project=project, package=package))
        return operations, kept


def _settled(atom: Atom, knowledge: Knowledge, reads: Reads) -> Operation | None:
    if all(receipt.context for receipt in atom.receipts):
        return Operation("discard", atom.id, fate="retracted", by="code")
    if atom.by == "rules" and model_has_read(atom.receipts, reads):
        return Operation("discard", atom.id, fate="replaced", by="code")
    if knowledge.tombstones.blocks(atom.text, "", atom.receipts):
        return Operation("discard", atom.id, fate="blocked", text="the user deleted it", by="code")
    return None


def _retractions(knowledge: Knowledge, retracted: set[str]) -> list[Operation]:
    found = ((fact, tuple(r.turn for r in fact.receipts if r.turn in retracted)) for _, fact in knowledge.facts())
    return [
        Operation("retract", target=fact.id, turns=turns)
        for fact, turns in found
        if turns and not marks.is_settled(fact)
    ]


def _sessions(knowledge: Knowledge, fact_id: str) -> set[str]:
    fact = knowledge.fact(fact_id)
    return {receipt.session for receipt in fact.receipts} if fact else set()
