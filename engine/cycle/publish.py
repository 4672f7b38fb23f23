"""What follows every change to the notes, whoever made it."""

import contextlib
from collections.abc import Iterator

from core.errors import MemError
from core.home import Home
from core.set_aside import STEP
from engine.compile.codecheck.check import check_instructions
from engine.connect.integrations.blocks import refresh_files
from engine.connect.written_rules.keeping import follow_notes
from engine.cycle.upgrade import skip_if_new
from engine.guards.records import drop_forgotten
from engine.progress import Progress
from engine.recall.hooks.rebuild import prebuild
from engine.store.bugs import setting_aside
from engine.store.opening import open_workspace
from engine.store.workspace import Workspace


def publish(home: Home, progress: Progress) -> None:
    """Bring what agents are handed up to the notes: other tools' instruction files, and the text of session starts."""
    with contextlib.suppress(MemError):  # The command itself reports a home that cannot be read.
        with setting_aside(home, progress).guard(STEP, "instruction files"), contextlib.suppress(OSError):
            check_instructions(home)
        for problem in [*follow_notes(home), *refresh_files(home)]:
            progress.warn(problem)
        prebuild(home)
        drop_forgotten(home)


@contextlib.contextmanager
def publishing(home: Home, progress: Progress) -> Iterator[None]:
    """Wraps work that takes the lock itself. A failure may come after the notes have changed, so it publishes too."""
    try:
        yield
    finally:
        publish(home, progress)


@contextlib.contextmanager
def changing(home: Home, progress: Progress) -> Iterator[Workspace]:
    """How a command opens the home to change it."""
    with publishing(home, progress), open_workspace(home, progress) as workspace:
        skip_if_new(workspace)
        yield workspace
