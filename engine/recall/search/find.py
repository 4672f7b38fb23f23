"""One search, from the query to the records that `search --json` prints."""

import heapq
import json

from core.files import Json
from core.home import Home
from core.packages import bearing
from engine.recall.search.corpus import Corpus, Filters, Word
from engine.recall.search.excerpt import excerpt
from engine.recall.search.index import POSITION_BITS, Index, Step
from engine.recall.search.opening import with_index
from engine.recall.search.query import Query, parse_query
from engine.recall.search.ranking import score_facts, score_turns

LEADING = 5
TURN = 0.2  # A fact is what was worth keeping, so a turn must match far better to come before one.
SOURCES = 60  # Of the best turns, how many speak for the facts that were read from them.
SUPERSEDED = 0.6
OWN_PACKAGE = 1.4  # What was said in another package is divided by as much.
LINKED = 0.8
BY_RULES = 0.5  # The rules only match words, so a fact that a model or the user worded leads if it fits too.
_LONGEST_CHAIN = 100


def search(home: Home, text: str, filters: Filters, limit: int, step: Step | None = None) -> list[Json]:
    return with_index(home, lambda index: find(index, text, filters, limit), step)


def find(index: Index, text: str, filters: Filters, limit: int) -> list[Json]:
    """Best first, except that no superseded fact comes before a current one."""
    query = parse_query(text)
    corpus = Corpus(index, "turns", filters._replace(kind=None))
    spoken = corpus.weigh(query.words) if corpus.rows else []
    scores = score_turns(corpus, query, spoken, limit) if spoken else {}
    best = {row: scores[row] for row in heapq.nlargest(max(limit, SOURCES), scores, key=scores.__getitem__)}
    wanted = limit + SOURCES * bool(filters.package)
    facts = _facts(index, query, filters, spoken, best, limit + SOURCES) if filters.only != "turns" else []
    with_turns = filters.only != "facts" and not filters.kind
    turns = [_turn_hit(index, row, score) for row, score in list(best.items())[: wanted * with_turns]]
    for hit in facts:
        hit["linked"] = hit["scope"] in filters.linked
    facts, turns = _seen_from(filters.package, facts), _seen_from(filters.package, turns)
    hits = _interleaved(facts, turns, query)[:limit]
    last = max((n for n, hit in enumerate(hits) if hit.get("status") in ("current", "disputed")), default=0)
    hits[: last + 1] = sorted(hits[: last + 1], key=lambda hit: bool(hit["superseded_by"]))
    for hit in hits:
        hit["score"] = round(hit["score"], 4)
        if hit["type"] == "turn":
            hit["excerpt"] = excerpt(hit["text"], query.words)
    return hits


def _seen_from(package: str, hits: list[Json]) -> list[Json]:
    for hit in hits:
        hit["score"] *= OWN_PACKAGE ** bearing(hit.get("package") or "", package)
        hit["score"] *= LINKED if hit.get("linked") else 1
        hit["score"] *= BY_RULES if hit.get("by") == "rules" and not hit["pinned"] else 1
    return sorted(hits, key=lambda hit: -hit["score"])


def _interleaved(facts: list[Json], turns: list[Json], query: Query) -> list[Json]:
    """Facts lead, unless only a turn holds the query word for word. After the first few, both compete evenly."""
    quoted = [hit for hit in turns[:1] if facts and query.phrase in hit["text"].lower()]
    if quoted and any(query.phrase in hit["text"].lower() or hit["superseded_by"] for hit in facts[:LEADING] + quoted):
        quoted = []
    rest = sorted(facts + turns[len(quoted) :], key=lambda hit: -hit["score"] * (TURN if hit["type"] == "turn" else 1))
    return quoted + rest[:LEADING] + sorted(rest[LEADING:], key=lambda hit: -hit["score"])


def pinned(index: Index, filters: Filters) -> list[Json]:
    rows = index.db.execute("""SELECT id FROM facts WHERE instr(record, '"pinned":true')""").fetchall()
    hits = (_fact_hit(index, row, 0) for (row,) in rows)
    return [hit for hit in hits if filters.scopes is None or hit["scope"] in filters.scopes]


def _facts(
    index: Index, query: Query, filters: Filters, spoken: list[Word], turns: dict[int, float], limit: int
) -> list[Json]:
    corpus = Corpus(index, "facts", filters)
    scores = score_facts(corpus, query, spoken, _sources(index, turns), limit) if corpus.rows else {}
    for row, _, successor in corpus.read("successor", set(scores)):
        if successor:  # Whoever asks for the old value wants to hear of the new one.
            heir, score = _heir(index, successor), scores[row]
            scores[row] = score * SUPERSEDED
            if heir and corpus.read("1", {heir})[0][1]:
                scores[heir] = max(scores.get(heir, 0), score)
    hits = (_fact_hit(index, row, scores[row]) for row in heapq.nlargest(limit, scores, key=scores.__getitem__))
    return list({hit["id"]: hit for hit in hits}.values())


def _sources(index: Index, turns: dict[int, float]) -> dict[int, float]:
    """The facts that were read from some turns, each with the best score among its own."""
    query = f"SELECT fact, id FROM turns JOIN cites ON turn = name WHERE id IN ({','.join(map(str, turns))})"
    return {fact: turns[turn] for fact, turn in sorted(index.db.execute(query), key=lambda pair: turns[pair[1]])}


def _heir(index: Index, name: str) -> int | None:
    for _ in range(_LONGEST_CHAIN):
        found = index.db.execute("SELECT id, successor FROM facts WHERE name = ?", (name,)).fetchone()
        if not found or not found[1]:
            return int(found[0]) if found else None
        name = found[1]
    return None


def _fact_hit(index: Index, row: int, score: float) -> Json:
    query = "SELECT name, at, kind, times, successor, record FROM facts WHERE id = ?"
    name, at, kind, times, successor, record = index.db.execute(query, (row,)).fetchone()
    path, scope, project, _ = _source(index, row)
    about = {"kind": kind, "times": times, "superseded_by": successor or None}
    place = {"scope": scope, "project": project, "note": f"knowledge/{path}"}
    return {"type": "fact", "id": name, **json.loads(record), "at": at, **about, **place, "score": score}


def _turn_hit(index: Index, row: int, score: float) -> Json:
    name, at, role, text = index.db.execute("SELECT name, at, kind, text FROM turns WHERE id = ?", (row,)).fetchone()
    key, scope, project, about = _source(index, row)
    cited = "SELECT successor FROM cites JOIN facts ON facts.id = cites.fact WHERE turn = ?"
    successors = [successor for (successor,) in index.db.execute(cited, (name,))]
    hit = {"type": "turn", "id": name, "text": text, "session": key, "at": at, "role": role}
    place = {"agent": key.partition(":")[0], "scope": scope, "project": project, **json.loads(about)}
    return {**hit, **place, "superseded_by": next(filter(None, successors), None), "score": score}


def _source(index: Index, row: int) -> tuple[str, str, str | None, str]:
    query = "SELECT name, scope, project, about FROM sources WHERE id = ?"
    found: tuple[str, str, str | None, str] = index.db.execute(query, (row >> POSITION_BITS,)).fetchone()
    return found
