"""The facts of one project that rely on a name which has left its code since they were last said."""

import contextlib
import time
from dataclasses import asdict
from datetime import datetime

from core.files import Json
from core.repository import Repository
from core.standing import last_said
from core.types import Fact
from engine.compile.codecheck.main_line import MainLine, OutOfTime, Tip, Unreadable
from engine.compile.codecheck.names import meant_by, relied_on, spelling
from engine.compile.codecheck.presence import present
from engine.compile.codecheck.removals import Removals

HISTORY_SHARE = 0.6  # Of the time that is left. The rest is for looking at the tip.


def gone_names(
    facts: list[Fact], repositories: list[Repository], memo: Json, deadline: float
) -> tuple[dict[str, list[str]], bool]:
    """The names by fact id, and whether all history was read. `memo` is kept between cycles."""
    said = {fact.id: (_seconds(at), _names_of(fact)) for fact in facts if (at := last_said(fact))}
    wanted = {name: at for at, names in sorted(said.values(), reverse=True) for name in names}
    lines = _main_lines(repositories, deadline) if wanted else {}
    removed: dict[str, int] = {}
    whole = True
    for key, (tip, line) in lines.items():
        removals = _recalled(memo.get(key, {}))
        whole &= _read_history(removals, line, tip, wanted)
        memo[key] = asdict(removals)
        removed |= {name: max(at, removed.get(name, 0)) for name, at in removals.removed.items()}
    absent = {name for name, at in removed.items() if name in wanted and at >= wanted[name]}
    for tip, line in lines.values():
        absent -= present(line, tip.commit, absent)
    found = {
        fact_id: list(dict.fromkeys(spelling(name) for name in names if name in absent and removed[name] >= at))
        for fact_id, (at, names) in said.items()
    }
    return {fact_id: names for fact_id, names in found.items() if names}, whole


def _names_of(fact: Fact) -> list[str]:
    names = relied_on(fact.text)
    return names + meant_by(names, "\n".join(receipt.quote for receipt in fact.receipts))


def _main_lines(repositories: list[Repository], deadline: float) -> dict[str, tuple[Tip, MainLine]]:
    """Of several clones, the one that is furthest on. A project that was joined has more than one repository."""
    best: dict[str, tuple[Tip, MainLine]] = {}
    for repository in repositories:
        with contextlib.suppress(Unreadable):  # One broken clone does not speak for the others.
            tip = (line := MainLine(repository.top, deadline)).tip()
            if tip and (repository.name not in best or tip.at > best[repository.name][0].at):
                best[repository.name] = tip, line
    if not best or time.monotonic() > deadline:
        raise Unreadable
    return best


def _read_history(removals: Removals, line: MainLine, tip: Tip, wanted: dict[str, int]) -> bool:
    now = time.monotonic()
    with contextlib.suppress(OutOfTime):
        removals.catch_up(MainLine(line.folder, now + (line.deadline - now) * HISTORY_SHARE), tip.commit, wanted)
        return True
    return False


def _recalled(saved: Json) -> Removals:
    try:
        return Removals(**saved)
    except TypeError:  # Another version wrote it.
        return Removals()


def _seconds(at: str) -> int:
    with contextlib.suppress(ValueError):  # A footnote may have been typed over.
        return max(int(datetime.fromisoformat(f"{at[:19]}+00:00").timestamp()), 0)
    return int(time.time())
