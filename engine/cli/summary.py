"""The few lines that end a run of the pipeline."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from core.files import Json
from core.home import Home
from core.runs import Runs
from core.text import count
from engine.cli.output import complain, emit, say
from engine.compile.pipeline import Report


def summarise(home: Home, report: Report, as_json: bool) -> int:
    """Prints the summary, and returns the exit code."""
    if as_json:
        emit(_record(report))
    else:
        for line in list(_lines(home, report)) or ["Nothing new."] * (not report.failures and not report.queued):
            say(line)
    for message in report.failures or ([f"New work stays queued. {report.queued}"] if report.queued else []):
        complain(message)
    return 1 if report.failures else 0


def _record(report: Report) -> Json:
    merged = report.merged
    return {
        "files": report.ingested.files,
        "unreadable": [{"path": str(path), "error": error} for path, error in report.ingested.unreadable.items()],
        "sessions": len(report.ingested.sessions),
        "turns": report.ingested.turns,
        "atoms": len(report.extracted.atoms),
        "rejected": report.extracted.rejected,
        "fates": Counter(fate.fate for fate in merged.fates),
        "withdrawn": merged.withdrawn,
        "superseded": merged.superseded,
        "disputed": merged.disputed,
        "pending": merged.pending,
        "run": merged.run and {"id": merged.run.id, "status": merged.run.status},
        "backends": {phase: choice.backend for phase, choice in report.backends.items()},
        **asdict(report.tally),
        "queued": report.queued or None,
        "failures": report.failures,
    }


def _lines(home: Home, report: Report) -> Iterator[str]:
    read, found, merged, tally = report.ingested, report.extracted, report.merged, report.tally
    if read.turns or read.unreadable:
        skipped = f"; {count(len(read.unreadable), 'file')} could not be read" if read.unreadable else ""
        yield f"Read {count(read.turns, 'new turn')} in {count(len(read.sessions), 'session')}{skipped}."
    if found.atoms or found.rejected:
        rejected = f", and rejected {found.rejected:,} that failed the receipt check" if found.rejected else ""
        yield f"Found {count(len(found.atoms), 'claim')}{rejected}."
    if tally.calls:
        yield f"Made {count(tally.calls, 'model call')}: {tally.tokens_in:,} tokens in, {tally.tokens_out:,} out."
    if merged.run:
        counts = Counter(fate.fate for fate in merged.fates)
        counts.update(superseded=merged.superseded, disputed=merged.disputed, withdrawn=merged.withdrawn)
        changes = (
            ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "no fact added or removed"
        )
        if merged.run.status == "promoted":
            yield f"Run {merged.run.id}: {changes}. Start reading at {home.knowledge / 'index.md'}"
        else:
            yield f"Run {merged.run.id} is staged{merged.run.held and f', because {merged.run.held}'}: {changes}."
            yield f"Read it in {Runs(home).folder(merged.run.id) / 'notes'}, then: {home.command} adopt"
    elif staged := Runs(home).staged():
        yield f"Still staged: run {', '.join(str(run.id) for run in staged)}. To promote: {home.command} adopt"
    if merged.pending and not report.queued:
        yield f"Still pending: {count(merged.pending, 'claim')}. The next merge takes them up."
