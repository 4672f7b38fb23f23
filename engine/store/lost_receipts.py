"""A note names a file of receipts that is gone: it is an older version, or was copied without knowledge/.receipts."""

from dataclasses import replace

from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.parse import EDIT_SESSION
from core.notes.thinning import SHOWN
from core.types import Fact
from engine.store.old_versions import Past


def restore_receipts(knowledge: Knowledge, past: Past) -> None:
    """From what code last wrote. While some are still missing the mark stays, since the file may only be late."""
    for _, fact in knowledge.facts():
        number = marks.mark(fact, marks.MORE).partition("-")[0]
        if number.isdecimal() and (known := _as_known(fact.id, past)):
            edits = tuple(receipt for receipt in fact.receipts if receipt.session == EDIT_SESSION)
            earlier = tuple(receipt for receipt in known.receipts if not (edits and receipt.session == EDIT_SESSION))
            restored = replace(fact, receipts=joined(earlier, fact.receipts))
            if not marks.mark(known, marks.MORE) and len(restored.receipts) >= int(number) + SHOWN:
                restored = marks.marked(restored, marks.MORE, "")
            if restored != fact:
                knowledge.put(restored)


def _as_known(fact_id: str, past: Past) -> Fact | None:
    if path := next((path for path, facts in past.ledger.items() if fact_id in facts), None):
        return past.note(path).facts.get(fact_id)
    change = past.last_changes.get(fact_id)
    return (change.after or change.before) if change else None
