"""Moving facts and settling disputes. These change the notes in memory; the caller promotes them."""

from dataclasses import replace

from core.errors import MemError
from core.notes.knowledge import Knowledge
from core.notes.lineage import successor, supersede
from core.notes.markdown import unescape
from core.notes.marks import SETTLED, kept_apart, marked
from core.notes.note import Note
from core.types import PLACED, Fact, Receipt

RESOLVED_SESSION = "edit:resolve"


def move_fact(knowledge: Knowledge, fact: Fact, scope: str, topic: str, project: str | None) -> None:
    """What it replaced goes with it."""
    target = knowledge.open_note(scope, topic, project)
    history = [past for _, past in knowledge.facts() if not past.live and successor(knowledge, past.id) == fact]
    for each in (fact, *history):
        knowledge.put(marked(replace(each, topic="", section=""), *PLACED), target)


def fold_note(knowledge: Knowledge, note: Note, target: Note) -> None:
    """Empty one note into another, with whatever the user typed in it."""
    for fact in list(note.facts.values()):
        knowledge.put(fact, target, unescape(note.section_of(fact.id)))
    typed = [line for line in note.body if isinstance(line, str) and line.strip() and line[:2] != "# "]
    target.body += ["", *typed] if typed else []
    target.keywords = list(dict.fromkeys(target.keywords + note.keywords))
    target.user_keys, note.user_keys, note.body = target.user_keys or note.user_keys, [], []
    knowledge.touched.add(note.path)


def rivals_of(knowledge: Knowledge, fact: Fact) -> list[Fact]:
    """What it is in dispute with, or what has replaced it."""
    found = map(knowledge.fact, fact.disputes) if fact.live else [successor(knowledge, fact.id)]
    return list(filter(None, found))


def resolve(knowledge: Knowledge, fact: Fact, at: str, both: bool = False) -> None:
    """Make a fact current, which counts as the user saying it."""
    if fact.status == "current":
        raise MemError(f"Fact {fact.id} is current, and nothing disputes it. `mem review` lists the disputes.")
    rivals = rivals_of(knowledge, fact)
    fact = marked(replace(fact, disputes=(), superseded_by="", superseded_on=""), SETTLED)
    if not both:
        fact = replace(fact, receipts=(*fact.receipts, Receipt("user", at, RESOLVED_SESSION, fact.text)))
    knowledge.put(fact)
    for rival in rivals:
        rival = marked(knowledge.fact(rival.id) or rival, SETTLED)
        if both:
            fact = kept_apart(fact, rival)
            knowledge.put(fact)
            knowledge.put(kept_apart(replace(rival, disputes=tuple(i for i in rival.disputes if i != fact.id)), fact))
        else:
            supersede(knowledge, rival, fact)
