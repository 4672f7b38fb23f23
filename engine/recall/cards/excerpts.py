"""For a project that no model has read: a table of the user's own sentences, which stand in for facts."""

from collections import Counter
from collections.abc import Iterator

from core import state_files
from core.evidence import Evidence, SessionInfo
from core.files import Json
from core.held_back import HeldBack, file_of
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER, Projects, scope_of
from core.text import one_line
from core.types import Anchor, Turn
from engine.recall.cards import upkeep
from engine.recall.cards.card import EXCERPT, Card
from engine.recall.cards.deck import FOLDER, SAID, path_of
from engine.recall.cards.terms import subject_terms
from engine.recall.cards.weights import Entry, table_of
from engine.recall.hooks.prebuilt import signature

FEW_FACTS = 20  # That a model worded. With more, the facts speak for the project.
MOST_SESSIONS, MOST_TURNS, MOST_EXCERPTS = 200, 300, 4000  # The latest of each.
LONGEST, LEAST_TERMS = 300, 4
GROWTH = 1.1  # A long session is read again when it has grown by a tenth.


def refresh(home: Home, listing: dict[str, upkeep.Sources]) -> None:
    kept = set()
    with Evidence(home) as evidence:
        for scope, sessions in _by_scope(home, evidence).items() if home.config["recall.enabled"] else ():
            if upkeep.about_at(path_of(str(home.root), scope)).get("modelled", 0) < FEW_FACTS:
                kept.add(path := path_of(str(home.root), scope, SAID))
                about = {"stamp": _stamp(home), "notes": listing.get(scope, {}) | listing[USER]}
                if not _is_current(upkeep.about_at(path), about, sessions):
                    _make(home, evidence, scope, sessions, about)
    for file in (home.root / FOLDER).glob(f"*.{SAID}"):
        if str(file) not in kept:
            upkeep.discard(str(file))


def table_for(home: Home, scope: str) -> str:
    """Its path; empty if there is none, or if something has since been deleted or excluded."""
    path = path_of(str(home.root), scope, SAID)
    return path if upkeep.about_at(path).get("stamp") == _stamp(home) else ""


def _stamp(home: Home) -> list[object]:
    files = (home.file(state_files.DISOWNED), file_of(home))
    return [*upkeep.stamp_of(home), home.config["projects"], *(signature(str(file)) for file in files)]


def _by_scope(home: Home, evidence: Evidence) -> dict[str, list[SessionInfo]]:
    projects, found = Projects(home), dict[str, list[SessionInfo]]()
    for info in reversed(evidence.sessions()):
        if info.cwd and not info.path and (project := projects.of(info)) and not projects.excludes_session(info):
            found.setdefault(scope_of(project), []).append(info)
    return {scope: sessions[:MOST_SESSIONS] for scope, sessions in found.items()}


def _is_current(stored: Json, about: Json, sessions: list[SessionInfo]) -> bool:
    if any(stored.get(key) != about[key] for key in about) or len(stored["turns"]) != len(sessions):
        return False
    read = ((stored["turns"].get(info.key, -1), info.turns) for info in sessions)
    return all(then <= now <= (then * GROWTH if then > MOST_TURNS else then) for then, now in read)


def _make(home: Home, evidence: Evidence, scope: str, sessions: list[SessionInfo], about: Json) -> None:
    knowledge, held = Knowledge(home.knowledge, [scope, USER]), HeldBack(home, scope).turns()
    # What a fact was read from is said by that fact, or has been replaced with it.
    cited: dict[str, list[Anchor]] = {}
    for anchor in (anchor for _, fact in knowledge.facts() for anchor in fact.anchors):
        cited.setdefault(anchor.whole.turn, []).append(anchor)
    entries: dict[str, Entry] = {}
    for info in (info for info in sessions if not knowledge.tombstones.forgot_session(info.key)):
        if len(entries) >= MOST_EXCERPTS:
            break
        turns = evidence.turns(info.key, max(info.turns - MOST_TURNS, 0))
        for turn in reversed([turn for turn in turns if turn.role == "user" and turn.id not in held]):
            for text in _passages(info.key, turn, cited, knowledge):
                if len(words := Counter(subject_terms(text))) >= LEAST_TERMS and text not in entries:
                    card = Card(turn.id, text, EXCERPT, (turn.at or "an unknown day")[:14].partition("T")[0], info.key)
                    entries[text] = Entry(card, dict(words), "")
    data = table_of(list(entries.values()), about | {"turns": {info.key: info.turns for info in sessions}})
    upkeep.store(home, path_of(str(home.root), scope, SAID), data, lambda: about["stamp"] == _stamp(home))


def _passages(session: str, turn: Turn, cited: dict[str, list[Anchor]], knowledge: Knowledge) -> Iterator[str]:
    """Neighbouring sentences of the user's own, joined while they are short."""
    from input.chunker import lines_of  # A start only looks for the table, and does not pay for this.

    passage, end = "", 0
    for line in lines_of(session, turn):
        span = Anchor(turn.id, line.start, line.end)
        taken = any(map(span.overlaps, cited.get(span.whole.turn, ()))) or knowledge.tombstones.covers([span])
        if line.role != "user" or taken or len(text := one_line(line.text)) > LONGEST:
            continue
        if passage and (turn.text[end : line.start].strip() or len(passage) + len(text) >= LONGEST):
            yield passage
            passage = ""
        passage, end = f"{passage} {text}".strip(), line.end
    yield passage
