"""What tombstones do to a receipt, a fact or a stored turn."""

import re
from dataclasses import replace

from core.evidence import Evidence
from core.files import Json
from core.language.words import invented
from core.notes import marks
from core.standing import statements
from core.text import one_line
from core.tombstones import ERASED, Tombstones, erased
from core.types import Anchor, Fact, Receipt, Turn
from engine.store.forgetting.residue import Residue

_NAMED = re.compile(r"\[\^(\w{8})\]| turn=(\S+)")
_DESCRIPTION = ("title", "summary", "branch", "files")


def message_of(turn: str) -> str:
    """A message can be stored whole, in parts, or both."""
    return Anchor(turn, 0, 0).whole.turn


class Scrubber:
    def __init__(self, tombstones: Tombstones, evidence: Evidence, ids: set[str], residue: Residue) -> None:
        """`ids` are those of the facts that are being forgotten."""
        self._tombstones, self._evidence = tombstones, evidence
        self.ids, self.residue = ids, residue
        self._spans: dict[str, list[Anchor]] = {}
        for stone in tombstones.by_id.values():
            for anchor in stone.anchors if stone.why == "forgotten" else ():
                self._spans.setdefault(anchor.whole.turn, []).append(anchor.whole)

    def touches(self, receipt: Receipt) -> bool:
        gone = self._tombstones.forgot_session(receipt.session)
        return gone or any(map(receipt.anchor.overlaps, self._spans.get(message_of(receipt.turn), ())))

    def is_named_in(self, text: str) -> bool:
        """Whether a copy of a note holds a forgotten fact, or quotes a turn that was erased from."""
        named = {name for pair in _NAMED.findall(text) for name in pair}
        return bool(named & self.ids or self._spans.keys() & map(message_of, named))

    def receipts(self, receipts: tuple[Receipt, ...]) -> tuple[Receipt, ...]:
        kept = (receipt for receipt in receipts if not self._tombstones.forgot_session(receipt.session))
        return tuple(map(self._receipt, kept))

    def fact(self, fact: Fact) -> Fact | None:
        """What is left of a fact. One that shared a sentence with what was forgotten keeps its text."""
        receipts = self.receipts(fact.receipts)
        if fact.id in self.ids or all(receipt.context for receipt in receipts):
            return None
        left = replace(fact, receipts=receipts, topic=self.name(fact.topic), section=self.name(fact.section))
        extra = tuple(pair for pair in fact.extra if not (pair[0] == marks.WORDS and self.residue.holds(pair[1])))
        left = replace(left, extra=extra)
        if len(receipts) < len(fact.receipts) and invented(fact.text, " ".join(r.quote for r in receipts)):
            return replace(left, text=statements(left)[0].quote)  # Its wording came from the session that is gone.
        return left

    def name(self, text: str) -> str:
        """A topic, title or heading, without the forgotten words."""
        if not (text and self.residue.holds(text)):
            return text
        return re.sub(rf"[-\s]*{ERASED}+", "", self.residue.scrub(text)).strip("-: ") or "misc"

    def record(self, record: Json) -> Json:
        """A line of evidence."""
        if isinstance(record.get("turn"), str) and isinstance(record.get("text"), str):
            return {**record, "text": self.spoken(record["turn"], record["text"])}
        if record.get("session") in self._spans:
            return {name: value for name, value in record.items() if name not in _DESCRIPTION}
        return record

    def spoken(self, turn: str, text: str) -> str:
        return self._tombstones.scrub(Turn("user", text, id=turn)).text if message_of(turn) in self._spans else text

    def _receipt(self, receipt: Receipt) -> Receipt:
        if not self.touches(receipt):
            return replace(receipt, quote=self.residue.scrub(receipt.quote)) if self.residue.match else receipt
        if turn := self._evidence.turn(receipt.turn):
            return replace(receipt, quote=one_line(self.spoken(turn.id, turn.text)[receipt.start : receipt.end]))
        # The conversation is on another machine. A quote maps onto its span only if no spacing was dropped.
        at = receipt.anchor.whole
        spans = [(max(a.start - at.start, 0), max(a.end - at.start, 0)) for a in self._spans[at.turn]]
        exact = len(receipt.quote) == receipt.end - receipt.start
        return replace(receipt, quote=erased(receipt.quote, spans if exact else [(0, len(receipt.quote))]))
