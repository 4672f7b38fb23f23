"""Where the latest session in a project left off."""

from core.evidence import Evidence, SessionInfo
from core.language.subjects import OLD_VALUE
from core.notes.knowledge import Knowledge
from core.text import shorten
from core.types import Anchor, Fact, Turn
from input.chunker import lines_of

TAIL = 60  # Turns from the end in which to look for the last request.


def last_session(evidence: Evidence, info: SessionInfo, knowledge: Knowledge) -> str | None:
    turns = list(evidence.turns(info.key, max(info.turns - TAIL, 0)))
    asked = next((turn for turn in reversed(turns) if turn.role == "user"), None)
    if asked is None:
        return None
    # A fact that was deleted, corrected or replaced must not slip back in here.
    cited = [(fact, anchor) for _, fact in knowledge.facts() for anchor in fact.anchors if anchor.turn == asked.id]
    outdated = [anchor for fact, anchor in cited if fact.by == "edit" or not fact.live]
    request, whole = _spoken(info.key, asked, outdated + _changes(cited), knowledge)
    if not _spoken(info.key, asked, [anchor for _, anchor in cited], knowledge)[0]:
        return None  # All of it is shown as facts.
    report = f'The user last asked: "{shorten(request, 200)}"'
    reply = turns[-1]
    if reply.n <= asked.n or reply.role != "assistant":
        return f"{report} No reply was recorded."
    answer = _spoken(info.key, reply, [], knowledge)[0] if whole else ""
    return f'{report} The agent ended with: "{shorten(answer, 220)}"' if answer else report


def _changes(cited: list[tuple[Fact, Anchor]]) -> list[Anchor]:
    """A sentence that changes a value tends to name the old one, which its fact leaves out."""
    return [a for fact, a in cited if any(r.anchor == a and OLD_VALUE.search(r.quote) for r in fact.receipts)]


def _spoken(session: str, turn: Turn, taken: list[Anchor], knowledge: Knowledge) -> tuple[str, bool]:
    """The turn's own sentences, and whether none had to be left out."""
    lines = [line for line in lines_of(session, turn) if line.role == turn.role]
    spans = [Anchor(turn.id, line.start, line.end) for line in lines]
    kept = [
        line.text
        for line, span in zip(lines, spans, strict=True)
        if not knowledge.tombstones.covers([span]) and not any(map(span.overlaps, taken))
    ]
    return " ".join(kept), len(kept) == len(lines)
