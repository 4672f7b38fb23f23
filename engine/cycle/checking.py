"""The stage that checks facts against their repositories."""

from core.held_back import file_of
from core.home import Home
from core.set_aside import STEP
from engine.compile.codecheck.check import check_code
from engine.compile.codecheck.disputes import any_decided, settle
from engine.cycle.publish import changing, publish
from engine.progress import Progress
from engine.recall.search.index import file_stamp
from engine.store.bugs import setting_aside


def check_against_code(home: Home, progress: Progress) -> None:
    """Git runs outside the lock, so a slow repository keeps no other command waiting."""
    before = file_stamp(str(file_of(home)))
    with setting_aside(home, progress).guard(STEP, "code check"):
        check_code(home)
    if any_decided(home):
        with changing(home, progress) as workspace:
            settle(workspace)
    elif file_stamp(str(file_of(home))) != before:
        publish(home, progress)
