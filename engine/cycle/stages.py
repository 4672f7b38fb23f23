"""One cycle, from the agents' transcripts to what they are handed next."""

from typing import NamedTuple

from core.home import Home
from core.set_aside import STEP
from engine import health
from engine.compile.capture import capture
from engine.compile.pipeline import Report
from engine.compile.refresh.ingest import ingest_inbox
from engine.cycle.checking import check_against_code
from engine.cycle.publish import changing, publishing
from engine.cycle.running import Options, running
from engine.cycle.upgrade import steps_due, upgrade
from engine.exchange.sync.run import auto_sync
from engine.progress import Progress
from engine.recall.search.opening import with_index
from engine.store.bugs import setting_aside


class Cycled(NamedTuple):
    report: Report
    synced: bool  # False if a sync was due and failed.


def cycle(home: Home, options: Options, progress: Progress) -> Cycled:
    """Each stage that can change the notes ends by publishing them."""
    if steps_due(home):
        with changing(home, progress) as workspace:
            upgrade(workspace)
    if capture(home).baseline:
        progress.say("This first run noted a baseline. Changes are read from now on; `backfill` reads the past.")
    if why := _reason_to_rest(home, options):
        report = _only_distil(home, progress, why)
    else:
        report = _refresh_and_merge(home, options, progress)
    synced = _sync(home, progress)
    check_against_code(home, progress)
    with setting_aside(home, progress).guard(STEP, "index"):
        with_index(home, lambda _: None)  # So that no search pays for indexing.
    return Cycled(report, synced)


def _reason_to_rest(home: Home, options: Options) -> str | None:
    insists = options.attended or options.retry or options.backend or options.max_calls is not None
    return None if insists else health.resting(home)


def _only_distil(home: Home, progress: Progress, why: str) -> Report:
    """This needs no model, and saves a conversation from the client's purge."""
    with changing(home, progress) as workspace:
        return Report(ingested=ingest_inbox(workspace), queued=why)


def _refresh_and_merge(home: Home, options: Options, progress: Progress) -> Report:
    behind = health.stopped_at_limit(home)
    with running(home, options, progress, "cycle") as pipeline:
        if behind:  # Or a long queue would spend each day's calls on extraction, and no fact would reach a note.
            pipeline.merge(options.retry)
        pipeline.refresh(options.retry)
        if not pipeline.report.merged.failures:
            pipeline.merge(options.retry)
        pipeline.tidy()
        pipeline.describe_images(options.retry)
    return pipeline.report


def _sync(home: Home, progress: Progress) -> bool:
    if not home.config["sync.auto"]:
        return True
    with publishing(home, progress):
        return auto_sync(home, progress)
