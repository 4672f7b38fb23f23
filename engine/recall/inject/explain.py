"""For `inject --explain`: what became of each fact that a session could have been told."""

from core.files import Json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER, scope_of
from core.standing import last_said, times_said
from core.text import count
from core.types import Fact
from engine.recall.freshness import LostFiles
from engine.recall.inject.layout import Injection


def explain(home: Home, injection: Injection, cwd: str) -> list[Json]:
    knowledge, lost = Knowledge(home.knowledge, [scope_of(injection.project), USER]), LostFiles(cwd)
    reasons = []
    for section in injection.sections:
        shown = {item.id for item in section.shown}
        for item in section.items:
            if fact := knowledge.fact(item.id):
                gone = lost.named_in(fact.text) if knowledge.note_of(fact.id).scope != USER else []
                why = [*["no room"] * (item.id not in shown), *_weights(fact), *(f"{path} is gone" for path in gone)]
                reasons.append(_reason(fact, section.name, section.heading, item.id in shown, item.score, why))
    ranked = {reason["id"] for reason in reasons}
    for _, fact in knowledge.facts():
        if fact.id not in ranked:
            cause = "an instruction file says it already" if fact.live else f"superseded by {fact.superseded_by}"
            reasons.append(_reason(fact, None, "Not offered", False, None, [cause]))
    return reasons


def _weights(fact: Fact) -> list[str]:
    own = ["pinned"] * fact.pinned + ["your own words"] * (fact.by == "edit")
    return [*own, fact.kind, count(times_said(fact), "session"), (last_said(fact) or "undated")[:10]]


def _reason(fact: Fact, section: str | None, heading: str, shown: bool, score: float | None, why: list[str]) -> Json:
    about = {"id": fact.id, "text": fact.text, "section": section, "heading": heading}
    return {**about, "shown": shown, "score": score and round(score, 3), "why": ", ".join(why)}
