"""One session saved twice, by two tools or in two forms. Only the words of its turns show that they are the same."""

from collections import Counter
from collections.abc import Iterable

from core.text import digest, one_line
from core.types import Turn

COPY = "copy-"  # The id that a handler gives to turns from a second-hand form. Distillation completes it.


def copy_ids(key: str, turns: Iterable[Turn]) -> list[str]:
    """The id that each turn has, or would have, in a second-hand form of the session."""
    seen: Counter[str] = Counter()
    ids = []
    for turn in turns:
        words = digest(key, turn.role, one_line(turn.text), length=20)
        seen[words] += 1
        ids.append(f"{COPY}{words}.{seen[words]}")
    return ids
