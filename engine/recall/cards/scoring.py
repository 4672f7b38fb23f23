"""How well each card answers some words: BM25, and how much those words belong to the card's note."""

from math import log

from engine.recall.cards.table import Table

UNIT = 64  # A weight of 1, as it is stored.
OPENING_ROWS = 2500  # The rarest terms bring in this many cards. The rest only add to their scores.
COMMONEST = 2000  # A term in more cards tells none apart, and the table may list only some of them.
KEPT = 40


class Match:
    def __init__(self, table: Table, number: int, score: float, terms: list[str], covered: float) -> None:
        self.table, self.number = table, number
        self.score = score
        self.terms = terms
        self.covered = covered  # The share of the query that the card holds, by rarity.


class _Rows:
    """One term in one table, as `weights.py` stores it."""

    def __init__(self, record: bytes) -> None:
        numbers = memoryview(record).cast("I")
        self.cards, listed, topics = numbers[:3]
        self._numbers, self._split, self._end = numbers, 3 + listed, 3 + 2 * listed
        self.topics = dict(zip(numbers[self._end : self._end + topics], numbers[self._end + topics :], strict=True))

    def weights(self) -> dict[int, int]:
        return dict(zip(self._numbers[3 : self._split], self._numbers[self._split : self._end], strict=True))


def best(tables: list[Table], terms: list[str], by_topic: float) -> list[Match]:
    """Best first. A score near 1 is one rare word in a short query, whatever the size of the memory.

    `by_topic` is how much the note counts, against the card's own words.
    """
    rows = {term: [_Rows(got) if (got := table.get(f"t {term}")) else None for table in tables] for term in terms}
    counts = {term: sum(each.cards for each in found if each) for term, found in rows.items()}
    counts = {term: count for term, count in counts.items() if count <= COMMONEST}
    size = max(sum(int(table.text("size")) for table in tables), 2)
    rarity = {term: log((size + 0.5) / (max(count, 1) + 0.5)) / log(size) for term, count in counts.items()}
    matches = []
    for place, table in enumerate(tables):
        own = {term: each for term in sorted(counts, key=counts.__getitem__) if (each := rows[term][place])}
        matches += _in_table(table, own, counts, rarity, by_topic) if own else []
    return sorted(matches, key=lambda match: -match.score)[:KEPT]


def _in_table(
    table: Table, rows: dict[str, _Rows], counts: dict[str, int], rarity: dict[str, float], by_topic: float
) -> list[Match]:
    scores: dict[int, float] = {}
    alone: dict[int, float] = {}  # A card is its own topic, where it has few neighbours or many.
    topics: dict[int, float] = {}
    held, opened = {}, 0
    for term, each in rows.items():
        held[term] = weights = each.weights()
        factor, share = max(rarity[term], 0) / UNIT, 1 / counts[term]
        is_open = not opened or opened + len(weights) <= OPENING_ROWS
        opened += len(weights)
        for number in weights if is_open else weights.keys() & scores.keys():
            scores[number] = scores.get(number, 0) + factor * weights[number]
            alone[number] = alone.get(number, 0) + share * min(weights[number] / UNIT, 1)
        for topic, weight in each.topics.items():
            topics[topic] = topics.get(topic, 0) + weight / UNIT * each.cards * share
    topic_of = memoryview(table.get("topics")).cast("I")
    for number in scores:
        scores[number] += by_topic * max(topics.get(topic_of[number], 0), alone[number])
    length, whole = max(len(rarity), 2) ** 0.25, sum(rarity.values()) or 1
    matches = []
    for number in sorted(scores, key=scores.__getitem__, reverse=True)[:KEPT]:
        terms = [term for term in rows if number in held[term]]
        matches.append(
            Match(table, number, scores[number] / length, terms, sum(map(rarity.__getitem__, terms)) / whole)
        )
    return matches
