"""What is left of a stored claim once its turns are read as this release reads them."""

from dataclasses import replace
from typing import TypeVar

from core.evidence import Evidence
from core.types import Atom, Fact, Receipt, Session, Turn
from core.vocabulary import INSTRUCTIONS
from engine.compile.rules.claims import Claim, claims_in
from input.chunker import lines_of
from input.speech.attribution import foreign_in_history, foreign_spans
from input.speech.span import Span

Stored = TypeVar("Stored", Atom, Fact)


class SecondLook:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._claims: dict[str, list[Claim]] = {}
        self._foreign = foreign_in_history(
            Session(info.agent, info.key.partition(":")[2], list(evidence.turns(info.key)), info.cwd, path=info.path)
            for info in evidence.sessions()
        )

    def templates(self) -> dict[str, list[tuple[int, int]]]:
        """By turn, the machine text that only the other sessions give away."""
        found = {}
        for name, spans in self._foreign.items():
            turn = self._evidence.turn(name)
            plain = foreign_spans(turn.text) if turn else spans
            if hidden := [(span.start, span.end) for span in spans if not span.role and span not in plain]:
                found[name] = hidden
        return found

    def left_of(self, claim: Stored) -> Stored | None:
        if claim.by == "rules":
            return self._by_the_rules(claim)
        return self._with_true_speakers(claim) if claim.by == "model" else claim

    def _by_the_rules(self, stored: Stored) -> Stored | None:
        found = {receipt: self._found_again(receipt) for receipt in stored.receipts if receipt.turn}
        claims = [claim for claim in found.values() if claim]
        receipts = tuple(receipt for receipt in stored.receipts if not receipt.turn or found[receipt])
        if not claims or stored.text in (claim.text for claim in claims):
            return replace(stored, receipts=receipts) if receipts else None
        return replace(stored, receipts=receipts, text=claims[0].text, kind=claims[0].kind)

    def _found_again(self, receipt: Receipt) -> Claim | None:
        if receipt.turn not in self._claims:
            turn = self._evidence.turn(receipt.turn)
            if turn is None:  # It was read on another machine, so its quote is all that there is.
                return next(iter(_claims_of(receipt.session, Turn(receipt.role, receipt.quote))), None)
            self._claims[receipt.turn] = _claims_of(receipt.session, turn)
        claims = self._claims[receipt.turn]
        return next((claim for claim in claims if claim.receipts[0].anchor.overlaps(receipt.anchor)), None)

    def _with_true_speakers(self, stored: Stored) -> Stored | None:
        receipts = tuple(map(self._attributed, stored.receipts))
        if receipts == stored.receipts:
            return stored
        roles = {receipt.role for receipt in receipts if not receipt.context}
        gives_no_orders = stored.kind in INSTRUCTIONS and "user" not in roles and roles != {"assistant"}
        return replace(stored, receipts=receipts, kind="fact" if gives_no_orders else stored.kind) if roles else None

    def _attributed(self, receipt: Receipt) -> Receipt:
        """A program's text states nothing, but stays as context: the wording may owe it a name."""
        spans = self._foreign.get(receipt.turn, [])
        if _mostly_in(receipt, [span for span in spans if not span.role]):
            return replace(receipt, role="pasted", context=True)
        return replace(receipt, role="pasted") if _mostly_in(receipt, spans) else receipt


def _claims_of(session: str, turn: Turn) -> list[Claim]:
    return list(claims_in(list(lines_of(session, turn))))


def _mostly_in(receipt: Receipt, spans: list[Span]) -> bool:
    covered = {n for span in spans for n in range(max(span.start, receipt.start), min(span.end, receipt.end))}
    return len(covered) * 2 > receipt.end - receipt.start
