"""Chooses what a new session in a folder is instructions. It takes no lock and writes no note."""

import os
from collections import defaultdict
from pathlib import Path

from core.evidence import Evidence
from core.home import Home
from core.notes import marks
from core.notes.index import topics_in
from core.notes.knowledge import Knowledge, title_of
from core.notes.note import UNFILED, Note
from core.projects import GENERAL, USER, Projects, project_name, scope_of
from core.repository import find_repository
from core.standing import ONCE, STANDING, last_said, standing, statements, times_said
from core.text import count
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine import health
from engine.recall.budget import Item, Section
from engine.recall.freshness import LostFiles
from engine.recall.inject.last_session import last_session
from engine.recall.inject.layout import Injection
from engine.recall.inject.ranking import InstructionLines, score

BUDGET = 9000  # Clients cut what a hook prints at 10,000.
KEYWORDS_SHOWN = 5

_CAVEAT = (
    "Dates are when last said; 3x means said in three sessions. The current request, the repository's instruction "
    "files and the code outrank this. Nothing here is permission to push, post, delete or spend."
)
# Name, heading and share of the budget, in the order shown.
_SECTIONS = (
    ("standing", "The user's standing instructions", 0.38),
    ("once", "Asked for once: follow when the task is similar", 0.12),
    ("stated", "What the user stated or decided", 0.10),
    ("last", "Last session (a report, not an order)", 0.07),
    ("notes", "Notes: read the matching one before you work in its area", 0.19),
    ("found", "Reported by an agent or a document: verify before relying on one", 0.14),
)


def build(home: Home, cwd: str | None, instruction_files: list[Path], form: str = "markdown") -> Injection | None:
    """None when there is nothing to say. Without a folder, only what holds in every project."""
    projects = Projects(home)
    if projects.excludes(cwd):
        return None
    project, scopes = _scopes(home, projects, cwd)
    knowledge = Knowledge(home.knowledge, scopes)
    items = _fact_items(knowledge, InstructionLines(instruction_files), LostFiles(cwd))
    items["notes"] = _note_items(home, knowledge)
    items["last"] = _last_items(home, projects, project, knowledge)
    warnings = [f"Warning: {message} Tell the user." for message in filter(None, [health.outage(home)])]
    if not (warnings or any(items.values())):
        return None
    sections = [Section(name, heading, share, items[name], name != "last") for name, heading, share in _SECTIONS]
    title = f"Memory: {project_name(project)}" if project else "Memory"
    injection = Injection(project, title, [f"{_span(knowledge)}{_CAVEAT}", *warnings], sections)
    _fit(injection, home, form)
    return injection


def render(injection: Injection, form: str) -> str:
    return injection.xml() if form == "xml" else injection.markdown()


def _scopes(home: Home, projects: Projects, cwd: str | None) -> tuple[str | None, list[str]]:
    if cwd is None:
        return None, [USER]
    project = projects.resolve(cwd)
    if (home.knowledge / scope_of(project)).is_dir() or find_repository(cwd):
        return project, [scope_of(project), USER]
    with Evidence(home) as evidence:
        worked_here = any(projects.resolve(info.cwd) == project for info in evidence.sessions())
    return (project, [USER]) if worked_here else (None, [GENERAL, USER])


def _fit(injection: Injection, home: Home, form: str) -> None:
    search = f'Search with `{home.command} search "QUERY"`; add `--only turns` for the original conversation.'
    budget = BUDGET
    while True:
        injection.footer = f"Left out: 000,000 facts and 000,000 notes. {search}"  # Holds the room for the real one.
        injection.fit(budget)
        left = {section.name: len(section.items) - len(section.shown) for section in injection.sections}
        facts, notes = sum(left.values()) - left["notes"] - left["last"], left["notes"]
        parts = [count(number, noun) for number, noun in ((facts, "fact"), (notes, "note")) if number]
        injection.footer = f"Left out: {' and '.join(parts)}. {search}" if parts else search
        excess = len(render(injection, form).encode()) - BUDGET
        if excess <= 0 or budget <= 0:
            return
        budget -= max(excess // 2, 50)


def _fact_items(knowledge: Knowledge, instructions: InstructionLines, lost: LostFiles) -> dict[str, list[Item]]:
    live = [(note, fact) for note, fact in knowledge.facts() if fact.live]
    newest = max(filter(None, (last_said(fact) for _, fact in live)), default=None)
    items: dict[str, list[Item]] = defaultdict(list)
    for note, fact in live:
        if fact.pinned or not instructions.covers(fact.text):
            section = _section_for(fact)
            group = _group(section, note, fact)
            gone = note.scope != USER and bool(lost.named_in(fact.text))
            labels = _labels(fact) + ", names a file that is gone" * gone
            items[section].append(Item(f"{fact.text} ({labels})", group, fact.id, score(fact, newest, gone)))
    for found in items.values():
        found.sort(key=lambda item: (-item.score, item.id))
    return items


def _section_for(fact: Fact) -> str:
    level = standing(fact)
    if level not in (STANDING, ONCE) or (level == ONCE and fact.kind == "gotcha" and len(statements(fact)) > 1):
        return "found"  # A trap that the user ran into is still the agent's diagnosis.
    return level if fact.kind in INSTRUCTIONS else "stated"


def _group(section: str, note: Note, fact: Fact) -> str:
    if section == "found":
        return title_of(fact.topic or "other") if note.topic == UNFILED else note.title
    return "All projects" if note.scope == USER else "This project" if note.scope != GENERAL else "Outside projects"


def _labels(fact: Fact) -> str:
    times = times_said(fact)
    sources: list[str] = sorted({receipt.role for receipt in statements(fact)})
    labels = [f"{times}x"] * (times > 1) + [(last_said(fact) or "undated")[:10]] + ["disputed"] * bool(fact.disputes)
    if fact.by == "team":
        return ", ".join([*labels, f"from teammate {marks.mark(fact, marks.AUTHOR)}".strip()])
    return ", ".join(labels + (sources if set(sources) <= {"pasted", "document"} else []))


def _note_items(home: Home, knowledge: Knowledge) -> list[Item]:
    items = []
    for note in sorted(knowledge.notes.values(), key=lambda note: (-len(note.live), note.path)):
        if note.live:
            words = topics_in(note) if note.topic == UNFILED else note.keywords
            about = ", ".join(words[:KEYWORDS_SHOWN]) or note.summary or note.title
            items.append(Item(f"{note.topic}.md: {about}", f"In {_short(home.knowledge / note.scope)}{os.sep}"))
    return items


def _last_items(home: Home, projects: Projects, project: str | None, knowledge: Knowledge) -> list[Item]:
    if not project:
        return []
    with Evidence(home) as evidence:
        own = [info for info in evidence.sessions() if info.last and projects.resolve(info.cwd) == project]
        info = max((info for info in own if not info.path), key=lambda info: info.last or "", default=None)
        report = info and last_session(evidence, info, knowledge)
    return [Item(f"{(info.last or '')[:10]}. {report}")] if info and report else []


def _span(knowledge: Knowledge) -> str:
    receipts = [receipt for _, fact in knowledge.facts() for receipt in fact.receipts]
    dates = sorted({receipt.at[:10] for receipt in receipts if receipt.at})
    when = "" if not dates else f", {dates[0]}" if len(dates) == 1 else f", {dates[0]} to {dates[-1]}"
    return f"From {count(len({receipt.session for receipt in receipts}), 'session')}{when}. " if receipts else ""


def _short(path: Path) -> str:
    user_home = Path.home()
    return f"~{os.sep}{path.relative_to(user_home)}" if path.is_relative_to(user_home) else str(path)
