"""Scores rows against a query: BM25, in which a turn also draws on the turns around it and on its session."""

from collections import defaultdict
from datetime import date

from engine.recall.search.corpus import Corpus, Word, needle
from engine.recall.search.index import POSITION_BITS
from engine.recall.search.query import Query

CANDIDATES = 100
SATURATION = 0.9  # BM25's k1.
LENGTH = 0.4  # BM25's b.
PARTIAL = 0.8  # What a shared prefix or a synonym counts for, at most.
PAIR = 0.25  # For two words that stand side by side, as they do in the query.
# What a word counts for in the turn so many places away. An answer often leaves out the words of its question.
AROUND = {-2: 0.25, -1: 0.3, 1: 0.2, 2: 0.12}
QUESTION = 0.6
SESSION = 0.5
PERIOD = 0.5
SUBSTANCE = 0.1
SIDE = 0.3  # For a word in a fact's quotes or headings.
SOURCE = 0.3  # For how well the conversation behind a fact matches.
NOTE = 0.2  # For how well the rest of its note matches.
SPOKEN = 0.5  # How far a word's rarity is judged by the conversations, which know better what is a common word.
ADVICE = 0.3  # For a rule or preference, when the query asks what should be done.
TIE_BREAK = 0.03  # The most that recency, or repetition, can add.

Needles = list[tuple[int, str, list[str], float]]


def score_turns(corpus: Corpus, query: Query, words: list[Word], limit: int) -> dict[int, float]:
    """Each score is a share of what a turn of usual length scores if it holds every word once."""
    seeds = corpus.best(words, max(CANDIDATES, limit))
    rows = corpus.read("at, size, asks, terms", {seed + step for seed in seeds for step in (0, *AROUND)})
    needles = _needles(words)
    counts = {row: _counts(needles, terms, size / corpus.mean_size) for row, _, _, size, _, terms in rows}
    asks = {row for row, _, _, _, asked, _ in rows if asked}
    sessions, whole = _session_scores(words, counts), _whole(words)
    scores = {}
    for row, passes, at, size, _, terms in rows:
        if passes:
            near = _with_neighbours(row, counts, asks)
            score = _bm25(words, near) + _pairs(words, query, terms, counts[row])
            score += SESSION * sessions[row >> POSITION_BITS]
            score += PERIOD * whole * bool(query.period and at and query.period.holds(at))
            scores[row] = score / whole * min(size / corpus.mean_size, 2) ** SUBSTANCE
    return _ties_broken(scores, {row[0]: row[2] for row in rows})


def score_facts(
    corpus: Corpus, query: Query, spoken: list[Word], sources: dict[int, float], limit: int
) -> dict[int, float]:
    """`spoken` weighs the words among the turns, and `sources` has each fact's best turn's score."""
    words = corpus.weigh(query.words, loosely=True)
    seeds = set(corpus.best(words, max(CANDIDATES, limit)))
    words = list(map(_blended, words, spoken)) if spoken else words
    rows = [row for row in corpus.read("at, size, times, kind, terms, side", seeds | sources.keys()) if row[1]]
    needles = _needles(words)
    own = {row: _counts(needles, terms, size / corpus.mean_size) for row, _, _, size, _, _, terms, _ in rows}
    scores, notes, whole = {}, _session_scores(words, own), _whole(words)
    for row, _, at, _, times, kind, terms, side in rows:
        counts = dict(own[row])
        for n, count in _counts(needles, side, 1).items():
            counts[n] = max(counts.get(n, 0), SIDE * min(count, 1))
        if counts:
            score = _bm25(words, counts) + _pairs(words, query, terms, own[row]) + NOTE * notes[row >> POSITION_BITS]
            score = score / whole + SOURCE * sources.get(row, 0)
            score *= 1 + PERIOD * bool(query.period and at and query.period.holds(at))
            score *= 1 + ADVICE * (query.asks_advice and kind in ("rule", "preference"))
            scores[row] = score * (1 + TIE_BREAK * (1 - 1 / max(times, 1)))
    return _ties_broken(scores, {row[0]: row[2] for row in rows})


def _blended(word: Word, spoken: Word) -> Word:
    scale = (spoken.weight / word.weight) ** SPOKEN
    return word._replace(weight=word.weight * scale, near_weight=word.near_weight * min(scale, 1))


def _needles(words: list[Word]) -> Needles:
    """Each word's position in the query, its needle, those of its partial matches, and what one of those is worth."""
    return [
        (n, f" {word.term} ", [*map(needle, word.near)], min(word.near_weight / word.weight, 1))
        for n, word in enumerate(words)
    ]


def _counts(needles: Needles, terms: str, length: float) -> dict[int, float]:
    """How often the row holds each word, by the word's position in the query. A long row counts for less."""
    found, scale = {}, 1 / (1 - LENGTH + LENGTH * length)
    for n, whole, partial, worth in needles:
        if count := terms.count(whole):
            found[n] = count * scale
            continue
        for near in partial:
            if near in terms:
                found[n] = PARTIAL * scale * worth
                break
    return found


def _with_neighbours(row: int, counts: dict[int, dict[int, float]], asks: set[int]) -> dict[int, float]:
    near = dict(counts[row])
    for step, share in AROUND.items():
        if found := counts.get(row + step):
            share = QUESTION if step == -1 and row - 1 in asks else share
            for n, count in found.items():
                near[n] = near.get(n, 0) + (share * count if count < 1 else share)
    return near


def _bm25(words: list[Word], counts: dict[int, float]) -> float:
    score = 0.0
    for n, count in counts.items():
        score += words[n].weight * count * (SATURATION + 1) / (count + SATURATION)
    return score


def _pairs(words: list[Word], query: Query, terms: str, counts: dict[int, float]) -> float:
    if len(counts) < 2 or not (held := [(a, b) for a, b in query.pairs if f" {a} {b} " in terms]):
        return 0
    weights = {word.term: word.weight for word in words}
    return PAIR * sum(min(weights[a], weights[b]) for a, b in held)


def _session_scores(words: list[Word], counts: dict[int, dict[int, float]]) -> dict[int, float]:
    totals: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for row, found in counts.items():
        session = totals[row >> POSITION_BITS]
        for n, count in found.items():
            session[n] += count
    return {session: _bm25(words, found) / (SATURATION + 1) for session, found in totals.items()}


def _whole(words: list[Word]) -> float:
    return sum(word.weight for word in words) or 1


def _ties_broken(scores: dict[int, float], times: dict[int, str | None]) -> dict[int, float]:
    days = {at: _day(at) for at in set(times.values()) if at}
    newest = max(days.values(), default=0)
    bonus = {at: TIE_BREAK * 0.5 ** ((newest - day) / 90) for at, day in days.items()}
    return {row: score * (1 + bonus.get(times[row] or "", 0)) for row, score in scores.items()}


def _day(at: str) -> float:
    try:
        return date.fromisoformat(at[:10]).toordinal() + int(at[11:13]) / 24 + int(at[14:16]) / 1440
    except ValueError:  # A footnote that was edited by hand can hold any digits.
        return 0
