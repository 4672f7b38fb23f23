"""The backfill that `setup` runs."""

from collections.abc import Iterator
from dataclasses import replace

from core.home import Home
from engine.compile.capture import ensure_baseline
from engine.compile.pipeline import Report
from engine.connect.survey import Survey
from engine.cycle.running import Options, running
from engine.progress import Progress


def compile_history(home: Home, found: Survey, history: str, options: Options, progress: Progress) -> Iterator[Report]:
    """This project's notes are written before any other history is touched. A failure ends it."""
    ensure_baseline(home)  # History that was not chosen is now old, and no cycle reads it.
    stages = {"project": found.own if history != "none" else [], "rest": found.rest if history == "all" else []}
    for name, files in stages.items():
        if not files:
            continue
        with running(home, options, progress, f"setup {name}", never_queue=True) as pipeline:
            pipeline.backfill(files, adopt=True)
        yield pipeline.report
        if pipeline.report.failures:
            return
        if options.max_calls is not None:
            options = replace(options, max_calls=max(options.max_calls - pipeline.report.tally.calls, 0))
