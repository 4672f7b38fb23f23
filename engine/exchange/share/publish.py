"""Chooses the facts that leave, and publishes or withdraws them."""

import difflib
from collections.abc import Callable, Mapping, Sequence

from core import state_files
from core.errors import MemError
from core.files import read_cache, write_json
from core.home import Home
from core.lock import locked
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED, Note
from core.projects import USER, project_name, scope_of
from core.standing import last_said
from core.text import count, one_line, slug
from core.types import Fact
from engine.exchange.share.branch import MAX_TEXT, Branch, Contents, SharedFact, path_of
from engine.exchange.sync.git import Rejected
from input.redact import redact

ATTEMPTS = 5

Changes = Mapping[str, bytes | None]


def shareable(knowledge: Knowledge, project: str) -> list[tuple[Note, Fact]]:
    return [(note, fact) for note, fact in knowledge.facts(scope_of(project)) if not _unfit(note, fact, project)]


def choose(
    knowledge: Knowledge, project: str, ids: Sequence[str], notes: Sequence[str], every: bool
) -> list[SharedFact]:
    """A disputed fact leaves only when it is named."""
    pool = [(note, fact) for note, fact in shareable(knowledge, project) if not fact.disputes]
    picked = list(pool) if every else []
    for name in notes:
        topic = name.removesuffix(".md").rpartition(scope_of(project) + "/")[2]
        if not (found := [(note, fact) for note, fact in pool if topic in (note.topic, fact.topic)]):
            known = ", ".join(dict.fromkeys(fact.topic or note.topic for note, fact in pool)) or "none"
            raise MemError(f"{project_name(project)} has no note {name} with facts to share. Its notes: {known}.")
        picked += found
    for given in ids:
        fact_id = match_id(given, [fact.id for _, fact in knowledge.facts()], "fact")
        note = knowledge.note_of(fact_id)
        if reason := _unfit(note, note.facts[fact_id], project):
            raise MemError(f"Fact {fact_id} cannot be shared: {reason}. Nothing was shared.")
        picked.append((note, note.facts[fact_id]))
    return list({fact.id: shared_form(note, fact) for note, fact in picked}.values())


def shared_form(note: Note, fact: Fact) -> SharedFact:
    topic = fact.topic if note.topic == UNFILED else note.topic
    said = last_said(fact)
    return SharedFact(fact.id, one_line(redact(fact.text)), fact.kind, slug(redact(topic)), said and said[:10])


def match_id(given: str, ids: Sequence[str], noun: str) -> str:
    """An id, or the start of only one."""
    given = given.strip("[^]").lower()
    found = [name for name in ids if given and name.startswith(given)]
    if len(found) == 1:
        return found[0]
    near = found[:5] or difflib.get_close_matches(given, ids)
    problem = f"More than one {noun} starts with {given}." if found else f"There is no {noun} {given}."
    raise MemError(f"{problem} " + (f"Did you mean {' or '.join(near)}?" if near else "`mem share` lists them."))


class Publisher:
    def __init__(self, home: Home, branch: Branch) -> None:
        self._home, self._branch = home, branch
        self._author = branch.author
        self.contents = branch.read()

    def is_mine(self, fact_id: str) -> bool:
        """Published from this home, or under this git identity."""
        email = self.contents.facts[fact_id].author.email
        same = email == self._author.email
        return (same and not email.endswith("@memory-agent.invalid")) or fact_id in published_here(self._home)

    def is_shared(self, card: SharedFact) -> bool:
        shared = self.contents.facts.get(card.id)
        return bool(shared and (shared.card.text, shared.card.kind) == (card.text, card.kind))

    def require_mine(self, ids: Sequence[str]) -> None:
        for fact_id in ids:
            if fact_id in self.contents.facts and not self.is_mine(fact_id):
                raise MemError(
                    f"{self.contents.facts[fact_id].author.name} shared {fact_id}, and only they can change or "
                    "withdraw it. To be rid of it in your own notes, delete its bullet."
                )

    def publish(self, cards: Sequence[SharedFact]) -> None:
        def changes() -> Changes:
            fresh = [card for card in cards if not self.is_shared(card)]
            self.require_mine([card.id for card in fresh])
            self._remember({card.id for card in fresh})  # First, so that a kill never leaves one that is nobody's.
            return {path_of(card.id): card.render() for card in fresh}

        self._write(changes, f"Share {count(len(cards), 'fact')}")

    def withdraw(self, ids: Sequence[str]) -> None:
        def changes() -> Changes:
            self.require_mine(ids)
            return {path_of(fact_id): None for fact_id in ids if fact_id in self.contents.facts}

        self._write(changes, f"Withdraw {count(len(ids), 'fact')}")

    def _write(self, changes: Callable[[], Changes], message: str) -> None:
        """A teammate may push first. Files are one to a fact, so ours simply go on top."""
        for attempts_left in reversed(range(ATTEMPTS)):
            before: Contents = self.contents
            try:
                if files := changes():
                    self._branch.write(before.tip, files, message)
                return
            except Rejected:
                self.contents = self._branch.read()
                if self.contents.tip == before.tip or not attempts_left:
                    raise

    def _remember(self, ids: set[str]) -> None:
        with locked(self._home, name="share.lock"):
            write_json(self._home.file(state_files.SHARED), {"ids": sorted(published_here(self._home) | ids)})


def published_here(home: Home) -> set[str]:
    return set(read_cache(home.file(state_files.SHARED)).get("ids", ()))


def _unfit(note: Note, fact: Fact, project: str) -> str:
    if note.scope == USER:
        return "it is in user/, which is never shared"
    if note.scope != scope_of(project):
        return f"it is not a fact of {project_name(project)}"
    if not fact.live:
        return "it has been superseded"
    if fact.by == "team":
        return "a teammate shared it"
    return f"it is longer than {MAX_TEXT:,} characters" if len(redact(fact.text)) > MAX_TEXT else ""
