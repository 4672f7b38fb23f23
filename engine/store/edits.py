"""Moving facts and settling disputes. These change the notes in memory; the caller promotes them."""

from dataclasses import replace

from core.errors import MemError
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import successor, supersede
from core.types import Fact, Receipt

RESOLVED_SESSION = "edit:resolve"


def move_fact(knowledge: Knowledge, fact: Fact, scope: str, topic: str, project: str | None) -> None:
    """What it replaced goes with it."""
    target = knowledge.open_note(scope, topic, project)
    history = [past for _, past in knowledge.facts() if not past.live and successor(knowledge, past.id) == fact]
    for each in (fact, *history):
        knowledge.put(marks.marked(replace(each, topic="", section=""), marks.PLACED), target)


def rivals_of(knowledge: Knowledge, fact: Fact) -> list[Fact]:
    """What it is in dispute with, or what has replaced it."""
    found = map(knowledge.fact, fact.disputes) if fact.live else [successor(knowledge, fact.id)]
    return list(filter(None, found))


def resolve(knowledge: Knowledge, fact: Fact, at: str, both: bool = False, against: Fact | None = None) -> None:
    """Make a fact current, which counts as the user saying it. With `against`, its other disputes stay open."""
    if fact.status == "current":
        raise MemError(f"Fact {fact.id} is current, and nothing disputes it. `mem review` lists the disputes.")
    rivals = rivals_of(knowledge, fact)
    if against and against not in rivals:
        raise MemError(f"Fact {fact.id} is not in dispute with {against.id}. `mem review` lists the disputes.")
    rivals = [against] if against else rivals
    left = tuple(name for name in fact.disputes if against and name != against.id)
    fact = marks.marked(replace(fact, disputes=left, superseded_by="", superseded_on=""), marks.SETTLED)
    if not both:
        fact = replace(fact, receipts=(*fact.receipts, Receipt("user", at, RESOLVED_SESSION, fact.text)))
    knowledge.put(fact)
    for rival in rivals:
        rival = marks.marked(knowledge.fact(rival.id) or rival, marks.SETTLED)
        if both:
            fact = marks.kept_apart(fact, rival)
            knowledge.put(fact)
            knowledge.put(
                marks.kept_apart(replace(rival, disputes=tuple(i for i in rival.disputes if i != fact.id)), fact)
            )
        else:
            supersede(knowledge, rival, fact)
