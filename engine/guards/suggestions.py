"""The guards that the merge model has suggested. They enforce nothing until the user turns one on."""

import contextlib
from collections.abc import Iterator

from core.errors import UsageError
from core.home import Home
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.standing import is_the_users_word
from core.types import Fact
from engine.guards import records
from engine.guards.records import Guard


def suggested(home: Home) -> Iterator[tuple[Guard, Fact]]:
    """For the user's own current rules, unless the user has decided on one already."""
    decided = {guard.fact for guard in records.stored(home)}.union(records.declined(home))
    for _, fact in Knowledge(home.knowledge).facts():
        if not (mark := marks.mark(fact, marks.GUARD)) or fact.id in decided:
            continue
        if fact.status == "current" and is_the_users_word(fact) and fact.by not in ("team", "agent"):
            kind, _, value = mark.removeprefix("once:").partition(":")
            command, path = value * (kind == "command"), value * (kind == "path")
            with contextlib.suppress(UsageError):
                yield records.checked(fact.id, command, path, mark.startswith("once:")), fact
