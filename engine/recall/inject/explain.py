"""What reaches an agent and why: for `inject --explain`, and for whoever shows the user their memory."""

from core.files import Json
from core.notes.knowledge import Knowledge
from core.projects import scope_of
from core.standing import last_said, times_said
from core.text import count
from core.types import Fact
from engine.recall.cards import excerpts
from engine.recall.cards.building import why_not_offered
from engine.recall.cards.card import LINKED, Card
from engine.recall.cards.choosing import Choice
from engine.recall.hooks import moment
from engine.recall.inject.build import compose
from engine.recall.inject.holdings import Holdings
from engine.recall.inject.last_session import last_session
from engine.recall.inject.layout import Injection

NEAR_MISSES = 12


def explain(holdings: Holdings, injection: Injection, recalling: bool) -> list[Json]:
    """What became of each fact that a new session could have been told."""
    knowledge, shown = Knowledge(holdings.home.knowledge, holdings.sources), set(injection.facts)
    cards, reasons = holdings.ranked(everything=True), []
    later = "comes when its subject does" if recalling else "no room"
    for section in injection.sections:
        for card in (card for card in cards if card.section == section.name):
            if fact := knowledge.fact(card.id):
                why = [later] * (card.id not in shown) + _weights(fact)
                reasons.append(
                    _reason(fact, section.name, section.heading, card.id in shown, holdings.weight(card), why)
                )
        for card in holdings.linked_decisions() if section.name == LINKED else ():
            why = [later] * (card.id not in shown) + [card.labels]
            reasons.append(_reason(card, section.name, section.heading, card.id in shown, card.score, why))
    ranked = {reason["id"] for reason in reasons}
    for note, fact in knowledge.facts():
        if fact.id not in ranked:
            cause = holdings.withheld.get(fact.id) or why_not_offered(knowledge, note, fact) or "set aside by a bug"
            reasons.append(_reason(fact, None, "Not offered", False, None, [cause]))
    return reasons


def explain_prompt(holdings: Holdings, prompt: str) -> Json:
    """What a session's first prompt would bring, with the facts that came near."""
    home = holdings.home
    if not home.config["recall.enabled"]:
        return {}
    start = _start(holdings)
    barred = dict.fromkeys(start.facts if start else (), "shown at the start") | holdings.withheld
    said = excerpts.table_for(home, scope_of(holdings.project))
    choices: dict[str, Choice] = {}
    for choice in sorted(
        moment.chosen_for_prompt(str(home.root), holdings.deck, said, prompt), key=lambda c: not c.taken
    ):
        choices.setdefault(choice.card.id, choice)
    offered = [choice.card for name, choice in choices.items() if choice.taken and name not in barred]
    cards = moment.within(offered, moment.CALL_BYTES - moment.FENCE_BYTES, moment.MOST_PER_PROMPT)
    reasons = []
    for name, choice in list(choices.items())[: len(offered) + NEAR_MISSES]:
        shown = choice.card in cards
        cause = [] if shown else [barred.get(name) or ("no room" if choice.taken else "too weak")]
        why = [*cause, choice.why]
        reasons.append(_reason(choice.card, choice.card.section, "For this prompt", shown, choice.score, why))
    facts = [card.id for card in cards]
    return {"project": holdings.project, "text": moment.fenced(cards), "facts": facts, "explain": reasons}


def _start(holdings: Holdings) -> Injection | None:
    last = last_session(holdings, holdings.cwd).lines
    return compose(holdings, "markdown", holdings.home.config["recall.enabled"], last)


def _weights(fact: Fact) -> list[str]:
    own = ["pinned"] * fact.pinned + ["your own words"] * (fact.by == "edit")
    return [*own, fact.kind, count(times_said(fact), "session"), (last_said(fact) or "undated")[:10]]


def _reason(
    fact: Fact | Card, section: str | None, heading: str, shown: bool, score: float | None, why: list[str]
) -> Json:
    about = {"id": fact.id, "text": fact.text, "section": section, "heading": heading}
    return {**about, "shown": shown, "score": score and round(score, 3), "why": ", ".join(why)}
