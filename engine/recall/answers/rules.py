"""The rules that hold in a project, and how each reaches the agent."""

from core.files import Json
from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.projects import USER, project_name
from core.text import count
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine.recall.answers.facts import fact_line, section, short_record
from engine.recall.cards.building import why_not_offered
from engine.recall.inject.build import compose
from engine.recall.inject.holdings import SAID_ALREADY, Holdings
from engine.recall.inject.last_session import last_session

START, FILE, SUBJECT, SEARCH, HELD_BACK = "start", "file", "subject", "search", "held_back"
_HEADINGS = {
    START: "Given at the start of every session",
    FILE: "Read from an instruction file",
    SUBJECT: "Given when a prompt, a file or a command bears on them",
    SEARCH: "Not given, since the start is full: the agent has to look for them",
    HELD_BACK: "Held back",
}
_STANDINGS = ("standing", "once", "reported")


def rule_records(holdings: Holdings, folder: str | None) -> list[Json]:
    """Every live rule and preference of the project and of all projects, by `reach`, and there the weightiest first."""
    knowledge = Knowledge(holdings.home.knowledge, holdings.sources)
    recalling = holdings.home.config["recall.enabled"]
    injection = compose(holdings, "markdown", recalling, last_session(holdings, folder).lines)
    shown = set(injection.facts if injection else ())

    def reach(note: Note, fact: Fact) -> Json:
        why = holdings.withheld.get(fact.id) or why_not_offered(knowledge, note, fact)
        if why:
            return {"reach": FILE if why == SAID_ALREADY else HELD_BACK, "why": why}
        return {"reach": START if fact.id in shown else SUBJECT if recalling else SEARCH, "why": None}

    rules = ((note, fact) for note, fact in knowledge.facts() if fact.live and fact.kind in INSTRUCTIONS)
    records = [short_record(note, fact) | reach(note, fact) for note, fact in rules if not note.only_leads_in(fact)]
    records.sort(key=lambda each: each["at"] or "", reverse=True)
    return sorted(records, key=lambda r: ([*_HEADINGS].index(r["reach"]), _STANDINGS.index(r["standing"]), -r["times"]))


def rules_text(project: str | None, records: list[Json]) -> str:
    """A record may also have `guards` and `written`."""
    title = f"# {count(len(records), 'rule')} for {project_name(project) if project else 'all projects'}"
    parts = (section(heading, [_line(r) for r in records if r["reach"] == name]) for name, heading in _HEADINGS.items())
    return "\n".join([title, *(line for part in parts for line in part)])


def _line(record: Json) -> str:
    return fact_line(
        record,
        "asked once" * (record["standing"] == "once"),
        "all projects" * (record["scope"] == USER),
        f"written to {record['written']}" if record.get("written") else "",
        *(f"a guard {effect}" for effect in record.get("guards", ())),
        record["why"] if record["reach"] == HELD_BACK else "",
    )
