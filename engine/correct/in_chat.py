"""Corrections that an agent passes on. Each is the agent's word until the user's own words are found behind it."""

from dataclasses import replace

from core import clock
from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.lineage import reopen, restore, supersede
from core.projects import USER, scope_of
from core.standing import is_the_users_word
from core.types import Fact, Receipt
from engine.correct.users_words import EVERYWHERE, HERE, Correction, users_words
from engine.store.edits import move_fact
from engine.store.workspace import Workspace

SESSION = ":mcp"  # Ends the session of an agent's own receipt.
GIVEN_UP_DAYS = 30


def waiting(fact: Fact, old: str, moves: str, scope: str) -> Fact:
    """The fact, marked with what the agent asked for, and where."""
    return marks.marked(marks.marked(fact, marks.CORRECTS, old), marks.ASKS, f"{moves},{scope}")


def is_waiting(fact: Fact) -> bool:
    return bool(marks.mark(fact, marks.ASKS))


def confirm_waiting(workspace: Workspace) -> None:
    """For words that reached the transcript only after the call."""
    knowledge = workspace.reconcile_notes()
    for fact_id in [fact.id for _, fact in knowledge.facts() if is_waiting(fact)]:
        fact = knowledge.fact(fact_id)
        if fact and is_waiting(fact) and (words := words_behind(workspace, knowledge, fact)):
            knowledge.put(_unmarked(fact))
            workspace.promote(knowledge)  # Apart from the run, or its undo would make the fact wait again.
            carry_out(workspace, knowledge, fact, words)
            workspace.record(knowledge, "remember")


def words_behind(workspace: Workspace, knowledge: Knowledge, fact: Fact) -> Receipt | None:
    moves, scope = _asked(fact)
    old = knowledge.fact(marks.mark(fact, marks.CORRECTS))
    at = max((r.at for r in fact.receipts if r.at and r.session.endswith(SESSION)), default=None)
    if not at or clock.days_between(at, clock.now()) > GIVEN_UP_DAYS:
        return None
    if marks.mark(fact, marks.CORRECTS) and not (old and old.superseded_by in ("", fact.id)):
        return None
    others = [
        other
        for note, other in knowledge.facts()
        if note.scope in (scope, USER) and other.live and other.id != fact.id and not is_waiting(other)
    ]
    sessions = [info for info in workspace.evidence.sessions() if scope_of(workspace.projects.of(info)) == scope]
    text = "" if marks.mark(fact, marks.ENDING) else fact.text
    return users_words(workspace.evidence, sessions, Correction(at, text, old, moves, others))


def carry_out(workspace: Workspace, knowledge: Knowledge, asked: Fact, words: Receipt) -> None:
    """Make it the user's word. The agent's receipt stays as background, so a rewind of the user's takes it back."""
    moves, scope = _asked(asked)
    old = knowledge.fact(marks.mark(asked, marks.CORRECTS))
    earlier = tuple(replace(r, context=True) if r.session.endswith(SESSION) else r for r in asked.receipts)
    knowledge.put(fact := replace(_unmarked(asked), receipts=joined((words,), earlier)))
    general = bool(old and knowledge.note_of(old.id).scope == USER)
    if old and old.id != fact.id and not (general and moves == HERE and old.text != fact.text):
        _replace(knowledge, old, fact.id)
    restore(knowledge, _now(knowledge, fact.id))
    reopen(knowledge, fact.id)
    goes = USER if moves == EVERYWHERE or (general and moves != HERE) else scope
    if knowledge.note_of(fact.id).scope != goes:
        beside = old or fact
        topic = beside.topic or knowledge.note_of(beside.id).topic
        session = workspace.evidence.session(words.session)
        project = workspace.projects.of(session) if session and goes == scope else None
        move_fact(knowledge, _now(knowledge, fact.id), goes, topic, project)


def _replace(knowledge: Knowledge, old: Fact, fact_id: str) -> None:
    """The agent's earlier tries at the same correction go with the old fact."""
    fact = _now(knowledge, fact_id)
    knowledge.put(replace(fact, kind=old.kind if is_the_users_word(old) else fact.kind, pinned=old.pinned))
    tries = [
        f.id for _, f in knowledge.facts() if f.live and f.by == "agent" and marks.mark(f, marks.CORRECTS) == old.id
    ]
    for loser in (*tries, old.id):
        supersede(knowledge, _unmarked(_now(knowledge, loser)), _now(knowledge, fact_id))


def _asked(fact: Fact) -> tuple[str, str]:
    moves, _, scope = marks.mark(fact, marks.ASKS).partition(",")
    return moves, scope


def _unmarked(fact: Fact) -> Fact:
    return marks.marked(marks.marked(fact, marks.CORRECTS, ""), marks.ASKS, "")


def _now(knowledge: Knowledge, fact_id: str) -> Fact:
    return knowledge.note_of(fact_id).facts[fact_id]
