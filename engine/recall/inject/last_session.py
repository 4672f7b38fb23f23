"""The hand-off, as a session's start shows it."""

from core.set_aside import STEP, SetAside
from engine.recall.handoff.asking import Start, at_start
from engine.recall.inject.holdings import Holdings


def last_session(holdings: Holdings, cwd: str | None, agent: str = "") -> Start:
    """`agent` is the one that is starting."""
    with SetAside(holdings.home).guard(STEP, "last session"):
        if cwd and (project := holdings.projects.resolve(cwd)):
            return at_start(holdings.home, project, cwd, agent, holdings.citing)
    return Start([], {}, 0)
