"""Turns cards and their words into a table."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import ceil

from core.files import Json, dumps
from engine.recall.cards import anchors
from engine.recall.cards.card import Card
from engine.recall.cards.scoring import UNIT
from engine.recall.cards.table import packed

K1, B = 1.2, 0.5  # BM25's.
NAMED = 2  # A word in a note's title, summary or keywords counts as this many of its facts.
MOST_ROWS, MOST_TOPICS, MOST_ANCHORED = 3000, 12, 20  # Kept for each key, so that no lookup grows with the memory.


@dataclass(slots=True)
class Entry:
    card: Card
    words: dict[str, float]  # Each term, and how often it counts.
    topic: str
    topic_words: frozenset[str] = frozenset()
    paths: set[str] = field(default_factory=set)
    commands: set[str] = field(default_factory=set)


def table_of(entries: list[Entry], about: Json, more: dict[str, bytes] | None = None) -> bytes:
    """Cards are numbered in the order given, and where a list is cut the first are kept."""
    topics = {topic: number for number, topic in enumerate(dict.fromkeys(entry.topic for entry in entries))}
    topic_of = [topics[entry.topic] for entry in entries]
    values = {
        "size": str(len(entries)).encode(),
        "topics": _numbers(topic_of),
        "about": dumps(about).encode("utf-8", "backslashreplace"),
        **(more or {}),
        **_terms(entries, topic_of),
        **_anchors(entries),
    }
    for number, entry in enumerate(entries):
        values[f"c {number}"], values[f"i {entry.card.id}"] = entry.card.packed(), str(number).encode()
    return packed(values)


def _terms(entries: list[Entry], topic_of: list[int]) -> dict[str, bytes]:
    lengths = [sum(entry.words.values()) for entry in entries]
    mean = sum(lengths) / len(entries) if any(lengths) else 1
    rows: dict[str, dict[int, int]] = defaultdict(dict)
    for number, entry in enumerate(entries):
        damping = K1 * (1 - B + B * lengths[number] / mean)
        for term, times in entry.words.items():
            rows[term][number] = round(UNIT * times * (K1 + 1) / (times + damping))
    named: dict[str, list[int]] = defaultdict(list)
    for topic, words in {topic_of[number]: entry.topic_words for number, entry in enumerate(entries)}.items():
        for term in words:
            named[term] += [topic] * NAMED
    shares = {topic: size / len(entries) for topic, size in Counter(topic_of).items()}
    records = {}
    for term in rows.keys() | named.keys():
        cards = ceil(sum(min(entries[number].words[term], 1) for number in rows[term])) or 1
        topics = _belonging(Counter([*map(topic_of.__getitem__, rows[term]), *named.get(term, ())]), shares)
        numbers, weights = [*rows[term]][:MOST_ROWS], [*rows[term].values()][:MOST_ROWS]
        records[f"t {term}"] = _numbers(
            [cards, len(numbers), len(topics), *numbers, *weights, *topics, *topics.values()]
        )
    return records


def _belonging(uses: Counter[int], shares: dict[int, float]) -> dict[int, int]:
    """How far a term is each topic's own: the topic's share of its uses, beyond the share of its size."""
    total = uses.total()
    weights = {t: round(UNIT * 2 * (n / total - shares[t]) * n / (n + 1)) for t, n in uses.most_common(MOST_TOPICS)}
    return {topic: weight for topic, weight in weights.items() if weight > 0}


def _anchors(entries: list[Entry]) -> dict[str, bytes]:
    paths: dict[str, list[int]] = defaultdict(list)
    commands: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        for names, found in ((entry.paths, paths), (entry.commands, commands)):
            for name in names:
                found[name].append(number)
    rows: dict[str, list[str]] = defaultdict(list)
    for path in sorted(paths, key=lambda path: (-len(path), path)):
        rows[anchors.key_of(path)].append(" ".join([path, *map(str, paths[path][:MOST_ANCHORED])]))
    return {
        **{f"f {key}": "\n".join(lines).encode("utf-8", "replace") for key, lines in rows.items()},
        **{f"r {key}": _numbers(numbers[:MOST_ANCHORED]) for key, numbers in commands.items()},
    }


def _numbers(numbers: list[int]) -> bytes:
    return array("I", numbers).tobytes()
