"""Brings a home that an earlier release wrote up to this one. Each step runs once per home, and calls no model."""

from collections.abc import Callable

from core import state_files
from core.files import read_json, write_json
from core.home import Home
from core.set_aside import STEP
from engine.cycle.upgrade.bystanders import restore_bystanders
from engine.cycle.upgrade.healing import heal
from engine.cycle.upgrade.layout import lay_out_again
from engine.store.bugs import setting_aside
from engine.store.forgetting.secrets import redact_again
from engine.store.workspace import Workspace

# In order. Append new ones, and never rename one. A step that is cut short runs again from its start.
STEPS: dict[str, Callable[[Workspace], object]] = {
    "redact-0.1": redact_again,  # Cannot be undone, so it comes before any run copies the text.
    "bystanders-0.1": restore_bystanders,
    "heal-0.1": heal,
    "layout-0.1": lay_out_again,
}


def steps_due(home: Home) -> list[str]:
    done = _done(home)
    return [name for name in STEPS if name not in done]


def upgrade(workspace: Workspace) -> None:
    for name in steps_due(workspace.home):
        with setting_aside(workspace.home, workspace.progress).guard(STEP, name):
            STEPS[name](workspace)
            _record(workspace.home, [name])


def skip_if_new(workspace: Workspace) -> None:
    """Call before anything is stored: a home that starts with this release has nothing to mend."""
    home = workspace.home
    has_a_past = home.file(state_files.UPGRADES).exists() or home.file(state_files.LEDGER).exists()
    if not (has_a_past or workspace.evidence.sessions()):
        _record(home, list(STEPS))


def _done(home: Home) -> list[str]:
    return list(read_json(home.file(state_files.UPGRADES)).get("done", ()))


def _record(home: Home, names: list[str]) -> None:
    write_json(home.file(state_files.UPGRADES), {"done": _done(home) + names})
