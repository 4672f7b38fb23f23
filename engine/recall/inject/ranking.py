"""Which facts matter most to a new session, and which it has been told already."""

import contextlib
import math
import re
from pathlib import Path

from core import clock, rules_block, sentinels
from core.files import decode
from core.language.negation import is_negative
from core.language.words import invented, terms
from core.standing import last_said, times_said
from core.types import Fact
from engine.recall.cards.terms import terms_of

HALF_LIFE_DAYS = 90
MAX_INSTRUCTION_BYTES = 256 * 1024

_KIND_WEIGHT = {"rule": 1.0, "decision": 0.7, "preference": 0.6, "gotcha": 0.6, "fact": 0.5}
# What nearly every session ends up doing, whatever it was asked for.
_CHORES = frozenset(terms_of("commit test lint PR push build CI branch review merge format typecheck"))
_OUR_BLOCK = re.compile(f"{sentinels.BEGIN}.*?{sentinels.END}", re.DOTALL)


def score(fact: Fact, newest: str | None, _: bool = False) -> float:
    """Age counts from the scope's newest fact, so a project that rests for a year keeps its order."""
    said = last_said(fact)
    recency = 0.5 ** (max(clock.days_between(said, newest), 0) / HALF_LIFE_DAYS) if said and newest else 0.3
    weight = _KIND_WEIGHT.get(fact.kind, 0.4) + math.log2(times_said(fact) or 1) + recency
    return weight + _by_wording(fact)


def routine_score(fact: Fact, ruled: float, names_a_command: bool) -> float:
    """How likely any session is to need it. `ruled` is the share of its note that the user's instructions make up."""
    chores = math.sqrt(min(len(_CHORES.intersection(terms_of(fact.text))), 2))
    return (
        chores
        + 1.5 * ruled
        + names_a_command
        + 0.5 * (fact.kind == "gotcha")
        - len(fact.text) / 133
        + _by_wording(fact)
    )


def _by_wording(fact: Fact) -> float:
    weight = -len(fact.text) / 400  # Two short facts are worth more than one long one.
    weight -= 20 * (fact.by == "rules")  # Below all that a model or the user worded.
    return weight + 100 * fact.pinned + 2 * (fact.by == "edit")


class InstructionLines:
    """The lines of the client's own instruction files."""

    def __init__(self, files: list[Path]) -> None:
        self._lines: list[tuple[str, frozenset[str]]] = []
        self._written: set[str] = set()  # The fingerprint of each rule that `pin --write` put there.
        for path in files:
            with contextlib.suppress(OSError), open(path, "rb") as file:
                text = decode(file.read(MAX_INSTRUCTION_BYTES))
                written = rules_block.items_read(path.name, text)
                self._written.update(rules_block.fingerprint(item.text) for item in written)
                text = "\n".join([_OUR_BLOCK.sub("", text), *(item.text for item in written)])
                self._lines += [(line, terms(line)) for line in re.split(r"\n|(?<=[.!?]) ", text) if line.strip()]

    def __bool__(self) -> bool:
        return bool(self._lines)

    def covers(self, text: str, only_exactly: bool = False) -> bool:
        if self._written and rules_block.fingerprint(text) in self._written:
            return True
        words = terms(text) if self._lines and not only_exactly else frozenset()
        return bool(words) and any(
            len(words & other) >= 0.85 * len(words)
            and is_negative(line) == is_negative(text)
            and not invented(text, line)
            for line, other in self._lines
        )
