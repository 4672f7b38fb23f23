"""The rows of one table that pass the filters: how rare each word is there, and the rows worth scoring."""

import math
from typing import Any, NamedTuple

from core.projects.links import SHARED_KIND
from engine.recall.search.index import POSITION_BITS, Index
from engine.recall.search.query import alike, prefix_of

COUNTED = 4000  # A word in more rows than this is simply common. Its share of the rows is estimated.
RANKED = 3000  # About how many rows SQLite is asked to rank.


class Filters(NamedTuple):
    scopes: tuple[str, ...] | None = None  # None searches every project.
    only: str | None = None
    agent: str | None = None
    kind: str | None = None
    since: str | None = None
    until: str | None = None  # The first time that is too late.
    package: str = ""  # The reader's, in a monorepo. It only changes the order.
    linked: tuple[str, ...] = ()  # More scopes, of which only the decisions are searched.


class Word(NamedTuple):
    term: str
    weight: float
    rows: int
    near: tuple[str, ...]  # Terms that partly match it. One that ends in a star is a prefix.
    near_weight: float
    near_rows: int  # With the word's own.


def needle(term: str) -> str:
    """What to look for in a row's terms."""
    return f" {term[:-1]}" if term[-1] == "*" else f" {term} "


class Corpus:
    def __init__(self, index: Index, table: str, filters: Filters) -> None:
        self.db, self._full_text, self._table = index.db, index.full_text, table
        self._values: dict[str, Any] = {**filters._asdict(), "tab": table}
        sources = "FROM sources WHERE tab = :tab"
        linked = filters.linked if table == "facts" else ()
        own = f"rowid >> {POSITION_BITS} IN (SELECT id {sources} AND scope IN {self._list(filters.scopes or ())})"
        if filters.scopes is not None:
            sources += f" AND scope IN {self._list((*filters.scopes, *linked))}"
        if filters.agent and table == "turns":
            sources += " AND agent = :agent"
        rows, size = self.db.execute(f"SELECT total(rows), total(size) {sources}", self._values).fetchone()
        self.rows, self.mean_size = int(rows), size / (rows or 1)
        self._in_sources = f" AND rowid >> {POSITION_BITS} IN (SELECT id {sources})" if " AND " in sources else ""
        conditions = (
            (filters.kind, "kind = :kind"),
            (linked, f"(kind = '{SHARED_KIND}' OR {own})"),
            (filters.since, "at >= :since"),
            (filters.until, "at < :until"),
            (table == "facts" and filters.agent, "instr(agents, ' ' || :agent || ' ')"),
        )
        self.passes = " AND ".join(condition for given, condition in conditions if given) or "1"

    def weigh(self, terms: list[str], loosely: bool = False) -> list[Word]:
        """With `loosely`, a word also matches its synonyms."""
        words = []
        for term in terms:
            prefix, rows = prefix_of(term), self._count([term])
            near = [f"{prefix}*"] * bool(prefix) + (alike(term) if loosely else [])
            near_rows = self._count([term, *near]) if near and rows < COUNTED else rows
            kept = tuple(near) if near_rows > rows else ()
            words.append(Word(term, self._rarity(rows), rows, kept, self._rarity(near_rows), near_rows))
        return words

    def best(self, words: list[Word], limit: int) -> list[int]:
        """A first cut, by the rarest words. Of the rest, the latest rows that hold the most of them."""
        choices: list[tuple[int, tuple[str, ...]]] = [(word.rows, (word.term,)) for word in words if word.rows]
        choices += [(word.near_rows, word.near) for word in words if word.near]
        rare: list[str] = []
        total = 0
        for rows, terms in sorted(choices):
            rare += terms if (total := total + rows) <= RANKED else ()
        found = self._matching(rare, "OR", limit, ranked=True) if rare else []
        common = [
            word.term for word in sorted(words, key=lambda word: word.rows) if word.rows and word.term not in rare
        ]
        for size in sorted({len(common), min(len(common), 2), 1}, reverse=True) if common else ():
            if size == len(common) or len(found) < limit:
                found += self._matching(common[:size], "AND", max(limit - len(found), limit // 3))
        return found or (
            self._matching([term for _, terms in choices for term in terms], "OR", limit) if choices else []
        )

    def read(self, columns: str, ids: set[int]) -> list[Any]:
        """Each row starts with its id and whether it passes the filters."""
        query = f"SELECT id, {self.passes}, {columns} FROM {self._table} WHERE id IN ({','.join(map(str, ids))})"
        return self.db.execute(query, self._values).fetchall()

    def _list(self, values: tuple[str, ...]) -> str:
        """As parameters of a query."""
        named = {f"value{len(self._values) + number}": value for number, value in enumerate(values)}
        self._values.update(named)
        return f"({', '.join(f':{name}' for name in named)})"

    def _rarity(self, rows: int) -> float:
        return math.log(1 + (max(self.rows - rows, 0) + 0.5) / (rows + 0.5))

    def _count(self, terms: list[str]) -> int:
        table, condition, values = self._search(terms, "OR")
        query = f"SELECT count(*) FROM (SELECT 1 FROM {table} WHERE {condition}{self._in_sources} LIMIT {COUNTED})"
        rows = int(self.db.execute(query, values).fetchone()[0])
        return rows if rows < COUNTED else max(rows, self.rows // 8)

    def _matching(self, terms: list[str], joiner: str, limit: int, ranked: bool = False) -> list[int]:
        table, condition, values = self._search(terms, joiner)
        if self.passes != "1":
            condition += f" AND (SELECT {self.passes} FROM {self._table} AS own WHERE own.id = {table}.rowid)"
        order = "rowid DESC"
        if ranked:
            held = (f"(instr(terms, :term{n}) > 0) * {1 / (n + 2)}" for n in range(len(terms)))
            order = f"bm25({table})" if self._full_text else f"{' + '.join(held)} DESC, size"
        query = f"SELECT rowid FROM {table} WHERE {condition}{self._in_sources} ORDER BY {order} LIMIT {limit}"
        return [row for (row,) in self.db.execute(query, values)]

    def _search(self, terms: list[str], joiner: str) -> tuple[str, str, dict[str, Any]]:
        """A table, and the condition that finds the terms in it. One that ends in a star is a prefix."""
        if self._full_text:
            match = f" {joiner} ".join(f'"{term[:-1]}"*' if term[-1] == "*" else f'"{term}"' for term in terms)
            return f"{self._table}_text", f"{self._table}_text MATCH :match", {**self._values, "match": match}
        needles = {f"term{n}": needle(term) for n, term in enumerate(terms)}
        column = "terms || side" if self._table == "facts" else "terms"
        condition = f" {joiner} ".join(f"instr({column}, :{name})" for name in needles)
        return self._table, f"({condition})", {**self._values, **needles}
