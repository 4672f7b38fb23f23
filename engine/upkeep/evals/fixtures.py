"""Fixtures are history files of any format, or sessions that `eval init` froze from the evidence."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import MemError
from core.evidence import Evidence
from core.files import read_lines, write_atomic
from core.home import Home
from engine.compile.refresh.ingest import ingest_files
from engine.progress import Progress
from engine.store.opening import open_workspace
from engine.store.workspace import Workspace
from input.distill import find_files

FROZEN = ".frozen.jsonl"


@contextlib.contextmanager
def scratch_workspace(home: Home, progress: Progress, files: Sequence[Path] = ()) -> Iterator[Workspace]:
    """A home with the real one's settings, and only these files as evidence. It is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="mem-eval-") as folder:
        scratch = Home(Path(folder), "eval")
        scratch.config = home.config
        _thaw(scratch, [path for path in files if path.name.endswith(FROZEN)])
        with open_workspace(scratch, progress) as workspace:
            ingest_files(workspace, [path for path in files if not path.name.endswith(FROZEN)])
            if files and not workspace.evidence.sessions():
                raise MemError("No fixture holds a conversation that can be read. `distill` shows what is in a file.")
            yield workspace


def fixture_files(home: Home) -> list[Path]:
    folder = home.eval / "fixtures"
    if not (files := find_files([folder]) if folder.is_dir() else []):
        raise MemError(f"There are no fixtures in {folder}. Copy history files there, or run `eval init`.")
    return files


def _thaw(scratch: Home, frozen: list[Path]) -> None:
    with Evidence(scratch) as evidence:
        for path in frozen:
            key = next((record["session"] for record in read_lines(path) if "session" in record), None)
            if not isinstance(key, str):
                raise MemError(f"{path} is not a frozen session. Delete it, or freeze it again with `eval init`.")
            write_atomic(evidence.path(key), path.read_bytes())
