"""Empties one note into another."""

from core.notes.knowledge import Knowledge
from core.notes.markdown import unescape
from core.notes.note import Note


def fold_note(knowledge: Knowledge, note: Note, target: Note) -> None:
    """Whatever the user typed goes along. A target that is new, with the same title, takes the whole layout."""
    for fact_id in list(note.doubles):
        note.remove(fact_id)
    is_a_move, layout = target.is_empty and target.title == note.title, list(note.body)
    for fact in list(note.facts.values()):
        knowledge.put(fact, target, unescape(note.section_of(fact.id)))
    if is_a_move:
        target.body, target.bom, target.newline = layout, note.bom, note.newline
    elif typed := "\n".join(line for line in note.body if isinstance(line, str) and not _is_title(line, note)).strip():
        target.body += ["", *typed.split("\n")]
    target.keywords = list(dict.fromkeys(target.keywords + note.keywords))
    if not any(target.user_keys):  # Two sets could hold one key twice, so otherwise they stay where they are.
        target.user_keys, note.user_keys = note.user_keys, []
    note.body, note.keywords = [], []
    knowledge.touched.add(note.path)


def _is_title(line: str, note: Note) -> bool:
    return line.startswith("# ") and unescape(line[2:].strip()) == note.title
