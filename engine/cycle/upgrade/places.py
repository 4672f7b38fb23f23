"""Puts the facts of release 0.1.0 where they would be had it known projects and packages as this one does."""

from dataclasses import replace

from core.language.claims import same_claim
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import contest, join_twin
from core.notes.packages import package_in
from core.packages import are_separate
from core.projects import USER, scope_of
from core.runs import Operation
from core.session_packages import SessionPackages
from core.standing import statements
from core.types import Fact, anchors_of
from engine.compile.merge.by_rules import relations
from engine.store.apply.filing import Filing
from engine.store.workspace import Workspace


def mark_packages(workspace: Workspace, knowledge: Knowledge) -> None:
    """A fact that another package's had replaced is current again."""
    packages = SessionPackages(workspace.evidence, workspace.projects)
    for note, fact in list(knowledge.facts()):
        said_in = {packages.of(receipt.session) for receipt in statements(fact)}
        if note.scope != USER and _is_compiled(fact) and len(said_in) == 1 and (package := said_in.pop()):
            knowledge.put(marks.marked(fact, marks.PACKAGE, package))
    for _, fact in list(knowledge.facts()):
        heir = knowledge.fact(fact.superseded_by)
        if heir and are_separate(package_in(knowledge, fact), package_in(knowledge, heir)):
            knowledge.put(replace(fact, superseded_by="", superseded_on=""))


def return_to_projects(workspace: Workspace, knowledge: Knowledge) -> None:
    """A rule that was given in two worktrees of one repository was taken to hold in all projects."""
    atoms = workspace.atoms.all().values()
    local = {anchor for atom in atoms if not atom.general for anchor in anchors_of(atom.receipts)}
    local -= {anchor for atom in atoms if atom.general for anchor in anchors_of(atom.receipts)}
    filing = Filing(knowledge, workspace.home.config["merge.newNoteThreshold"])
    for note, fact in list(knowledge.facts(USER)):
        sessions = [workspace.evidence.session(receipt.session) for receipt in statements(fact)]
        project, *others = {info and workspace.projects.of(info) for info in sessions}
        if project and not others and fact.status == "current" and _is_compiled(fact) and local >= set(fact.anchors):
            filing.place(
                fact, Operation("add", scope=scope_of(project), project=project, topic=fact.topic or note.topic)
            )
    filing.finish([])


def settle_newcomers(knowledge: Knowledge, moved: list[Fact]) -> None:
    """Facts of projects that were joined have never met."""
    for relation, *ids in list(relations(knowledge, moved)):
        new, known = map(knowledge.fact, ids)
        if new and known and relation == "conflict":
            contest(knowledge, new.id, known.id, "differs")
        elif new and known and _are_twins(known, new):
            join_twin(knowledge, known, new)


def _are_twins(kept: Fact, other: Fact) -> bool:
    current = kept.status == other.status == "current"
    return current and _is_compiled(other) and kept.by == other.by and same_claim(kept.text, other.text)


def _is_compiled(fact: Fact) -> bool:
    """And the user has had no hand in it."""
    return fact.by in ("model", "rules") and not (fact.pinned or marks.is_placed(fact) or marks.is_settled(fact))
