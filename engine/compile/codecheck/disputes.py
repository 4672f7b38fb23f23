"""Settles a dispute in which one side relies on a name that has left the code."""

from core.held_back import HeldBack
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.lineage import supersede
from core.notes.marks import is_settled
from core.runs import Runs
from core.standing import user_statements
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine.store.workspace import Workspace

KIND = "codecheck"


def any_decided(home: Home) -> bool:
    """It takes no lock. With `merge.autoPromote` off, every change is the user's to make."""
    scopes = {hold.scope for hold in HeldBack(home).holds.values() if hold.gone}
    return bool(scopes and home.config["merge.autoPromote"] and _decided(home, Knowledge(home.knowledge, scopes)))


def settle(workspace: Workspace) -> None:
    knowledge = workspace.reconcile_notes()
    for loser, winner in _decided(workspace.home, knowledge):
        supersede(knowledge, knowledge.fact(loser.id) or loser, winner)
    workspace.record(knowledge, KIND)


def _decided(home: Home, knowledge: Knowledge) -> list[tuple[Fact, Fact]]:
    """Each loser with its winner. A rule of the user's is only held back, and stays in `review`."""
    held, pairs = HeldBack(home), []
    for note, fact in knowledge.facts():
        hold = held.of(fact) if fact.disputes else None
        if hold and hold.gone and not (_is_the_users_rule(fact) or is_settled(fact)):
            rivals = filter(None, map(knowledge.fact, fact.disputes))
            pairs += [(fact, rival) for rival in rivals if rival.live and not HeldBack(home, note.scope).of(rival)][:1]
    undone = _undone(Runs(home)) if pairs else set()
    return [(loser, winner) for loser, winner in pairs if loser.id not in undone]


def _is_the_users_rule(fact: Fact) -> bool:
    return fact.kind in INSTRUCTIONS and bool(user_statements(fact))


def _undone(runs: Runs) -> set[str]:
    ours = (run for run in map(runs.get, runs.ids()) if run and run.kind == KIND and run.status == "undone")
    return {change.before.id for run in ours for change in run.changes if change.before}
