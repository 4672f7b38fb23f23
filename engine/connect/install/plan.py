"""The whole of an install, or of an uninstall."""

from collections.abc import Callable
from pathlib import Path

from core.errors import MemError
from core.home import Home
from core.locate import pointer_file
from engine.connect.install import claude_code, program, schedule
from engine.connect.install.changes import PlannedChange, removed
from engine.connect.integrations import setup as tools
from engine.connect.integrations.blocks import generic_parts


def installation(home: Home, scheduler: str, hooks: bool = True, allow_reading: bool = False) -> list[PlannedChange]:
    changes = [*_recording(home), *program.launcher(), *(claude_code.plan(home, allow_reading) if hooks else [])]
    return changes + schedule.plan(home, scheduler)


def connection(home: Home, scheduler: str, others: list[str], allow_reading: bool) -> list[PlannedChange]:
    """What a first run installs: the schedule if the background is on, Claude Code if it is used, and `others`."""
    scheduler = scheduler if home.config["background.enabled"] else "none"
    return installation(home, scheduler, claude_code.is_in_use(home), allow_reading) + integrations(home, others)


def connected_agents(home: Home) -> list[str]:
    named = [part["name"] for part in generic_parts(home)]
    return ["claude-code"] * claude_code.is_connected() + tools.set_up_tools(home) + named


def removal(home: Home) -> list[PlannedChange]:
    """The home stays, and so does the record of where it is."""
    agents = [
        _agent_change(f"Take memory out of {name}", tools.remove, home, name) for name in tools.set_up_tools(home)
    ]
    return [*claude_code.removal(home), *agents, *schedule.plan(home, "none"), *removed(program.launcher_file())]


def other_agents(home: Home) -> list[str]:
    """Those that are on this machine, and have not been handed memory yet."""
    return [name for name in tools.detected(home) if name not in tools.set_up_tools(home)]


def integrations(home: Home, names: list[str]) -> list[PlannedChange]:
    def what(name: str) -> str:
        files = dict.fromkeys(part["file"] for part in tools.wiring(home, name) if "file" in part)
        return f"Hand memory to {name}" + (f", in {', '.join(files)}" if files else "")

    return [_agent_change(what(name), tools.set_up, home, name) for name in map(tools.canonical, names)]


def _agent_change(what: str, act: Callable[[Home, str], list[tools.Outcome]], home: Home, name: str) -> PlannedChange:
    def apply() -> str:
        outcomes = act(home, name)
        if failed := [str(outcome) for outcome in outcomes if outcome.state == "failed"]:
            raise MemError("\n".join(failed))
        return "\n".join(f"{name}: {outcome}" for outcome in outcomes if outcome.state == "manual")

    return PlannedChange(what, apply)


def _recording(home: Home) -> list[PlannedChange]:
    pointer, line = Path(pointer_file()), f"{home.root}\n".encode("utf-8", "surrogateescape")

    def apply() -> None:
        home.create()
        home.record()

    done = home.exists and pointer.is_file() and pointer.read_bytes() == line
    return [] if done else [PlannedChange(f"Record {home.root} as the memory home, in {pointer}", apply, pointer)]
