"""Makes the table of one scope from its notes. All of it is derived, so no model is asked and no note changes."""

from collections import Counter, defaultdict

from core.files import Json
from core.notes import marks, remarks
from core.notes.index import topics_in
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED, Note
from core.notes.packages import package_of
from core.projects import GENERAL, USER
from core.set_aside import FACT, SetAside
from core.standing import ONCE, STANDING, last_said, standing, statements, times_said, user_statements
from core.text import one_line
from core.types import Fact
from core.vocabulary import INSTRUCTIONS
from engine.recall.cards import anchors
from engine.recall.cards.card import FOUND, STATED, Card
from engine.recall.cards.terms import terms_of
from engine.recall.cards.weights import Entry, table_of
from engine.recall.inject.ranking import routine_score, score

KEYWORDS_SHOWN = 5
LEADING = 120  # Of each section, the cards that a session's start chooses from,
LEADING_IN_PACKAGE = 30  # and of each package as well.
HEADING, QUOTE = 0.5, 0.3  # How much a word counts there, against one in the fact.


def build_table(knowledge: Knowledge, scope: str, sources: dict[str, str], aside: SetAside, about: Json) -> bytes:
    """`sources` has the signature that each note had before it was read."""
    notes = [note for note in knowledge.notes_in(scope) if note.path in sources]
    facts = [(note, fact) for note in notes for fact in note.facts.values()]
    newest = max(filter(None, (last_said(fact) for _, fact in facts if fact.live)), default=None)
    entries = [entry for note in notes for entry in entries_of(knowledge, note, newest, aside)]
    entries.sort(key=lambda entry: (not entry.card.is_instruction, -entry.card.score, entry.card.id))
    for entry in entries:
        entry.card.signature = sources[entry.card.source]
    offered = Counter(entry.card.source for entry in entries)
    dates = [receipt.at[:10] for _, fact in facts for receipt in fact.receipts if receipt.at]
    problems = [*remarks.about_unreadable(knowledge), *remarks.about_foreign_copies(knowledge)]
    about = about | {
        "sources": sources,
        "notes": {note.path: [note.topic, _subjects(note), offered[note.path]] for note in notes if note.live},
        "leading": _leading(entries),
        "dates": [min(dates), max(dates)] if dates else [],
        "modelled": sum(fact.by == "model" for _, fact in facts),
        "problems": [
            [path, line] for line in problems for path in sources if line.startswith(f"{knowledge.root / path} ")
        ],
        "bugs": sum(aside.holds(FACT, fact.id) for _, fact in facts),
    }
    return table_of(entries, about, _sessions(facts))


def entries_of(knowledge: Knowledge, note: Note, newest: str | None, aside: SetAside) -> list[Entry]:
    offered = [(heading, fact) for heading, facts in note.sections().items() for fact in facts]
    offered = [(heading, fact) for heading, fact in offered if not why_not_offered(knowledge, note, fact)]
    about = frozenset(terms_of(" ".join([note.title, note.summary, *note.keywords])))
    topics = {fact.id: fact.topic if note.topic == UNFILED else "" for _, fact in offered}
    sizes = Counter(topics.values())
    rules = Counter(topics[f.id] for _, f in offered if f.kind in INSTRUCTIONS and user_statements(f))
    entries = []
    for heading, fact in offered:
        with aside.guard(FACT, fact.id):
            topic, card, commands = topics[fact.id], _card(note, fact), anchors.commands_named(fact.text)
            ruled = rules[topic] / sizes[topic]
            card.score = routine_score(fact, ruled, bool(commands)) + (
                score(fact, newest) if card.is_instruction else 0
            )
            title, words = (topic, frozenset(terms_of(topic))) if note.topic == UNFILED else (note.title, about)
            weighed, paths = _words(fact, title, heading), anchors.paths_named(fact.text)
            entries.append(Entry(card, weighed, f"{note.path} {topic}", words, paths, commands))
    return entries


