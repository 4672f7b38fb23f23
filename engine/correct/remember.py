"""Stores a statement that the user, or an agent, makes on purpose."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core import clock, sentinels
from core.errors import MemError
from core.language.clashes import may_clash, rivals_of
from core.language.kinds import kind_of
from core.language.nearest import Nearest
from core.language.words import terms
from core.notes.knowledge import Knowledge
from core.notes.lineage import successor, supersede
from core.notes.note import UNFILED
from core.precedence import SKEW_DAYS
from core.projects import USER
from core.runs import Operation, Run
from core.text import digest, one_line, slug
from core.types import Atom, Fact, Receipt
from engine.compile.merge.by_rules import propose_by_rules
from engine.compile.merge.proposal import addition, fact_of
from engine.compile.rules.claims import is_permission
from engine.compile.rules.topics import topic_of
from engine.correct import in_chat
from engine.store.apply.operations import apply
from engine.store.edits import move_fact
from engine.store.staging import RunReport, stage
from engine.store.workspace import Workspace
from input.redact import MARK, redact

MAX_LENGTH = 600
NAMED = 3
USER_SESSION = "edit:remember"


@dataclass(frozen=True)
class Statement:
    text: str
    scope: str
    project: str | None
    kind: str | None = None
    agent: str = ""  # The client that says it. Empty for the user.
    topic: str = ""
    replaces: str = ""
    pinned: bool = False
    package: str = ""
    ends: bool = False  # It only says that what it replaces is over.
    moves: str = ""  # Where an agent says that the user wants it to hold.


def remember(workspace: Workspace, knowledge: Knowledge, said: Statement) -> tuple[Fact, Run]:
    """Unless the user's own words bear it out, an agent's statement cannot overrule the user, or skip a review."""
    atom = _atom(knowledge, said)
    operations = _operations(knowledge, atom, said)
    assert operations[0].fact
    run = workspace.runs.new("remember", operations)
    fates = apply(knowledge, operations, workspace.home.config["merge.newNoteThreshold"], run.id)
    fact = knowledge.fact(fates[0].fact)
    if fact is None:
        raise MemError("The user deleted that from memory, so it was not stored again.")
    workspace.atoms.add([atom])
    if not said.agent:
        _as_asked(knowledge, fact, said)
    elif not _as_the_users(workspace, knowledge, fact, said) and not workspace.home.config["merge.autoPromote"]:
        stage(workspace, run, RunReport())
        return fact, run
    workspace.promote(knowledge, run, fates)
    return knowledge.fact(fact.id) or fact, run


def may_replace(knowledge: Knowledge, fact: Fact) -> list[Fact]:
    """Current facts that it is much like, and seems to go against. Code is not sure enough to retire them."""
    seen = {knowledge.note_of(fact.id).scope, USER}
    known = {other.id: other for note, other in knowledge.facts() if note.scope in seen and other.status == "current"}
    known.pop(fact.id, None)
    wording = " ".join([fact.text, *rivals_of(fact.text)])
    nearest = Nearest((key, other.text) for key, other in known.items()).to(wording, NAMED)
    return [known[key] for key in nearest if may_clash(fact.text, known[key].text)]


def time_of_saying(knowledge: Knowledge) -> str:
    """Now, but after the user's last word: times go by the second, and two commands can share one."""
    earlier = [r.at for _, fact in knowledge.facts() for r in fact.receipts if r.at]
    now = clock.now()
    stones = (stone.at for stone in knowledge.tombstones.by_id.values())
    recent = [
        at
        for at in (*earlier, *stones)
        if at >= now and clock.parse_time(at) and clock.days_between(now, at) < SKEW_DAYS
    ]
    return (datetime.fromisoformat(max(recent)[:19]) + timedelta(seconds=1)).isoformat() + "Z" if recent else now


def _atom(knowledge: Knowledge, said: Statement) -> Atom:
    text = sentinels.defuse(one_line(redact(one_line(redact(said.text)))))
    if not re.search(r"\w", text.replace(MARK, "")):
        raise MemError("That is only a secret, and secrets are never stored." if MARK in text else "There is no text.")
    if len(text) > MAX_LENGTH:
        raise MemError(
            f"That is {len(text):,} characters, and a fact has {MAX_LENGTH} at most. Give one point at a time."
        )
    if said.agent and not said.ends and is_permission(text):
        raise MemError("Permission to push, post, delete or spend is never remembered. Ask the user each time.")
    old = knowledge.fact(said.replaces)
    kind = said.kind or (old.kind if old else kind_of(text))
    at, by = time_of_saying(knowledge), "agent" if said.agent else "edit"
    receipt = (
        Receipt("assistant", at, slug(said.agent) + in_chat.SESSION, text)
        if said.agent
        else Receipt("user", at, USER_SESSION, text)
    )
    name = digest(by, said.scope, text, at, length=16)
    return Atom(name, text, kind, (receipt,), said.project, said.scope == USER, by, said.package)


def _operations(knowledge: Knowledge, atom: Atom, said: Statement) -> list[Operation]:
    """The rules find what it confirms or contradicts."""
    fact = replace(fact_of(atom), id=digest(atom.id))
    old = knowledge.fact(said.replaces)
    topic = (old and (old.topic or knowledge.note_of(old.id).topic)) or _topic(knowledge, said.scope, atom.text)
    if said.ends:
        proposed = [replace(addition(atom, "rules"), op="end", target=said.replaces, how="differs")]
    else:
        proposed = [operation for operation in propose_by_rules(knowledge, [atom]) if operation.atom]
    if old and said.agent and not said.ends:
        proposed.append(replace(proposed[0], op="contradict", target=old.id, how="differs"))
    return [replace(operation, fact=fact, scope=said.scope, topic=topic) for operation in proposed]


def _topic(knowledge: Knowledge, scope: str, text: str) -> str:
    """That of the most similar fact, if one is similar at all."""
    facts = {fact.id: (note, fact) for note, fact in knowledge.facts(scope) if fact.live}
    for key in Nearest((key, fact.text) for key, (_, fact) in facts.items()).to(text, 1):
        note, fact = facts[key]
        if len(terms(text) & terms(fact.text)) >= 2:
            return (fact.topic if note.topic == UNFILED else note.topic) or topic_of(text)
    return topic_of(text)


def _as_the_users(workspace: Workspace, knowledge: Knowledge, fact: Fact, said: Statement) -> bool:
    """Whether an agent's statement corrects something in the user's own words. If not, it waits for them."""
    old = said.replaces or (fact.disputes[0] if fact.by == "agent" and len(fact.disputes) == 1 else "")
    if not said.moves and old in ("", fact.id):
        return False
    knowledge.put(fact := in_chat.waiting(fact, old, said.moves, said.scope))
    if words := in_chat.words_behind(workspace, knowledge, fact):
        in_chat.carry_out(workspace, knowledge, fact, words)
    return bool(words)


def _as_asked(knowledge: Knowledge, fact: Fact, said: Statement) -> None:
    old = successor(knowledge, said.replaces)
    if old and old.id != fact.id:
        supersede(knowledge, old, fact)
    fact = knowledge.fact(fact.id) or fact
    kind, pinned = (old.kind, old.pinned) if old else (fact.kind, False)
    fact = replace(fact, kind=said.kind or kind, pinned=fact.pinned or said.pinned or pinned)
    knowledge.put(fact)
    if said.topic:
        move_fact(knowledge, fact, said.scope, said.topic, said.project)
