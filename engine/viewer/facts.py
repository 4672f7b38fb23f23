"""Notes and facts, as the page shows them."""

from core.evidence import Evidence
from core.files import Json
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.markdown import unescape
from core.notes.note import Note
from core.notes.packages import package_of
from core.standing import edited_at, first_said, last_said, order, standing, times_said
from core.types import Fact, Receipt
from engine.recall.search.reading import receipt_record
from engine.viewer.excerpts import in_conversation

# Every receipt is in the file. So that it opens at once, only some have the turns around them:
IN_CONVERSATION = 5  # the first so many of a fact,
LATEST_FACTS = 3000  # for the latest so many facts.


def note_records(knowledge: Knowledge, evidence: Evidence) -> list[Json]:
    latest = sorted((fact for _, fact in knowledge.facts()), key=lambda fact: last_said(fact) or "", reverse=True)
    recent = {fact.id for fact in latest[:LATEST_FACTS]}
    return [_note(note, evidence, recent) for _, note in sorted(knowledge.notes.items())]


def fact_record(fact: Fact, evidence: Evidence, with_conversation: bool) -> Json:
    receipts, full = sorted(fact.receipts, key=_weight, reverse=True), IN_CONVERSATION * with_conversation
    return {
        "id": fact.id,
        "text": fact.text,
        "kind": fact.kind,
        "status": fact.status,
        "standing": standing(fact),
        "author": marks.author_of(fact),
        "words": marks.mark(fact, marks.WORDS),
        "pinned": fact.pinned,
        "times": times_said(fact),
        "first": first_said(fact),
        "edited": edited_at(fact),
        "at": last_said(fact),
        "supersededBy": fact.superseded_by,
        "supersededOn": fact.superseded_on,
        "disputes": fact.disputes,
        "receipts": [
            *(in_conversation(evidence, receipt) for receipt in receipts[:full]),
            *(receipt_record(evidence, receipt, 0) for receipt in receipts[full:]),
        ],
    }


def _weight(receipt: Receipt) -> tuple[object, ...]:
    """The user's own words lead, however often an agent has repeated them since."""
    return not receipt.context, receipt.role == "user", order(receipt)


def _note(note: Note, evidence: Evidence, recent: set[str]) -> Json:
    headings = {fact.id: unescape(heading) for heading, facts in note.sections().items() for fact in facts}
    facts = [
        fact_record(fact, evidence, fact.id in recent)
        | {"section": headings.get(fact.id, ""), "package": package_of(fact, note.scope)}
        for fact in note.live + [fact for fact in note.facts.values() if not fact.live]
    ]
    about = {"title": note.title, "summary": note.summary, "keywords": note.keywords}
    return {"path": note.path, "scope": note.scope, **about, "facts": facts}
