"""Finds where a fact was repeated: an assistant says a value back, and may use it again weeks later."""

from collections import defaultdict
from dataclasses import dataclass, field

from core.evidence import Evidence, SessionInfo
from core.language.words import terms
from core.notes.knowledge import Knowledge
from core.standing import statements
from core.types import Anchor, Fact, Turn
from engine.store.forgetting.residue import is_telling, sentence_spans, token_spans, tokens
from input.forgotten import is_coded

FEW_TURNS = 8  # A value that more turns mention is part of the work, and goes only with `--match`.
RESTATED = 0.75  # The share of a fact's words that a sentence holds when it says the same.

Mentions = list[tuple[SessionInfo, Turn]]


@dataclass
class Echoes:
    anchors: list[Anchor] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)  # Those that were read from an echo.
    values: list[str] = field(default_factory=list)
    rare: list[str] = field(default_factory=list)  # Its codes and names, which may yet turn up elsewhere.
    kept: list[str] = field(default_factory=list)


def echoes_of(knowledge: Knowledge, evidence: Evidence, fact: Fact) -> Echoes:
    found = Echoes()
    others = [other for _, other in knowledge.facts() if other.id != fact.id]
    found.anchors = _restatements(evidence, fact)
    found.facts = [other for other in others if _rests_on(other, found.anchors, fact)]
    others = [other for other in others if other not in found.facts]
    theirs = [anchor for other in others for anchor in other.anchors]
    found.anchors = [anchor for anchor in found.anchors if not any(map(anchor.overlaps, theirs))]
    own, held = set(filter(is_telling, tokens(fact.text))), tokens(" ".join(other.text for other in others))
    stems = terms(" ".join(other.text for other in others))
    held |= {token for token in own if not is_coded(token) and terms(token) <= stems}  # Another form of a word in use.
    mentions = _mentions(evidence, own, fact)
    names = tokens(" ".join(word for word in fact.text.split()[1:] if word[:1].isupper()))
    for token in sorted(own):
        if token not in held and _is_its_value(token, mentions[token], fact, evidence):
            found.rare += [token] * (is_coded(token) or token in names)
            found.values += [token] * bool(mentions[token])
            found.anchors += [Anchor(t.id, *span) for _, t in mentions[token] for span in token_spans(t.text, {token})]
        elif is_coded(token) and (token in held or mentions[token]):
            found.kept.append(token)
    found.anchors += [
        Anchor(info.key, 0, 1)
        for info in filter(None, map(evidence.session, {receipt.session for receipt in fact.receipts}))
        if tokens(f"{info.title} {info.summary}") & (own - held)
    ]
    return found


def _restatements(evidence: Evidence, fact: Fact) -> list[Anchor]:
    """Sentences that say it again, in the sessions where it was said."""
    words, anchors = terms(fact.text), []
    coded = set(filter(is_coded, filter(is_telling, tokens(fact.text))))
    for key in sorted({receipt.session for receipt in statements(fact)}) if len(words) > 1 else ():
        for turn in evidence.turns(key):
            for start, end in sentence_spans(turn.text):
                sentence = turn.text[start:end]
                if len(words & terms(sentence)) >= RESTATED * len(words) and coded <= tokens(sentence):
                    anchors.append(Anchor(turn.id, start, end))
    return [anchor for anchor in anchors if not any(map(anchor.overlaps, fact.anchors))]


def _rests_on(other: Fact, anchors: list[Anchor], fact: Fact) -> bool:
    said = statements(other)
    if not all(r.role == "assistant" and any(map(r.anchor.overlaps, anchors)) for r in said):
        return False
    return len(terms(fact.text) & terms(other.text)) >= RESTATED * len(terms(fact.text))


def _mentions(evidence: Evidence, wanted: set[str], fact: Fact) -> dict[str, Mentions]:
    """The turns that hold each token outside the fact's own receipts."""
    found: dict[str, Mentions] = defaultdict(list)
    for info in evidence.sessions() if wanted else ():
        for turn in evidence.turns(info.key):
            lowered = turn.text.lower()
            for token in (token for token in wanted if token in lowered):
                spans = (Anchor(turn.id, *span) for span in token_spans(turn.text, {token}))
                if any(not any(map(span.overlaps, fact.anchors)) for span in spans):
                    found[token].append((info, turn))
    return found


def _is_its_value(token: str, mentions: Mentions, fact: Fact, evidence: Evidence) -> bool:
    """Whether every other mention of a word can be taken for a repeat of this fact."""
    if len(token) >= 8 and token.isalnum() and is_coded(token) and not token.isdigit():
        return len(mentions) <= FEW_TURNS * 5
    sessions = filter(None, (evidence.session(receipt.session) for receipt in fact.receipts))
    projects = {info.project for info in sessions}
    if len(mentions) > FEW_TURNS or (projects and any(info.project not in projects for info, _ in mentions)):
        return False
    first = min((receipt.at or "" for receipt in fact.receipts), default="")
    return is_coded(token) or all(turn.role == "assistant" and (turn.at or "") >= first for _, turn in mentions)
