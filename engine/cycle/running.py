"""Opens the pipeline for one command, and records how it ended."""

import contextlib
import math
import os
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from core.home import Home
from engine import health
from engine.cli.arguments import chooser_for
from engine.cli.output import Console
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline
from engine.cycle.publish import publishing
from engine.recall.hooks.rebuild import prebuild
from engine.store.opening import open_workspace


class _Prebuilding(Pipeline):
    """A model can take minutes, and the next session should not wait that long to hear how the last one ended."""

    def extract(self, *args: Any, **options: Any) -> None:
        prebuild(self.workspace.home)
        super().extract(*args, **options)


@contextlib.contextmanager
def running(
    home: Home, args: Namespace, name: str, never_queue: bool = False, deadline: float = math.inf
) -> Iterator[Pipeline]:
    console = Console()
    for warning in home.config.warnings:
        console.warn(warning)
    with publishing(home), open_workspace(home, console) as workspace:
        gateway = Gateway(home, console, args.max_calls, deadline)
        pipeline = _Prebuilding(workspace, chooser_for(home, args, never_queue), gateway, os.getcwd())
        with pipeline.running(f"{name} {args.backend}"):
            yield pipeline
        if gateway.limit:
            health.record_limit(home, str(gateway.limit), gateway.limit.until)
