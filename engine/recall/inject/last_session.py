"""The hand-off, as a session's start shows it."""

from core.set_aside import STEP, SetAside
from engine.recall.handoff.asking import Start, at_start
from engine.recall.handoff.choosing import HURRIED, STORED
from engine.recall.inject.holdings import Holdings


def last_session(holdings: Holdings, cwd: str | None, agent: str = "", for_a_file: bool = False) -> Start:
    """`agent` is the one that is starting. A file gets only what is stored, so it is current until the next cycle."""
    with SetAside(holdings.home).guard(STEP, "last session"):
        if cwd and (project := holdings.projects.resolve(cwd)):
            return at_start(
                holdings.home, project, cwd, agent, holdings.citing, effort=STORED if for_a_file else HURRIED
            )
    return Start([], {}, 0)
