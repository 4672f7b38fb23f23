"""capture: queue the transcripts that changed."""

from argparse import Namespace

from core.home import Home
from core.text import count
from engine.cli.output import emit, say
from engine.compile import capture as stage


def run(home: Home, args: Namespace) -> int:
    found = stage.capture(home)
    if args.json:
        emit({"files": found.files, "queued": found.queued, "baseline": found.baseline})
    elif found.baseline:
        say(f"Noted {count(found.files, 'file')} as a baseline. Changes count from now; `backfill` reads the past.")
    else:
        say(f"Queued {found.queued:,} of {count(found.files, 'file')}.")
    return 0
