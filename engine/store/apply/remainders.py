"""When only part of a fact has changed, the rest becomes a fact of its own, with the same receipts."""

from dataclasses import replace

from core.language.clashes import clash, is_part_of, rest_of
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.runs import Operation
from core.text import digest, one_line


def keep_rest(knowledge: Knowledge, fact_id: str, operation: Operation, section: str) -> None:
    """Call once a fact that was live has been contested."""
    old = knowledge.fact(fact_id)
    winner = old and knowledge.fact(old.superseded_by)
    if not (old and winner) or marks.mark(old, marks.ENDING):
        return
    text = rest_of(old.text, winner.text) if operation.by == "rules" else one_line(operation.text)
    if not is_part_of(text, old.text) or clash(text, winner.text):
        return
    note = knowledge.note_of(old.id)
    rest = replace(old, id=digest(old.id, text), text=text, superseded_by="", superseded_on="")
    if not knowledge.tombstones.blocks(text, note.scope, ()):
        knowledge.put(marks.marked(rest, marks.PART_OF, old.id), note, section)
