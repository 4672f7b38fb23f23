"""Finds the fact, note or session that a person named, and suggests near ones when there is none."""

import difflib
from collections.abc import Callable, Iterable, Sequence

from core.errors import MemError
from core.evidence import Evidence
from core.language.nearest import Nearest
from core.notes.knowledge import Knowledge
from core.text import shorten
from core.types import Fact

SUGGESTED = 5
SHORTEST_START = 3


def fact_named(knowledge: Knowledge, given: str) -> Fact:
    """By its id, or the start of it. `[^id]`, as copied from a note, works too."""
    name = given.strip().strip("[]^:").lower()
    texts = {fact.id: fact.text for _, fact in knowledge.facts()}
    if name in knowledge.tombstones.by_id and name not in texts:
        stone = knowledge.tombstones.by_id[name]
        raise MemError(f"Fact {name} was {stone.why} on {stone.at[:10]}.")
    found = [key for key in texts if key == name or (len(name) >= SHORTEST_START and key.startswith(name))]

    def near() -> list[str]:
        return _near(name, texts) or Nearest(texts.items()).to(given, SUGGESTED)

    chosen = _one("fact", given, found, near, lambda key: f"{key}  {shorten(texts[key], 90)}", "search")
    return knowledge.note_of(chosen).facts[chosen]


def note_named(paths: Iterable[str], given: str, scopes: Sequence[str] = ()) -> str:
    """By its path, or the end of it, in the first of `scopes` that has one. Only a listed path is ever returned."""
    paths = list(paths)
    name = "/" + given.strip().replace("\\", "/").lower().removesuffix(".md").rpartition("knowledge/")[2] + ".md"
    found = [path for path in paths if f"/{path.lower()}".endswith((name, name.replace(" ", "-")))]
    own = next(filter(None, ([path for path in found if path.startswith(f"{scope}/")] for scope in scopes)), found)

    def near() -> list[str]:
        close = _near(name.rpartition("/")[2][:-3], {path.rpartition("/")[2][:-3] for path in paths})
        return [path for path in paths if path.rpartition("/")[2][:-3] in close]

    return _one("note", given, own, near, str, "show")


def session_named(evidence: Evidence, given: str) -> str:
    """By `agent:id`, by the id alone, or by the start of either."""
    keys, name = [info.key for info in evidence.sessions()], given.strip()
    exact = [key for key in keys if name in (key, key.partition(":")[2])]
    started = [key for key in keys if key.partition(":")[2].startswith(name) or (":" in name and key.startswith(name))]
    found = exact or (started if len(name.rpartition(":")[2]) >= SHORTEST_START else [])
    return _one("session", given, found, lambda: _near(name, keys, 0.4), str, "sessions --all")


def _near(name: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    known = list(known)
    starting = [key for key in known if name and key.startswith(name)]
    return starting or difflib.get_close_matches(name[:100], known, SUGGESTED, cutoff)


def _one(
    noun: str, given: str, found: list[str], near: Callable[[], list[str]], line: Callable[[str], str], command: str
) -> str:
    if len(found) == 1:
        return found[0]
    options = "".join(f"\n  {line(key)}" for key in (found or near())[:SUGGESTED])
    given = shorten(given, 80) or '""'
    if found:
        raise MemError(f"{given} could be any of {len(found)} {noun}s. Give more of its name:{options}")
    hint = f"Did you mean:{options}" if options else f"`mem {command}` finds them."
    raise MemError(f"There is no {noun} {given}. {hint}")
