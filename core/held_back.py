"""The facts that no agent is handed, because their repository has moved on or says otherwise. A cycle finds them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core import state_files
from core.files import MISSHAPEN, Json, read_cache
from core.home import Home
from core.text import text_hash

if TYPE_CHECKING:  # Every search loads this module, and `types` is slow to import.
    from core.types import Fact


class Hold(NamedTuple):
    text: str  # A hash of the wording that was checked. A fact that is reworded is free until it is checked again.
    gone: Sequence[str] = ()  # The names in it that have left the code.
    clash: str = ""  # Where an instruction file says otherwise, as `CLAUDE.md:12`,
    line: str = ""  # and what it says there.
    turns: Sequence[str] = ()  # Where it was said.
    scope: str = ""  # The project whose repository decided it.

    @property
    def reason(self) -> str:
        if self.gone:
            return f"no longer in the repository: {', '.join(self.gone)}"
        return f'{self.clash} says otherwise: "{self.line}"'


class HeldBack:
    """One small read. Make one, and ask it about many facts. Pinning a fact overrules the check."""

    def __init__(self, home: Home, scope: str = "") -> None:
        """`scope` is the project at hand. A rule for all projects is held back only in those that say otherwise."""
        self._scope = scope
        try:
            self.holds = {name: _hold(record) for name, record in read_cache(file_of(home)).items()}
        except MISSHAPEN:
            self.holds = {}

    def of(self, fact: "Fact") -> Hold | None:
        return self._find(fact.id, fact.text) if fact.live and not fact.pinned else None

    def of_hit(self, hit: Json) -> Hold | None:
        """For a result of search."""
        free = hit["type"] != "fact" or hit["superseded_by"] or hit["pinned"]
        return None if free else self._find(hit["id"], hit["text"])

    def turns(self) -> set[str]:
        here = (hold for key, hold in self.holds.items() if key.rpartition(":")[0] in ("", self._scope))
        return {turn for hold in here for turn in hold.turns}

    def _find(self, fact_id: str, text: str) -> Hold | None:
        hold = self.holds.get(fact_id) or self.holds.get(key_in(self._scope, fact_id))
        return hold if hold and hold.text == text_hash(text) else None


def key_in(scope: str, fact_id: str) -> str:
    return f"{scope}:{fact_id}"


def file_of(home: Home) -> Path:
    """It is written only when a verdict changes, so a cache can watch it."""
    return home.file(state_files.HELD_BACK)


def _hold(record: Json) -> Hold:
    return Hold(*(record[name] for name in Hold._fields))
