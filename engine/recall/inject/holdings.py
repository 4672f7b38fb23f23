"""What memory holds for one folder: its project's cards and the user's, and which of them must not be said there."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from core.evidence import Evidence
from core.files import Json
from core.held_back import HeldBack
from core.home import Home
from core.notes import remarks
from core.notes.knowledge import Knowledge
from core.notes.note import scope_of_path
from core.packages import bearing, package_at
from core.projects import GENERAL, USER, Projects, scope_of
from core.projects.links import linked_scopes
from core.repository import find_repository
from engine.recall.cards import upkeep
from engine.recall.cards.card import Card
from engine.recall.cards.deck import Deck
from engine.recall.cards.table import Table
from engine.recall.inject.ranking import InstructionLines

T = TypeVar("T")
COMPARED = 600  # Cards of each table, instructions first, that are looked for in the instruction files.
IN_PACKAGE = 6  # The reader's own package comes first, and other packages last.
LINKED_BYTES = 900
SAID_ALREADY = "an instruction file says it already"


class Holdings:
    """Use it in a `with`. Without a folder, only what holds in every project. It takes no lock and writes no note."""

    def __init__(
        self, home: Home, cwd: str | None, instruction_files: list[Path], hurried: bool = False, project: str = ""
    ) -> None:
        """`project` names one that no folder leads to."""
        self.home, self.cwd, self.projects = home, cwd, Projects(home)
        self.package = package_at(cwd) if cwd else ""
        self._instructions = InstructionLines(instruction_files)
        self.project, self.sources = (project, self._listed(scope_of(project), USER)) if project else self._find(cwd)
        tables = (upkeep.tables_for(home, scope, notes, hurried) for scope, notes in self.sources.items())
        self._own = [table for found in tables for table in found]
        linked = linked_scopes(home, self.projects, self.project)
        self.linked = self._listed(*linked) if linked else {}  # The notes of each linked project.
        decided = (upkeep.decided_in(home, scope, notes, hurried) for scope, notes in self.linked.items())
        self._decided = [table for found in decided for table in found]
        self.deck = Deck(str(home.root), self._own + self._decided)
        self.abouts = [upkeep.about_of(table) for table in self._own]

    def __enter__(self) -> "Holdings":
        return self

    def __exit__(self, *_: object) -> None:
        self.deck.__exit__()

    @cached_property
    def held(self) -> dict[str, tuple[Card, str]]:
        """The cards that the repository has outdated, each with the reason."""
        here = HeldBack(self.home, scope_of(self.project))
        there = {scope: HeldBack(self.home, scope) for scope in self.linked}
        found = {}
        for card in filter(None, (self.deck.named(key.rpartition(":")[2]) for key in here.holds)):
            held = there.get(scope_of_path(card.source), here)
            if hold := held.of_hit({"type": "fact", "superseded_by": "", **vars(card)}):
                found[card.id] = card, hold.reason
        return found

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Why each of these ids is never said here."""
        first = (card for table in self._own for card in self._cards(table, COMPARED))
        compared = {card.id: card for card in (*self._leading, *first)} if self._instructions else {}
        known = (name for name, card in compared.items() if self._instructions.covers(card.text, card.pinned))
        return dict.fromkeys(known, SAID_ALREADY) | {name: reason for name, (_, reason) in self.held.items()}

    def ranked(self, everything: bool = False) -> list[Card]:
        """The cards that a session's start may show, best first."""
        cards = (card for table in self._own for card in self._cards(table)) if everything else self._leading
        offered = {card.id: card for card in cards if card.id not in self.withheld}
        return sorted(offered.values(), key=lambda card: (-self.weight(card), card.id))

    def linked_decisions(self) -> list[Card]:
        """The few that a session's start shows, from each linked project in turn. The rest come with their subject."""
        ranks = zip_longest(*(self._cards(table, LINKED_BYTES // 40) for table in self._decided))
        room, kept = LINKED_BYTES, []
        for card in (card for rank in ranks for card in rank if card and card.id not in self.withheld):
            if (size := len(card.listed.encode()) + 3) <= room:
                room -= size
                kept.append(card)
        return kept

    def weight(self, card: Card) -> float:
        return card.score + IN_PACKAGE * bearing(card.package, self.package)

    @cached_property
    def notes(self) -> dict[str, Json]:
        """By path, the `topic`, `subjects` and number of `facts` of each note that has any."""
        present = {path: seen for notes in self.sources.values() for path, seen in notes.items()}
        return {
            path: dict(zip(("topic", "subjects", "facts"), note, strict=True))
            for about in self.abouts
            for path, note in about["notes"].items()
            if about["sources"][path] == present.get(path)
        }

    def sessions(self) -> set[str]:
        return {key for table in self.deck.tables for key in table.text("sessions").splitlines()}

    def citing(self, session: str) -> Knowledge:
        """The notes that hold a fact from a session, superseded ones included, without reading the rest."""
        paths = {path for table in self.deck.tables for path in table.text(f"s {session}").split("\0") if path}
        return upkeep.SomeNotes(
            self.home.knowledge, {path: scope for scope, notes in self.sources.items() for path in paths & notes.keys()}
        )

    @cached_property
    def _leading(self) -> list[Card]:
        return [
            card
            for table, about in zip(self._own, self.abouts, strict=True)
            for package, numbers in about["leading"].items()
            if not package or bearing(package, self.package) > 0
            for number in numbers
            if (card := self.deck.card(table, number))
        ]

    def _cards(self, table: Table, most: int | None = None) -> Iterator[Card]:
        numbers = range(int(table.text("size")))[:most]
        return filter(None, (self.deck.card(table, number) for number in numbers))

    def _find(self, cwd: str | None) -> tuple[str | None, dict[str, upkeep.Sources]]:
        """The project, and the notes of each scope."""
        if cwd is None:
            return None, self._listed(USER)
        project = self.projects.resolve(cwd)
        sources = self._listed(scope := scope_of(project), USER)
        if sources[scope] or (self.home.knowledge / scope).is_dir() or find_repository(cwd):
            return project, sources
        with Evidence(self.home) as evidence:
            worked_here = any(info.cwd and self.projects.of(info) == project for info in evidence.sessions())
        if worked_here or remarks.about_held(self.home, [scope]):
            return project, sources
        return None, self._listed(GENERAL, USER)

    def _listed(self, *scopes: str) -> dict[str, upkeep.Sources]:
        found = upkeep.listing(self.home, list(scopes))
        return {scope: found[scope] for scope in scopes}


def with_holdings(
    home: Home, cwd: str | None, instruction_files: list[Path], use: Callable[[Holdings], T], project: str = ""
) -> T:
    """The way in for a command, since it mends a damaged index. The caller sees to `projects.exclude`."""

    def attempt() -> T:
        with Holdings(home, cwd, instruction_files, project=project) as holdings:
            return use(holdings)

    return upkeep.mending(attempt)
