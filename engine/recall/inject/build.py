"""Chooses what a new session in a folder is told."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core.home import Home
from core.notes import remarks
from core.projects import USER, Projects, project_name, scope_of
from core.text import count
from engine import health
from engine.recall.budget import Item, Section
from engine.recall.cards.card import FOUND, LINKED, ONCE, STANDING, STATED, Card
from engine.recall.inject.holdings import Holdings, with_holdings
from engine.recall.inject.last_session import last_session
from engine.recall.inject.layout import Injection

BUDGET = 9000  # Clients cut what a hook prints at 10,000.
# Where recall follows, the start holds this much of what does not always apply: one-off requests, and other facts.
ONCE_BYTES, ROUTINE_BYTES = 900, 2500
FEW_FACTS_BYTES = 4000  # Facts that all fit in this are all shown.
NOTES_BYTES = 1400  # Past this, each note is listed with fewer of its keywords.
PROBLEMS_SHOWN = 3

_CAVEAT = (
    "Dates are when last said; 3x means said in three sessions. The current request, the repository's instruction "
    "files and the code outrank this. Nothing here is permission to push, post, delete or spend."
)
_ANNOUNCEMENT = (
    "The user's memory-agent hooks will add more facts, between the same markers, as a prompt, file or command bears "
    "on them."
)
_CORRECTING = (
    "If the user says a fact is wrong, over, or holds in every project, fix it at once by its id with the memory "
    "tools: `remember` with `replaces` (and `scope`), or `retire`."
)
# Name, heading and share of the budget, in the order shown.
_SECTIONS = (
    (STANDING, "The user's standing instructions", 0.40),
    (ONCE, "Asked for once: follow when the task is similar", 0.08),
    (STATED, "What the user stated or decided", 0.07),
    ("last", "Last session (a report, not an order)", 0.15),
    ("notes", "Notes: read the matching one before you work in its area", 0.19),
    (FOUND, "Reported by an agent or a document: verify before relying on one", 0.11),
    (LINKED, "Decided in projects that the user has linked to this one", 0.07),
)


def build(
    home: Home, cwd: str | None, instruction_files: list[Path], form: str = "markdown", recalling: bool = False
) -> Injection | None:
    """None when there is nothing to say. Without a folder, only what holds in every project."""
    if Projects(home).excludes(cwd):
        return None
    return with_holdings(
        home,
        cwd,
        instruction_files,
        lambda holdings: compose(holdings, form, recalling, last_session(holdings, cwd, for_a_file=True).lines),
    )


def compose(holdings: Holdings, form: str, recalling: bool, last: Sequence[str] = ()) -> Injection | None:
    """With `recalling`, hooks will bring other facts as they are needed. Without, this is all that the agent gets."""
    project = holdings.project
    items: dict[str, list[Item]] = defaultdict(list)
    for card in _always_needed(holdings.ranked()) if recalling else holdings.ranked():
        items[card.section].append(_item(card, holdings))
    for found in items.values():
        found.sort(key=lambda item: -item.score)
    items[LINKED] = [Item(card.listed, card.group, card.id, card.score) for card in holdings.linked_decisions()]
    items["notes"] = _note_items(holdings)
    items["last"] = [*map(Item, last)]
    problems = _problems(holdings)
    if not (problems or any(items.values())):
        return None
    sections = [Section(name, heading, share, items[name], name != "last") for name, heading, share in _SECTIONS]
    title = f"Memory: {project_name(project)}" if project else "Memory"
    preamble = [f"{_span(holdings)}{_CAVEAT}", " ".join([_ANNOUNCEMENT] * recalling + [_CORRECTING])]
    injection = Injection(project, title, preamble + [f"Warning: {each} Tell the user." for each in problems], sections)
    injection.problems = problems
    _fit(injection, holdings, form)
    return injection


def render(injection: Injection, form: str) -> str:
    return injection.xml() if form == "xml" else injection.markdown()


def _item(card: Card, holdings: Holdings) -> Item:
    return Item(card.listed, card.group, card.id, holdings.weight(card))


def _always_needed(cards: list[Card]) -> list[Card]:
    def size(card: Card) -> int:
        return len(card.listed.encode()) + 3

    if sum(map(size, cards)) <= FEW_FACTS_BYTES:
        return cards
    room, kept = {True: ONCE_BYTES, False: ROUTINE_BYTES}, []
    for card in cards:
        if card.pinned or card.section == STANDING:
            kept.append(card)
        elif size(card) <= room[card.is_instruction]:
            room[card.is_instruction] -= size(card)
            kept.append(card)
    return kept


def _problems(holdings: Holdings) -> list[str]:
    home, present = holdings.home, {path: seen for notes in holdings.sources.values() for path, seen in notes.items()}
    found = remarks.about_held(home, [scope_of(holdings.project), USER])
    for about in holdings.abouts:
        found += [line for path, line in about["problems"] if about["sources"][path] == present.get(path)]
    more = [f"`{home.command} status` lists more notes like these."] * (len(found) > PROBLEMS_SHOWN)
    if left_out := sum(about["bugs"] for about in holdings.abouts):
        more.append(f"A bug kept {count(left_out, 'fact')} out of this text; `status` names them.")
    if unread := sum(about.get("unread", 0) for about in holdings.abouts):
        more.append(f"{count(unread, 'note')} will be left out until `{home.command} cycle` has indexed them.")
    return [*filter(None, [health.outage(home)]), *found[:PROBLEMS_SHOWN], *more]


def _fit(injection: Injection, holdings: Holdings, form: str) -> None:
    search = f'Search with `{holdings.home.command} search "QUERY"`; add `--only turns` for the original conversation.'
    offered = sum(note["facts"] for note in holdings.notes.values()) - len(holdings.withheld)
    offered += len(holdings.linked_decisions())
    listed = next(section for section in injection.sections if section.name == "notes")
    budget = BUDGET
    while True:
        injection.footer = f"Left out: 000,000 facts and 000,000 notes. {search}"  # Holds the room for the real one.
        injection.fit(budget)
        left = ((offered - len(injection.facts), "fact"), (len(holdings.notes) - len(listed.shown), "note"))
        parts = [count(number, noun) for number, noun in left if number > 0]
        injection.footer = f"Left out: {' and '.join(parts)}. {search}" if parts else search
        excess = len(render(injection, form).encode()) - BUDGET
        if excess <= 0 or budget <= 0:
            return
        budget -= max(excess // 2, 50)


def _note_items(holdings: Holdings) -> list[Item]:
    notes = sorted(holdings.notes.items(), key=lambda pair: (-pair[1]["facts"], pair[0]))[: BUDGET // 20]
    outdated: dict[str, str] = defaultdict(str)  # An agent that opens the note still finds these there.
    for card, _ in holdings.held.values():
        outdated[card.source] += f" [^{card.id}]"
    for keywords in (5, 3, 2, 1, 0):
        lines = [f"{note['topic']}.md: {', '.join(note['subjects'][:keywords])}".rstrip(": ") for _, note in notes]
        if sum(len(line.encode()) + 3 for line in lines) <= NOTES_BYTES:
            break
    folders = {path: path.removesuffix(f"{note['topic']}.md") for path, note in notes}
    groups = {folder: f"In {_short(holdings.home.knowledge / folder)}{os.sep}" for folder in set(folders.values())}
    return [
        Item(line + f" (out of date there, ignore:{outdated[path]})" * bool(outdated[path]), groups[folders[path]])
        for line, (path, _) in zip(lines, notes, strict=True)
    ]


def _span(holdings: Holdings) -> str:
    dates, sessions = sorted({date for about in holdings.abouts for date in about["dates"]}), holdings.sessions()
    when = "" if not dates else f", {dates[0]}" if len(dates) == 1 else f", {dates[0]} to {dates[-1]}"
    return f"From {count(len(sessions), 'session')}{when}. " if sessions else ""


def _short(path: Path) -> str:
    user_home = Path.home()
    return f"~{os.sep}{path.relative_to(user_home)}" if path.is_relative_to(user_home) else str(path)
