"""Redacts stored text again, with patterns that are newer than it.

A secret is blanked character for character, as `forget` does it, so every span still fits. No tombstone is written:
a transcript that is read again is redacted anyway.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.evidence import Evidence
from core.files import Json, read_lines
from core.notes.knowledge import Knowledge
from core.notes.parse import EDIT_SESSION
from core.promotion import read_ledger
from core.text import one_line
from core.tombstones import Tombstones
from core.types import Fact, Receipt
from engine.store.forgetting.files import empty_cache, erase_from_files
from engine.store.forgetting.notes import scrub_prose
from engine.store.forgetting.records import erase_from_atoms, erase_from_runs, facts_in_runs
from engine.store.forgetting.residue import Residue
from engine.store.forgetting.scrubber import Scrubber
from engine.store.hand_edits import notes_are_missing
from engine.store.workspace import Workspace
from input.redact import secret_spans
from input.redact.values import is_distinctive

_SPEECH = ("text", "title", "summary")


def redact_again(workspace: Workspace) -> int:
    """Returns how many secrets it found. The evidence goes last, so after a kill it finds the same ones again."""
    home, evidence = workspace.home, workspace.evidence
    knowledge = None if notes_are_missing(home, read_ledger(home)) else workspace.reconcile_notes()
    found = {text[start:end] for text in _stored(workspace, knowledge) for start, end in secret_spans(text)}
    if found:
        scrubber = _Redactor(Tombstones(home.knowledge), evidence, found)
        erase_from_files(home, scrubber.of_other_files())
        erase_from_runs(workspace.runs, scrubber, set())
        erase_from_atoms(workspace.atoms, scrubber, set(), set())
        if knowledge:
            _redact_notes(workspace, knowledge, scrubber)
        for info in evidence.sessions():
            if any(scrubber.record(record) != record for record in read_lines(evidence.path(info.key))):
                evidence.rewrite(info.key, scrubber.record)
        empty_cache(home)
    return len(found)


def _stored(workspace: Workspace, knowledge: Knowledge | None) -> set[str]:
    """All that came from a conversation or a model. What the user typed into a note is theirs."""
    facts = [*facts_in_runs(workspace.runs), *(fact for _, fact in (knowledge.facts() if knowledge else ()))]
    texts = {fact.text for fact in facts if not _is_typed(fact)} | {a.text for a in workspace.atoms.all().values()}
    texts.update(r.quote for fact in facts for r in fact.receipts if r.session != EDIT_SESSION)
    return texts | {text for text in _spoken(workspace.evidence) if secret_spans(text)}


def _spoken(evidence: Evidence) -> Iterator[str]:
    for info in evidence.sessions():
        yield from (record[key] for record in read_lines(evidence.path(info.key)) for key in _SPEECH if record.get(key))


def _is_typed(fact: Fact) -> bool:
    return any(receipt.session == EDIT_SESSION for receipt in fact.receipts)


def _redact_notes(workspace: Workspace, knowledge: Knowledge, scrubber: "_Redactor") -> None:
    for _, fact in knowledge.facts():
        if (left := scrubber.fact(fact)) != fact:
            knowledge.put(left)
    for note in list(knowledge.notes.values()):
        scrub_prose(knowledge, note, scrubber.of_other_files())
    workspace.promote(knowledge)


class _Values(Residue):
    """The secrets that were found, wherever they were repeated. A plain word counts only beside its name."""

    def __init__(self, found: set[str], by_pattern: bool) -> None:
        super().__init__("", (), ())
        self._found, self._by_pattern = found, by_pattern
        self._anywhere = sorted(filter(is_distinctive, found))

    def spans(self, text: str, words: bool) -> list[tuple[int, int]]:
        unescaped = text.replace("\\", "")
        patterns = (r"\\*".join(map(re.escape, value)) for value in self._anywhere if value in unescaped)
        spans = [found.span() for pattern in patterns for found in re.finditer(pattern, text)]
        return spans + [span for span in secret_spans(text) if self._by_pattern or text[slice(*span)] in self._found]


class _Redactor(Scrubber):
    def __init__(self, tombstones: Tombstones, evidence: Evidence, found: set[str], by_pattern: bool = True) -> None:
        super().__init__(tombstones, evidence, set(), _Values(found, by_pattern))
        self._found = found

    def of_other_files(self) -> "_Redactor":
        """Settings and the user's own prose lose only what was a secret in a conversation."""
        return _Redactor(self._tombstones, self._evidence, self._found, False)

    def is_named_in(self, text: str) -> bool:
        return False

    def fact(self, fact: Fact) -> Fact:
        text = fact.text if _is_typed(fact) else self.residue.scrub(fact.text)
        extra = tuple(pair for pair in fact.extra if not self.residue.holds(pair[1]))
        fact = replace(fact, topic=self.name(fact.topic), section=self.name(fact.section))
        return replace(fact, text=text, receipts=self.receipts(fact.receipts), extra=extra)

    def receipts(self, receipts: tuple[Receipt, ...]) -> tuple[Receipt, ...]:
        return tuple(receipt if receipt.session == EDIT_SESSION else self._receipt(receipt) for receipt in receipts)

    def record(self, record: Json) -> Json:
        return record | {key: self.residue.scrub(record[key]) for key in _SPEECH if isinstance(record.get(key), str)}

    def _receipt(self, receipt: Receipt) -> Receipt:
        """A quote is cut again, since the name that gives a secret away may stand outside it."""
        turn = self._evidence.turn(receipt.turn) if receipt.turn else None
        if not turn or one_line(turn.text[receipt.start : receipt.end]) != receipt.quote:
            return replace(receipt, quote=self.residue.scrub(receipt.quote))
        return replace(receipt, quote=one_line(self.residue.scrub(turn.text)[receipt.start : receipt.end]))
