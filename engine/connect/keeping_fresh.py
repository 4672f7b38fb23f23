"""What `backfill --adopt` offers once there are notes: to hand them to the agents here, and to keep them fresh."""

from typing import NamedTuple

from core.backends import BACKENDS, PLANS
from core.files import write_atomic
from core.home import Home
from engine.connect.choices import config_text
from engine.connect.install import claude_code, plan
from engine.connect.install.changes import PlannedChange


class Proposal(NamedTuple):
    promise: str
    changes: list[PlannedChange]


def offer(home: Home, picked: str | None) -> Proposal | None:
    """`picked` is the backend that the user chose for this run. It reads later sessions only if they agree here."""
    if not home.config["background.enabled"]:  # They have said no already.
        return None
    changes, promises = _choice(home, picked), []
    if not plan.connected_agents(home):
        others = plan.other_agents(home)
        changes += plan.connection(home, "auto", others, allow_reading=True)
        if agents := ["claude-code"] * claude_code.is_in_use(home) + others:
            promises.append(f"New sessions of {', '.join(agents)} can start with this memory.")
    elif picked == "rules":  # It is kept fresh already, and no better than that is on offer.
        return None
    promises.append(f"Later sessions can be read in the background{_by(home, picked)}.")
    return Proposal(" ".join(promises), changes) if any(change.apply for change in changes) else None


def _choice(home: Home, picked: str | None) -> list[PlannedChange]:
    if not picked:
        return []
    text = config_text(home, picked, True, None)

    def apply() -> None:
        write_atomic(home.config_file, text)
        del home.config

    return [PlannedChange(f"Save the choice of model in {home.config_file}", apply, home.config_file)]


def _by(home: Home, picked: str | None) -> str:
    backend = picked or home.config["model.merge.backend"]
    if backend in (*PLANS, "cloud"):
        reader = BACKENDS[backend].plan or "API"
        return f" by your {reader}, in at most {home.config['budget.callsPerDay']} calls a day"
    return ", with no model" if backend == "rules" else " by your local model, when it is running"
