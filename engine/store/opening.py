"""Takes the lock, finishes whatever was cut short, and opens the workspace."""

import contextlib
from collections.abc import Iterator

from core.atoms import Atoms
from core.evidence import Evidence
from core.home import Home
from core.leftovers import sweep
from core.lock import locked
from core.projects import Projects
from core.promotion import finish_promotion
from core.runs import Runs
from engine.progress import Progress
from engine.store.damage.finding import blaming_damage
from engine.store.forgetting.erase import finish_forgetting
from engine.store.workspace import Workspace


@contextlib.contextmanager
def open_workspace(home: Home, progress: Progress | None = None, wait: float = 10) -> Iterator[Workspace]:
    with locked(home, wait), recovered(home, progress or Progress()) as workspace:
        yield workspace


@contextlib.contextmanager
def recovered(home: Home, progress: Progress) -> Iterator[Workspace]:
    """Needs the lock. First finishes whatever was cut short."""
    with blaming_damage(home), Evidence(home) as evidence:
        finish_promotion(home)
        sweep(home)
        workspace = Workspace(home, progress, evidence, Atoms(home), Projects(home), Runs(home))
        finish_forgetting(workspace)
        yield workspace
