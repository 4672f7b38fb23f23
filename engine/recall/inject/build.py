"""Chooses what a new session in a folder is instructions. It takes no lock and writes no note."""

import os
from collections import defaultdict
from pathlib import Path

from core.evidence import Evidence
from core.home import Home
from core.notes import marks, remarks
from core.notes.index import topics_in
from core.notes.knowledge import Knowledge, title_of
from core.notes.note import UNFILED, Note
from core.notes.packages import package_of
from core.packages import bearing, package_at
from core.projects import GENERAL, USER, Projects, project_name, scope_of
from core.repository import find_repository
from core.set_aside import FACT, STEP, SetAside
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
PROBLEMS_SHOWN = 3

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
    project, knowledge = _notes_for(home, projects, cwd)
    aside = SetAside(home)
    items = _fact_items(knowledge, InstructionLines(instruction_files), cwd, aside)
    items["notes"] = _note_items(home, knowledge)
    with aside.guard(STEP, "last session"):
        items["last"] = _last_items(home, projects, project, knowledge)
    problems = _problems(home, project, knowledge, aside)
    warnings = [f"Warning: {message} Tell the user." for message in problems]
    if not (warnings or any(items.values())):
        return None
    sections = [Section(name, heading, share, items[name], name != "last") for name, heading, share in _SECTIONS]
    title = f"Memory: {project_name(project)}" if project else "Memory"
    injection = Injection(project, title, [f"{_span(knowledge)}{_CAVEAT}", *warnings], sections)
    injection.problems, injection.read = problems, list(knowledge.as_read)
    _fit(injection, home, form)
    return injection


def render(injection: Injection, form: str) -> str:
    return injection.xml() if form == "xml" else injection.markdown()


def _notes_for(home: Home, projects: Projects, cwd: str | None) -> tuple[str | None, Knowledge]:
    if cwd is None:
        return None, Knowledge(home.knowledge, [USER])
    project = projects.resolve(cwd)
    knowledge = Knowledge(home.knowledge, [scope := scope_of(project), USER])
    if (home.knowledge / scope).is_dir() or knowledge.notes_in(scope) or find_repository(cwd):
        return project, knowledge
    with Evidence(home) as evidence:
        worked_here = any(info.cwd and projects.of(info) == project for info in evidence.sessions())
    if worked_here or remarks.about_held(home, [scope]):
        return project, knowledge
    return None, Knowledge(home.knowledge, [GENERAL, USER])


def _problems(home: Home, project: str | None, knowledge: Knowledge, aside: SetAside) -> list[str]:
    held = remarks.about_held(home, [scope_of(project), USER])
    found = [*held, *remarks.about_unreadable(knowledge), *remarks.about_foreign_copies(knowledge)]
    more = [f"`{home.command} status` lists more notes like these."] * (len(found) > PROBLEMS_SHOWN)
    if left_out := sum(aside.holds(FACT, fact.id) for _, fact in knowledge.facts()):
        more.append(f"A bug kept {count(left_out, 'fact')} out of this text; `status` names them.")
    return [*filter(None, [health.outage(home)]), *found[:PROBLEMS_SHOWN], *more]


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


def _fact_items(
    knowledge: Knowledge, instructions: InstructionLines, cwd: str | None, aside: SetAside
) -> dict[str, list[Item]]:
    lost, here = LostFiles(cwd), package_at(cwd) if cwd else ""
    live = [(note, fact) for note, fact in knowledge.facts() if fact.live and not note.only_leads_in(fact)]
    newest = max(filter(None, (last_said(fact) for _, fact in live)), default=None)
    items: dict[str, list[Item]] = defaultdict(list)
    for note, fact in live:
        with aside.guard(FACT, fact.id):
            if fact.pinned or not instructions.covers(fact.text):
                section = _section_for(fact)
                group = _group(section, note, fact)
                gone = note.scope != USER and bool(lost.named_in(fact.text))
                package = package_of(fact, note.scope)
                labels = _labels(fact) + f", said in {package}" * bool(package) + ", names a file that is gone" * gone
                weight = score(fact, newest, gone, bearing(package, here))
                items[section].append(Item(f"{fact.text} ({labels})", group, fact.id, weight))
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
            folder = home.knowledge / note.path.removesuffix(f"{note.topic}.md")
            items.append(Item(f"{note.topic}.md: {about}", f"In {_short(folder)}{os.sep}"))
    return items


def _last_items(home: Home, projects: Projects, project: str | None, knowledge: Knowledge) -> list[Item]:
    if not project:
        return []
    with Evidence(home) as evidence:
        own = [info for info in evidence.sessions() if info.last and info.cwd and projects.of(info) == project]
        own = [info for info in own if not (info.path or projects.excludes_session(info))]
        info = max(own, key=lambda info: info.last or "", default=None)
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
