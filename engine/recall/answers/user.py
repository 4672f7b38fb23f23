"""What memory knows about the user: what holds in every project, and how they like to work in the one at hand."""

from collections import Counter

from core.evidence import Evidence
from core.files import Json
from core.held_back import HeldBack
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER, Projects, project_name, scope_of
from core.text import count
from core.vocabulary import INSTRUCTIONS
from engine.recall.answers.facts import fact_line, section, short_record

PREFERENCES_SHOWN, PROJECTS_SHOWN = 15, 8


def is_the_user(name: str) -> bool:
    """A note of that name is `user.md`."""
    return name.strip().lower().rstrip("/").removeprefix("knowledge/") == USER


def user_record(home: Home, folder: str, for_an_agent: bool = False) -> Json:
    """An agent hears nothing of other projects, and nothing that is held back."""
    projects = Projects(home)
    scope = scope_of(project := projects.resolve(folder))
    knowledge, held = Knowledge(home.knowledge, [USER, scope]), HeldBack(home, scope)
    records = [
        short_record(note, fact) | {"held_back": (hold := held.of(fact)) and hold.reason}
        for note, fact in knowledge.facts()
        if fact.live and not note.only_leads_in(fact) and not (for_an_agent and held.of(fact))
    ]
    records.sort(key=lambda each: (each["standing"] == "standing", each["times"], each["at"] or ""), reverse=True)
    own = [
        each for each in records if each["scope"] != USER and each["standing"] != "reported" and each["by"] != "team"
    ]
    return {
        "type": "user",
        "project": project,
        "facts": [each for each in records if each["scope"] == USER],
        "preferences": [each for each in own if each["kind"] == "preference"],
        "rules": sum(each["kind"] == "rule" for each in own),
        "history": _history(home, projects, project, for_an_agent),
    }


def user_text(record: Json, for_the_rest: str) -> str:
    """`for_the_rest` is how its reader lists all the rules."""
    everywhere, preferences = record["facts"], record["preferences"]
    counts = ((record["rules"], "rule"), (len(preferences) - PREFERENCES_SHOWN, "more preference"))
    rest = " and ".join(count(number, noun) for number, noun in counts if number > 0)
    here = _lines(preferences[:PREFERENCES_SHOWN]) + [f"And {rest}: {for_the_rest}"] * bool(rest)
    lines = [
        *section("Facts", _lines([each for each in everywhere if each["kind"] not in INSTRUCTIONS])),
        *section("In every project", _lines([each for each in everywhere if each["kind"] in INSTRUCTIONS])),
        *section(f"In {project_name(record['project'] or 'this project')}", here),
        *section("Stored conversations", _history_lines(record["history"])),
    ]
    opening = [] if everywhere else ["Nothing is known that holds in every project."]
    return "\n".join(["# About the user", *opening, *lines])


def _lines(records: list[Json]) -> list[str]:
    return [fact_line(each, f"held back, {each['held_back']}" * bool(each["held_back"])) for each in records]


def _history(home: Home, projects: Projects, project: str | None, only_here: bool) -> list[Json]:
    with Evidence(home) as evidence:
        stored = [(projects.of(i), i) for i in evidence.sessions() if not (i.path or projects.excludes_session(i))]
    history = []
    for name, _ in Counter(name for name, _ in stored if name == project or not only_here).most_common():
        own = [info for other, info in stored if other == name]
        times = sorted(at for info in own for at in (info.first, info.last) if at)
        agents = [agent for agent, _ in Counter(info.agent for info in own).most_common()]
        span = {"first": times[0] if times else None, "last": times[-1] if times else None}
        history.append({"project": name, "sessions": len(own), "agents": agents, **span})
    return history


def _history_lines(history: list[Json]) -> list[str]:
    lines = []
    for each in history[:PROJECTS_SHOWN]:
        days = " to ".join(dict.fromkeys(at[:10] for at in (each["first"], each["last"]) if at)) or "undated"
        name = project_name(each["project"]) if each["project"] else "Outside projects"
        lines.append(f"- {name}: {count(each['sessions'], 'session')} with {', '.join(each['agents'])}, {days}")
    more = len(history) - PROJECTS_SHOWN
    return lines + [f"And {count(more, 'more project')}."] * (more > 0)
