"""Erases from the notes: facts, quotes, and the summaries, keywords and names that were made from them."""

from dataclasses import replace

from core.language.words import terms
from core.notes.folding import fold_note
from core.notes.knowledge import Knowledge
from core.notes.lineage import reopen, withdraw
from core.notes.note import Bullet, Note, Summary
from core.promotion import read_ledger
from engine.store.forgetting.scrubber import Scrubber
from engine.store.hand_edits import notes_are_missing
from engine.store.workspace import Workspace


def erase_from_notes(workspace: Workspace, scrubber: Scrubber) -> None:
    if notes_are_missing(workspace.home, read_ledger(workspace.home)):
        return
    knowledge = workspace.reconcile_notes()
    pairs = [(note, fact, scrubber.fact(fact)) for note, fact in knowledge.facts()]
    for note, fact, left in pairs:
        if not left or left.text != fact.text:
            _drop_description(note, fact.text)
        if left and left != fact:
            knowledge.put(left)
    _remove(knowledge, {fact.id for _, fact, left in pairs if not left})
    shortened = {fact.id for _, fact, left in pairs if left and len(left.receipts) < len(fact.receipts)}
    for fact_id in [fact.id for _, fact in knowledge.facts() if fact.superseded_by in shortened]:
        reopen(knowledge, fact_id)  # What replaced it may no longer be the last word.
    for note in list(knowledge.notes.values()):
        scrub_prose(knowledge, note, scrubber)
    workspace.promote(knowledge)


def _remove(knowledge: Knowledge, ids: set[str]) -> None:
    """Forgetting a value does not make the one before it true again. Forgetting a whole session does."""
    named = {i for i in ids if i in knowledge.tombstones.by_id and (fact := knowledge.fact(i)) and fact.live}
    withdraw(knowledge, ids - named)
    for fact_id in named:
        knowledge.remove(fact_id)
    for _, fact in knowledge.facts():
        if named & set(fact.disputes):
            knowledge.put(replace(fact, disputes=tuple(other for other in fact.disputes if other not in named)))


def _drop_description(note: Note, lost: str) -> None:
    """A model wrote these from the facts, in words of its own."""
    words = terms(lost) - terms(" ".join(fact.text for fact in note.facts.values() if fact.text != lost))
    note.keywords = [keyword for keyword in note.keywords if not terms(keyword) & words]
    if terms(note.summary) & words:
        note.set_summary("")


def scrub_prose(knowledge: Knowledge, note: Note, scrubber: Scrubber) -> None:
    residue = scrubber.residue
    before = note.title, note.keywords, note.user_keys, list(note.body)
    if residue.holds(note.summary):
        note.set_summary("")
    note.title = scrubber.name(note.title)
    note.keywords = [keyword for keyword in note.keywords if not residue.holds(keyword)]
    note.user_keys = [residue.scrub(line) for line in note.user_keys]
    note.body = [line if isinstance(line, Bullet | Summary) else residue.scrub(line) for line in note.body]
    if before != (note.title, note.keywords, note.user_keys, note.body):
        knowledge.touched.add(note.path)
    if (topic := _topic(note, scrubber)) != note.topic:
        fold_note(knowledge, note, knowledge.open_note(note.scope, topic, note.project, note.title))


def _topic(note: Note, scrubber: Scrubber) -> str:
    spaced = note.topic.replace("-", " ")
    return scrubber.name(note.topic) if scrubber.name(spaced) == spaced else scrubber.name(spaced).replace(" ", "-")
