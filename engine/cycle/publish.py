"""What every command that changes the notes does around its work."""

import contextlib
from collections.abc import Iterator

from core.errors import MemError
from core.home import Home
from engine.cli.output import Console, complain
from engine.connect.integrations import refresh_files
from engine.recall.hooks import rebuild
from engine.store.opening import open_workspace
from engine.store.workspace import Workspace


@contextlib.contextmanager
def changing(home: Home) -> Iterator[Workspace]:
    """Takes the lock. Afterwards the blocks in other tools' instruction files are brought up to date."""
    with open_workspace(home, Console()) as workspace:
        yield workspace
    update_other_tools(home)


def update_other_tools(home: Home) -> None:
    for warning in refresh_files(home):
        complain(warning)


@contextlib.contextmanager
def publishing(home: Home) -> Iterator[None]:
    """However a run ends, what agents are handed follows the notes."""
    with rebuild.changing(home):
        try:
            yield
        finally:
            with contextlib.suppress(MemError):  # The run itself reports a home that cannot be read.
                for problem in refresh_files(home):
                    complain(problem)
