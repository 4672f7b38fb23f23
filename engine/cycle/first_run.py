"""The first compile, as `backfill --adopt` and `setup` run it: what it will cost, and one project before the rest."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.backends import PLANS
from core.home import Home
from core.projects import project_name
from core.settings import COMPILING_PHASES
from engine import health
from engine.compile.capture import ensure_baseline
from engine.compile.estimate import Estimate, History, calls_to_allow, estimate
from engine.compile.models.choice import Choice
from engine.compile.pipeline import Report
from engine.compile.refresh.ingest import ingest_files
from engine.connect.survey import Survey
from engine.cycle.publish import changing
from engine.cycle.running import Options, running
from engine.progress import Progress


class Quote(NamedTuple):
    reader: Choice
    merger: Choice
    estimate: Estimate
    remote: str | None  # The backend that text would go to, if any would leave the machine.

    @property
    def allowance(self) -> int | None:
        """Agreeing to the estimate allows this many calls, in place of the daily cap."""
        return calls_to_allow(self.estimate) if self.remote else None


class Part(NamedTuple):
    name: str
    files: list[Path]
    only: set[str] | None = None  # The sessions to compile, if the files hold others too.


def quote(home: Home, history: History, options: Options) -> Quote:
    reader, merger = _choices(home, options)
    found = estimate(history, reader.model)
    remote = next((each.backend for each in (reader, merger) if each.model and each.model.remote), None)
    return Quote(reader, merger, found, remote if found.sessions else None)


def leaves_the_machine(home: Home, options: Options) -> bool:
    return any(each.model and each.model.remote for each in _choices(home, options))


def has_chosen_a_model(home: Home, options: Options) -> bool:
    """`rules` is no model, and a local server that `auto` came across is no choice."""
    named = any(home.config[f"model.{phase}.backend"] != "auto" for phase in COMPILING_PHASES)
    answered = any(home.config[f"backends.{plan}.agreed"] is not None for plan in PLANS)
    return (named or answered) and any(each.model for each in _choices(home, options))


def _choices(home: Home, options: Options) -> tuple[Choice, Choice]:
    chooser = options.chooser(home, never_queue=True)
    return chooser.choose("extract"), chooser.choose("merge")


def parts_of(found: Survey, which: str) -> list[Part]:
    """`which` is as for `setup --history`."""
    project = found.first if which == "all" else found.project
    sessions = found.chosen(which).sessions
    own = [each for each in sessions if project and each.project == project]
    files, keys = {each.file for each in own}, {each.key for each in own}
    done = files - {each.file for each in sessions if each.key not in keys}
    parts = [Part(project_name(project or ""), [path for path in found.files if path in files], keys)]
    if which == "all":
        parts.append(Part("the rest" if own else "your history", [path for path in found.files if path not in done]))
    return [part for part in parts if part.files]


def compile_history(home: Home, parts: list[Part], options: Options, progress: Progress) -> Iterator[Report]:
    """Each part is in the notes, and is handed to agents, before the next is touched."""
    ensure_baseline(home)  # History that was not chosen is now old, and no cycle reads it.
    for number, part in enumerate(parts, 1):
        if len(parts) > 1:
            progress.say(f"\nCompiling {part.name} first." if number == 1 else f"\nCompiling {part.name}.")
        with running(home, options, progress, f"first run, part {number}", never_queue=True) as pipeline:
            if options.backend:  # The user has just named it, so it needs no announcing for each part.
                pipeline.report.backends.update(zip(("extract", "merge"), _choices(home, options), strict=True))
            pipeline.backfill(part.files, adopt=True, only=part.only)
        report = pipeline.report
        stopped = bool(report.failures) and (health.stopped_at_limit(home) or not report.extracted.atoms)
        if stopped:
            _queue(home, [path for later in parts[number:] for path in later.files], progress)
        yield report
        if stopped:
            return
        if options.max_calls is not None:
            options = replace(options, max_calls=max(options.max_calls - report.tally.calls, 0))


def _queue(home: Home, files: list[Path], progress: Progress) -> None:
    """The model can do no more for now. Once the conversations are stored, cycles take them up."""
    with changing(home, progress) as workspace:
        ingest_files(workspace, files)
