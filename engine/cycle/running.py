"""Opens the pipeline for one command, and records how it ended."""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass

from core.home import Home
from engine import health
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline
from engine.correct.in_chat import confirm_waiting
from engine.cycle.publish import changing
from engine.progress import Progress
from engine.recall.hooks.rebuild import prebuild


@dataclass(frozen=True)
class Options:
    """What a command was told about models."""

    backend: str | None = None
    attended: bool = False
    max_calls: int | None = None
    fallback: str = "rules"
    retry: bool = False
    background: bool = False
    deadline: float = math.inf  # No call starts after this reading of time.monotonic().

    def chooser(self, home: Home, never_queue: bool = False) -> Chooser:
        return Chooser(home, self.backend, self.attended, never_queue, self.fallback, self.background)


@contextlib.contextmanager
def running(
    home: Home, options: Options, progress: Progress, name: str, never_queue: bool = False
) -> Iterator[Pipeline]:
    for warning in home.config.warnings:
        progress.warn(warning)
    with changing(home, progress) as workspace:
        gateway = Gateway(home, progress, options.max_calls, options.deadline)
        # A model can take minutes, and the next session should not wait that long to hear how the last one ended.
        pipeline = Pipeline(workspace, options.chooser(home, never_queue), gateway, os.getcwd(), lambda: prebuild(home))
        with pipeline.running(f"{name} {options.backend}"):
            yield pipeline
        if pipeline.report.ingested.turns or pipeline.report.merged.run:
            confirm_waiting(workspace)
        if gateway.limit:
            health.record_limit(home, str(gateway.limit), gateway.limit.until)
