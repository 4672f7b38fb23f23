"""The operation that every proposal starts from."""

from core.notes import marks
from core.projects import USER, scope_of
from core.runs import Operation
from core.text import digest
from core.types import Atom, Fact
from engine.compile.models.schemas import ENDED


def scope_for(atom: Atom) -> str:
    return USER if atom.general else scope_of(atom.project)


def fact_id_for(atom: Atom) -> str:
    """The same on every machine that reads the same words in the same turn."""
    return digest(atom.receipts[0].turn, atom.receipts[0].start, atom.text)


def fact_of(atom: Atom) -> Fact:
    fact = Fact(fact_id_for(atom), atom.text, "fact" if atom.kind == ENDED else atom.kind, atom.receipts, atom.by)
    return marks.marked(fact, marks.PACKAGE, "" if atom.general else atom.package)


def addition(atom: Atom, by: str) -> Operation:
    return Operation("add", atom.id, fact_of(atom), scope=scope_for(atom), project=atom.project, by=by)
