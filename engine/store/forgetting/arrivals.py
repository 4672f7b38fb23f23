"""What a forget on another machine covers here, in conversations and facts that it never saw."""

from core import fingerprints
from core.evidence import Evidence
from core.notes.knowledge import Knowledge
from core.tombstones import ANYWHERE, Tombstone
from core.types import Anchor, Fact
from engine.store.forgetting.echoes import FEW_TURNS
from engine.store.forgetting.plan import Plan, for_spans, plan_match, stored_texts
from engine.store.forgetting.residue import token_spans
from input.forgotten import SHORTEST_VALUE, is_coded, is_said_anew, pattern_for


def texts_found_here(knowledge: Knowledge, evidence: Evidence, stones: list[Tombstone]) -> dict[Tombstone, str]:
    """The forgotten text of each tombstone that has a fingerprint, if this machine holds it."""
    if not (stones := [stone for stone in stones if stone.is_of_a_text]):
        return {}
    found: dict[Tombstone, str] = {}
    titles = [f"{info.title} {info.summary} {info.branch}" for info in evidence.sessions()]
    texts = [*knowledge.as_read.values(), *titles, *(text for _, text in stored_texts(evidence))]
    for start in range(0, len(texts), 500):
        batch = "\n".join(texts[start : start + 500])
        found |= {s: text for s in stones if s not in found and (text := fingerprints.find(s.hash, batch))}
    return found


def plan_here(knowledge: Knowledge, evidence: Evidence, stone: Tombstone, text: str) -> Plan:
    pattern = pattern_for(text)
    holders = [fact for _, fact in knowledge.facts() if pattern.search(fact.text)]
    if stone.scope == ANYWHERE and not any(is_brought_back(fact, stone) for fact in holders):
        plan = plan_match(knowledge, evidence, text)
        return Plan([*plan.tombstones, stone], plan.match)
    if holders or not is_coded(text) or len(text) < SHORTEST_VALUE:  # As `forget ID` keeps a value that is in use.
        return Plan([stone])
    anchors = [Anchor(turn, *span) for turn, spoken in stored_texts(evidence) for span in token_spans(spoken, {text})]
    return Plan([*(for_spans(anchors) if len(anchors) <= FEW_TURNS * 5 else ()), stone])


def is_brought_back(fact: Fact, stone: Tombstone) -> bool:
    """By `remember` or in an editor, or by saying it anew."""
    said = (receipt for receipt in fact.receipts if receipt.role == "user" and (receipt.at or "") > stone.at)
    return any(not receipt.turn or is_said_anew(stone, receipt.at, [receipt.quote]) for receipt in said)
