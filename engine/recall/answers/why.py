"""What `why` is asked about: an id, or else the fact or turn that best matches some words."""

import re

from core.errors import MemError
from core.evidence import Evidence
from core.files import Json
from core.language.search_terms import search_terms
from core.notes.knowledge import Knowledge
from core.text import shorten
from engine.recall.search.corpus import Filters
from engine.recall.search.find import find
from engine.recall.search.index import Index
from engine.recall.search.names import SHORTEST_START
from engine.recall.search.query import alike, parse_query, prefix_of

OTHERS = 3
NEAR_THE_BEST = 0.6
ENOUGH_WORDS = 4  # Of a long question.
_LOOKED_AT = 12
_ASKING = frozenset(
    search_terms("use decide decision choose chose pick switch say said think want need reason not no go went get make")
)


def is_an_id(knowledge: Knowledge, evidence: Evidence, given: str) -> bool:
    """Also one that was deleted or mistyped, which must be reported, and not answered with some other fact."""
    name = given.strip().strip("[]^:").lower()
    if evidence.locate(given) or len(name) < SHORTEST_START or given.strip().startswith("[^"):
        return True
    word = re.compile(rf"(?i)\b{re.escape(name)}\b")
    if name.isalpha() and not knowledge.fact(name) and any(word.search(fact.text) for _, fact in knowledge.facts()):
        return False  # In a large memory, some id starts with `bun`.
    ids = [*(fact.id for _, fact in knowledge.facts()), *knowledge.tombstones.by_id]
    is_near = re.fullmatch(r"(?=.*\d)[a-z\d]{7,9}", name) and any(name[:4] == i[:4] or name[-4:] == i[-4:] for i in ids)
    return bool(is_near) or any(known.startswith(name) for known in ids)


def matches_for(index: Index, words: str, filters: Filters) -> list[Json]:
    """Hits of search, the answer first. A turn answers only where no fact does."""
    for only in ("facts", "turns"):
        hits = find(index, words, filters._replace(only=only), _LOOKED_AT)
        if hits := [hit for hit in hits if _answers(index, hit, words)]:
            near = [hit for hit in hits[1:] if hit["score"] >= NEAR_THE_BEST * hits[0]["score"]]
            return [hits[0], *near[:OTHERS]]
    raise MemError(f'There is no fact or turn here about "{shorten(words, 80)}". `search` shows looser matches.')


def _answers(index: Index, hit: Json, words: str) -> bool:
    """One word in common makes a hit, but no answer."""
    every = parse_query(words).words
    asked = [word for word in every if word not in _ASKING] or every
    if hit["type"] == "fact":
        query = "SELECT terms || ' ' || side FROM facts WHERE name = ?"
        terms = set(index.db.execute(query, (hit["id"],)).fetchone()[0].split())
    else:
        terms = set(search_terms(hit["excerpt"]))
    held = sum(_holds(terms, word) for word in asked)
    return 2 * held > len(asked) or held >= ENOUGH_WORDS


def _holds(terms: set[str], word: str) -> bool:
    start = prefix_of(word)
    synonyms = (other for other in alike(word) if len(other) > 1)  # Not the `s` of k8s.
    return word in terms or not terms.isdisjoint(synonyms) or bool(start and start in map(prefix_of, terms))
