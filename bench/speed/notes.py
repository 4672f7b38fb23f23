"""Seeded notes with an exact number of facts, all in one project: the hardest case for a hook and for a merge."""

from datetime import datetime, timedelta

from core.notes.note import Note
from core.projects import scope_of
from core.text import digest
from core.types import Fact, Receipt
from core.vocabulary import KINDS
from speed.prose import Prose

FACTS_PER_NOTE = 30  # What a note holds after it has been split.


def write_notes(home, seed, project, facts):
    prose = Prose(f"{seed}/notes")
    folder = home / "knowledge" / scope_of(project)
    folder.mkdir(parents=True)
    for first in range(0, facts, FACTS_PER_NOTE):
        words, sections = prose.nouns(10), prose.nouns(4)
        name = f"{words[0]}-{first}.md"
        note = Note.new(f"{scope_of(project)}/{name}", words[0].title(), project)
        for number in range(first, min(first + FACTS_PER_NOTE, facts)):
            note.put(_fact(prose, number), prose.random.choice(sections).title())
        note.keywords = words
        note.set_summary("How the {} and the {} {} work.".format(*words))
        (folder / name).write_text(note.render(), "utf-8")
    return folder


def _fact(prose, number):
    text, at = prose.statement(), datetime(2024, 1, 1) + timedelta(minutes=13 * number)
    session, turn = f"claude-code:{digest(number // 3, length=32)}", digest(number, length=32)
    receipt = Receipt("user", f"{at.isoformat()}Z", session, text, turn, 0, len(text), number % 3)
    return Fact(digest("fact", number), text, prose.random.choice(KINDS), (receipt,))
