"""Brings the list of held-back facts up to the repositories. A project in which nothing has moved costs a few stats."""

import random
import time

from core import __version__
from core.evidence import Evidence
from core.held_back import Hold, key_in
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER
from core.text import shorten, text_hash
from core.types import Fact
from engine.compile.codecheck.checkouts import Place, places
from engine.compile.codecheck.clashes import Clashes
from engine.compile.codecheck.gone import gone_names
from engine.compile.codecheck.instructions import instruction_files, instructions_in
from engine.compile.codecheck.main_line import Unreadable, refs_stamp
from engine.compile.codecheck.verdicts import CLASH, GONE, Verdicts, notes_stamp
from engine.recall.search.index import file_stamp
from input.redact import redact

SECONDS = 30  # For all repositories together, in one cycle.


def check_code(home: Home) -> None:
    with Evidence(home) as evidence:
        found = places(home, {info.cwd for info in evidence.sessions() if info.cwd})
    deadline = time.monotonic() + SECONDS
    for scope in random.sample(list(found), len(found)):  # So that no huge repository is always ahead of the others.
        if found[scope].repositories:
            _check_names(home, scope, found[scope], deadline)


def check_instructions(home: Home) -> None:
    """This runs no git, so it can follow every change to the notes."""
    for scope, place in places(home).items():
        verdicts, files = Verdicts(home, CLASH, scope), instruction_files(top := place.top)
        if files or verdicts.any:
            stamps = [file_stamp(str(path)) for path in files]
            inputs = __version__, stamps, notes_stamp(home, scope), notes_stamp(home, USER)
            if not verdicts.stand(inputs):
                verdicts.replace(_clashes(home, scope, top), inputs)


def _check_names(home: Home, scope: str, place: Place, deadline: float) -> None:
    verdicts = Verdicts(home, GONE, scope)
    inputs = __version__, [*map(refs_stamp, place.repositories)], notes_stamp(home, scope)
    if verdicts.stand(inputs):
        return None
    facts = _live(home, scope)
    try:
        gone, whole = gone_names(facts, list(place.repositories.values()), verdicts.memo, deadline)
    except Unreadable:  # The last verdicts stay.
        return verdicts.keep_memo()
    holds = {fact.id: _hold(fact)._replace(gone=tuple(gone[fact.id])) for fact in facts if fact.id in gone}
    return verdicts.replace(holds, inputs if whole else None)


def _clashes(home: Home, scope: str, top: str) -> dict[str, Hold]:
    clashes = Clashes(instructions_in(top))
    return {
        key_in(scope, fact.id): _hold(fact)._replace(clash=found.place, line=_quoted(found.text))
        for fact in _live(home, scope, USER)
        if (found := clashes.with_fact(fact.text))
    }


def _quoted(line: str) -> str:
    return shorten(redact(line.removeprefix("``` ")), 200)


def _live(home: Home, *scopes: str) -> list[Fact]:
    return [fact for _, fact in Knowledge(home.knowledge, scopes).facts() if fact.live]


def _hold(fact: Fact) -> Hold:
    return Hold(text_hash(fact.text), turns=tuple(sorted({anchor.turn for anchor in fact.anchors})))
