"""Replays recorded answers, for tests. It is never chosen automatically."""

import os
from pathlib import Path

from adapters.model import LARGE_INPUT, Reply, Task
from core.errors import Unavailable
from core.files import dumps, read_lines
from core.home import Home


class StubModel:
    """Each line of the file is {"phase", "answer"}. A line with a "task" hash answers that task; others go in order."""

    backend = "stub"
    remote, small, sees = False, False, True
    input_budget = LARGE_INPUT
    parallel = 1

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self._path = path
        self._records = list(read_lines(path))

    def ask(self, task: Task) -> Reply:
        exact = [record for record in self._records if record.get("task") == task.hash]
        in_order = [record for record in self._records if record.get("phase") == task.phase and "task" not in record]
        if not (exact or in_order):
            raise Unavailable(f"{self._path} has no answer left for {task.phase} task {task.hash}. Record one.")
        record = (exact or in_order)[0]
        self._records.remove(record)
        answer = record.get("answer", "")
        return Reply(answer if isinstance(answer, str) else dumps(answer))


def connect(home: Home, model: str | None) -> StubModel:
    path = home.config["backends.stub.answers"]
    if not path:
        raise Unavailable("The stub backend replays a file. Name it in config.json as backends.stub.answers.")
    return StubModel(home.root / os.path.expanduser(path), model or "stub")
