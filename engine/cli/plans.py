"""Shows and applies a plan of changes outside the home."""

from argparse import ArgumentParser

from core.errors import MemError
from engine.cli.output import complain, emit, say
from engine.connect.install.changes import PlannedChange
from engine.connect.install.schedule import SCHEDULERS


def schedule_argument(parser: ArgumentParser) -> None:
    choices = ("auto", *SCHEDULERS, "none")
    parser.add_argument("--schedule", choices=choices, default="auto", help="what runs the hourly cycle")


def show_changes(changes: list[PlannedChange], as_json: bool) -> None:
    for change in changes:
        if as_json:
            path = change.path and str(change.path)
            emit({"change": change.what, "remark": not change.apply, "path": path, "content": change.content})
        else:
            say(f"- {change.what}", "" if change.apply else "dim")


def apply_changes(changes: list[PlannedChange]) -> bool:
    """Returns whether any failed. A scheduler that refuses is no reason to go without hooks."""
    failed = False
    for change in changes:
        try:
            if change.apply and (by_hand := change.apply()):
                complain(by_hand)
        except MemError as error:
            complain(str(error))
            failed = True
    return failed
