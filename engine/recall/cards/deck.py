"""The tables that serve one folder, read as one.

A table's keys are `c NUMBER` for a card, `i ID` for its number, `t TERM`, `f FILE` and `r COMMAND` for the cards that
they lead to, `topics` for the topic of each card, and `about` for what only a session's start needs.
"""

import os

from engine.recall.cards import anchors
from engine.recall.cards.card import EXCERPT, Card, unpacked
from engine.recall.cards.table import Table, open_table
from engine.recall.hooks.prebuilt import signature

FOLDER = os.path.join("state", "cache", "cards")
WHOLE, RECENT, SAID = "notes", "recent", "said"  # A scope's tables. The second holds notes edited since the first.
DECIDED = "decided"  # What linked projects get.


def path_of(root: str, scope: str, part: str = WHOLE) -> str:
    return os.path.join(root, FOLDER, f"{scope.replace('/', '.')}.{part}")


class Deck:
    def __init__(self, root: str, tables: list[Table]) -> None:
        self._knowledge, self.tables = os.path.join(root, "knowledge"), tables
        self._signatures: dict[str, str] = {}

    def __enter__(self) -> "Deck":
        return self

    def __exit__(self, *_: object) -> None:
        for table in self.tables:
            table.close()

    def card(self, table: Table, number: int | str) -> Card | None:
        """None once its note has changed, so that nothing edited or deleted by hand is ever said."""
        card = unpacked(table.text(f"c {number}"))
        if card.section == EXCERPT:
            return card
        if card.source not in self._signatures:
            self._signatures[card.source] = signature(os.path.join(self._knowledge, card.source))
        return card if card.signature == self._signatures[card.source] else None

    def named(self, fact_id: str) -> Card | None:
        found = (self.card(table, number) for table in self.tables if (number := table.text(f"i {fact_id}")))
        return next(filter(None, found), None)

    def about_path(self, path: str) -> dict[str, list[tuple[Table, int]]]:
        """Each name that covers a file, the narrowest first, and the cards that hold it."""
        found: dict[str, list[tuple[Table, int]]] = {}
        for key in anchors.keys_for(path):
            for table in self.tables:
                for row in table.text(f"f {key}").splitlines():
                    named, *numbers = row.split(" ")
                    if anchors.covers(named, path):
                        found.setdefault(named, []).extend((table, int(number)) for number in numbers)
        return found

    def about_command(self, key: str) -> list[tuple[Table, int]]:
        return [(table, number) for table in self.tables for number in table.numbers(f"r {key}")]


def open_deck(root: str, paths: list[str]) -> Deck:
    return Deck(root, [open_table(path) for path in paths])
