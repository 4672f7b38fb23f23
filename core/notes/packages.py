"""The monorepo package in which a fact was said."""

from core.notes import marks
from core.notes.knowledge import Knowledge
from core.projects import USER
from core.types import Fact


def package_of(fact: Fact, scope: str) -> str:
    """A fact that has come to hold in all projects is no longer one package's."""
    return "" if scope == USER else marks.mark(fact, marks.PACKAGE)


def package_in(knowledge: Knowledge, fact: Fact) -> str:
    return package_of(fact, knowledge.note_of(fact.id).scope)


def may_join(knowledge: Knowledge, known: Fact, new: Fact, scope: str) -> bool:
    """The same words are another fact in another package, since each can change alone."""
    own = knowledge.note_of(known.id).scope
    return USER in (own, scope) or package_of(known, own) == package_of(new, scope)
