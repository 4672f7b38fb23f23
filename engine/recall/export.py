"""Facts as plain records, from the notes alone."""

from collections.abc import Iterator

from core.files import Json
from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.notes.packages import package_of
from core.standing import last_said, standing
from core.types import Fact


def export(knowledge: Knowledge) -> Iterator[Json]:
    return (fact_record(note, fact) for note, fact in knowledge.facts())


def fact_record(note: Note, fact: Fact) -> Json:
    return {
        "id": fact.id,
        "text": fact.text,
        "kind": fact.kind,
        "status": fact.status,
        "scope": note.scope,
        "project": note.project,
        "package": package_of(fact, note.scope) or None,
        "note": f"knowledge/{note.path}",
        "standing": standing(fact),
        "by": fact.by,
        "at": last_said(fact),
        "superseded_by": fact.superseded_by or None,
        "superseded_on": fact.superseded_on or None,
        "disputes": list(fact.disputes),
        "pinned": fact.pinned,
        "receipts": [
            {"role": r.role, "at": r.at, "session": r.session, "quote": r.quote, "context": r.context}
            for r in fact.receipts
        ],
    }