def why_not_offered(knowledge: Knowledge, note: Note, fact: Fact) -> str:
    if not fact.live:
        return f"superseded by {fact.superseded_by}"
    if marks.mark(fact, marks.ENDING):
        return "it only says that another has ended"
    rivals = filter(None, map(knowledge.fact, fact.disputes))
    if fact.disputes and not (fact.pinned or user_statements(fact)) and any(map(_is_a_live_rule, rivals)):
        return "it goes against the user's instruction"
    return "it only leads in to others" if note.only_leads_in(fact) else ""


def _is_a_live_rule(fact: Fact) -> bool:
    return fact.live and fact.kind in INSTRUCTIONS and bool(user_statements(fact))


def _card(note: Note, fact: Fact) -> Card:
    section, package = _section_for(fact), one_line(package_of(fact, note.scope))
    labels = _labels(fact) + f", said in {package}" * bool(package)
    card = Card(fact.id, one_line(fact.text), section, one_line(labels), note.path)
    card.group, card.package, card.pinned = one_line(_group(section, note)), package, fact.pinned
    return card


def _section_for(fact: Fact) -> str:
    level = standing(fact)
    if level not in (STANDING, ONCE) or (level == ONCE and fact.kind == "gotcha" and len(statements(fact)) > 1):
        return FOUND  # A trap that the user ran into is still the agent's diagnosis.
    return level if fact.kind in INSTRUCTIONS else STATED


def _group(section: str, note: Note) -> str:
    if section == FOUND and note.scope != USER:
        return ""
    return "All projects" if note.scope == USER else "This project" if note.scope != GENERAL else "Outside projects"


def _labels(fact: Fact) -> str:
    times = times_said(fact)
    sources: list[str] = sorted({receipt.role for receipt in statements(fact)})
    labels = [f"{times}x"] * (times > 1) + [(last_said(fact) or "undated")[:10]] + ["disputed"] * bool(fact.disputes)
    if fact.by == "team":
        return ", ".join([*labels, f"from teammate {marks.mark(fact, marks.AUTHOR)}".strip()])
    return ", ".join(labels + (sources if set(sources) <= {"pasted", "document"} else []))


def _words(fact: Fact, title: str, heading: str) -> dict[str, float]:
    words: dict[str, float] = {}
    own = terms_of(fact.text)
    for term in own:
        words[term] = words.get(term, 0) + 1
    quoted = set(terms_of(" ".join(receipt.quote for receipt in fact.receipts[-6:] if receipt.quote != fact.text)))
    # Of a fact that was put into English, the quotes are all that the user's own language can match.
    foreign = {term for term in quoted if not term.isascii()} if quoted and all(map(str.isascii, own)) else set()
    others = (set(terms_of(marks.mark(fact, marks.WORDS))), foreign, set(terms_of(title)), set(terms_of(heading)))
    for terms, weight in zip((*others, quoted - foreign), (1, 1, HEADING, HEADING, QUOTE), strict=True):
        for term in terms:
            words[term] = words.get(term, 0) + weight
    return words


def _subjects(note: Note) -> list[str]:
    words = topics_in(note) if note.topic == UNFILED else note.keywords
    return words[:KEYWORDS_SHOWN] or [note.summary or note.title]


def _leading(entries: list[Entry]) -> dict[str, list[int]]:
    """For the whole project under "", and for each package."""
    found: dict[str, list[int]] = defaultdict(list)
    taken: Counter[tuple[str, str]] = Counter()
    for number, entry in enumerate(entries):
        for package in {"", entry.card.package}:
            taken[package, entry.card.section] += 1
            if taken[package, entry.card.section] <= (LEADING_IN_PACKAGE if package else LEADING):
                found[package].append(number)
    return found


def _sessions(facts: list[tuple[Note, Fact]]) -> dict[str, bytes]:
    """`sessions` lists all that are cited, and `s KEY` the notes that cite one."""
    citing: dict[str, set[str]] = defaultdict(set)
    for note, fact in facts:
        for receipt in fact.receipts:
            citing[receipt.session].add(note.path)
    listed = {f"s {key}": "\0".join(paths).encode("utf-8", "surrogatepass") for key, paths in citing.items()}
    return {**listed, "sessions": "\n".join(citing).encode("utf-8", "replace")}
