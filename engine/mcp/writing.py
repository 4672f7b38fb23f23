"""The tools that change memory, and what they tell the agent."""

import time
from pathlib import Path

from adapters.history import history_files
from core.errors import MemError
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.lineage import successor
from core.notes.packages import package_in
from core.packages import package_at
from core.projects import GENERAL, USER
from core.runs import Run
from core.standing import user_statements
from core.text import shorten
from core.types import Fact
from engine.compile.refresh.ingest import ingest_files
from engine.correct.in_chat import is_waiting
from engine.correct.placing import place_at
from engine.correct.remember import MAX_LENGTH, Statement, may_replace, remember
from engine.cycle.publish import changing
from engine.progress import Progress
from engine.recall.search.names import fact_named
from engine.store.workspace import Workspace

OPEN_SECONDS, OPEN_FILES = 900, 6


def write(home: Home, folder: str, client: str, text: str, kind: str | None, replaces: str, moves: str) -> str:
    """With no text, the fact that it replaces only ends."""
    with changing(home, Progress()) as workspace:
        scope, project = place_at(workspace, folder, GENERAL)  # Only the user speaks for every project.
        _read_open_sessions(workspace)
        knowledge = workspace.reconcile_notes()
        old = _current(home, knowledge, replaces, scope) if replaces else None
        said = Statement(
            text or shorten(f"No longer holds: {old and old.text}", MAX_LENGTH),
            scope,
            project,
            kind if text else "fact",
            client,
            replaces=old.id if old else "",
            package=package_in(knowledge, old) if old else package_at(folder),
            ends=not text,
            moves=moves,
        )
        fact, run = remember(workspace, knowledge, said)
    return _outcome(home, knowledge, fact, run, said)


def _read_open_sessions(workspace: Workspace) -> None:
    """The user's words are in a transcript that is still being written. Reading it calls no model."""
    since = time.time() - OPEN_SECONDS
    files = sorted((entry.stat().st_mtime, entry.path) for entry in history_files(workspace.home))
    ingest_files(workspace, [Path(path) for changed, path in files[-OPEN_FILES:] if changed > since])


def _current(home: Home, knowledge: Knowledge, name: str, scope: str) -> Fact:
    """Only what this project sees can be corrected from it, or suggested to it."""
    seen = fact_named(Knowledge(home.knowledge, list(dict.fromkeys([scope, USER, GENERAL]))), name)
    fact = knowledge.fact(seen.id) or seen
    if fact.live:
        return fact
    if heir := successor(knowledge, fact.id):
        raise MemError(f"{fact.id} was replaced already, by {heir.id}: {heir.text}")
    raise MemError(f"{fact.id} was retired already.")


def _outcome(home: Home, knowledge: Knowledge, fact: Fact, run: Run, said: Statement) -> str:
    if run.status == "staged":
        return f"Staged as run {run.id}. It waits for the user's review."
    old = knowledge.fact(said.replaces)
    ended = f"{old.id} is retired: disregard it from now on." if old and not old.live else ""
    corrects = (old and old.id != fact.id) or said.moves or (fact.by == "agent" and fact.live)
    if corrects and user_statements(fact) and not is_waiting(fact):
        where = "in every project" if knowledge.note_of(fact.id).scope == USER else "in this project"
        stored = "" if said.ends else f"{fact.id} holds {where}."
        return " ".join(filter(None, ["Found in the user's own words.", stored, ended]))
    if (old and old.live and old.id != fact.id) or said.moves:
        return _unconfirmed(home, fact, old, said)
    if fact.disputes:
        return f"Stored as {fact.id}, but it conflicts with {', '.join(fact.disputes)}. The user decides which holds."
    if said.ends:
        return ended
    if not fact.live:
        return f"The user has replaced that with {fact.superseded_by}, which stays current."
    if fact.by != "agent":
        return f"Known already: {fact.id}. {ended}".strip()
    near = [] if old else may_replace(knowledge, fact)
    hints = [
        f"If it takes the place of {other.id} ({shorten(other.text, 120)}), call again with `replaces`."
        for other in near
    ]
    return " ".join(filter(None, [f"Stored as {fact.id}, marked as reported by an agent.", ended, *hints]))


def _unconfirmed(home: Home, fact: Fact, old: Fact | None, said: Statement) -> str:
    stays = f"{old.id} stays as it is" if old and old.live else "it holds in this project only"
    retry = "" if said.ends else " If they did say it, call again with their wording and nothing added."
    by_hand = f" They can also run `{home.command} resolve {fact.id}`." if fact.disputes else ""
    return (
        f"Recorded as {fact.id}, on your word only: the user's latest messages do not bear it out, so {stays}.{retry}"
        f" It takes effect once they say plainly what should change, naming the fact.{by_hand}"
    )
