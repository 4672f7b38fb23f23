"""Checks each link between a session and its memory. Each check that does not pass has a fix."""

import json
import os
import shlex
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from adapters.agent import claude_code
from adapters.agent.claude_code import launch, settings
from core.backends import PLANS
from core.errors import MemError, Unavailable
from core.evidence import Evidence
from core.home import Home, is_enabled, is_missing
from core.hook_events import is_in_mid_session
from core.locate import find_home
from core.settings import COMPILING_PHASES
from core.text import count, shorten
from engine import health
from engine.compile.models.choice import Chooser
from engine.connect.choices import obstacle
from engine.connect.install import plan, schedule
from engine.connect.install.changes import output_of
from engine.connect.install.claude_code import is_in_use, registered_server
from engine.connect.integrations import setup as integrations
from engine.upkeep.projects import stranded_memory

OK, WARN, FAIL = "ok", "warn", "fail"
PURGE_NOTICE_DAYS = 7


@dataclass(frozen=True)
class Finding:
    status: str
    detail: str
    fix: str | None = None


_NO_CLAUDE = Finding(OK, "Claude Code is not in use here")


def examine(home: Home) -> Iterator[tuple[str, Finding]]:
    checks: dict[str, Callable[[Home], Finding]] = {
        "home": _home,
        "config": _config,
        "hook": _hook,
        "mcp": _mcp,
        "agents": _agents,
        "schedule": _schedule,
        "backend": _backend,
        "updates": _updates,
        "retention": _retention,
        "projects": _projects,
    }
    seen = set()
    for name, check in checks.items():
        try:
            yield name, check(home)
        except (MemError, OSError) as error:
            if str(error) in seen:
                yield name, Finding(WARN, "not checked", "Fix the failure above.")
            else:
                yield name, Finding(FAIL, str(error), "Correct that file, then run doctor again.")
            seen.add(str(error))


def _home(home: Home) -> Finding:
    where = f"{home.root} ({home.origin})"
    if is_missing(home):
        return Finding(FAIL, f"{where} is missing", f"Bring it back, or start a new one: {home.command} install")
    if not home.exists:
        return Finding(WARN, f"{where} is empty", f"{home.command} setup")
    if not all(os.access(folder, os.W_OK) for folder in (home.root, home.state)):
        return Finding(FAIL, f"{where} cannot be written", "Give yourself write permission there.")
    if home.origin == "--home" and (usual := find_home()[0]) != str(home.root):
        return Finding(WARN, f"{where} is not the one that hooks use, {usual}", f"{home.command} install")
    return Finding(OK, where)


def _config(home: Home) -> Finding:
    if home.config.warnings:
        return Finding(WARN, " ".join(home.config.warnings), "Correct or remove those keys.")
    return Finding(OK, "valid" if home.config_file.exists() else "the defaults")


def _hook(home: Home) -> Finding:
    found, install = settings.read_settings()[1], f"{home.command} install"
    commands = settings.our_commands(found)
    if found.get("disableAllHooks"):
        return Finding(FAIL, "Claude Code runs no hooks", f"Remove disableAllHooks from {settings.settings_file()}.")
    if not is_enabled(home, "claude-code"):
        return Finding(OK, "claude-code is switched off in config.json")
    if commands:
        if missing := [event for event in settings.EVENTS if event not in commands]:
            still_works = all(is_in_mid_session(settings.EVENTS[event]) for event in missing)
            return Finding(WARN if still_works else FAIL, f"there is no hook for {' or '.join(missing)}", install)
        words = shlex.split(commands["SessionStart"].partition(" || ")[0])
        return _tried(words, f"in {settings.settings_file()}", install)
    if settings.has_plugin(found):
        scripts = launch.installed(str(claude_code.config_folder()))
        if not scripts:
            return Finding(FAIL, "the plugin's files are gone", "claude plugin install memory-agent@memory-agent")
        fix = f"Put Python 3.10 or newer on the PATH as python3, or remove the plugin and run: {install}"
        return _tried(["python3", scripts[0], "hook", "claude-code", "session-start"], "from the plugin", fix)
    if not is_in_use(home):
        return _NO_CLAUDE
    has_run = claude_code.config_folder().is_dir()
    return Finding(FAIL if has_run else WARN, "Claude Code has neither our plugin nor our hooks", install)


def _tried(command: list[str], where: str, fix: str) -> Finding:
    code, said = output_of(*command, stdin=json.dumps({"cwd": os.getcwd()}))
    if code or "could not be loaded" in said:
        return Finding(FAIL, f"the hook {where} fails: {shorten(said, 200)}", fix)
    return Finding(OK, f"{where}; it runs")


def _mcp(home: Home) -> Finding:
    server = registered_server()
    if not server and settings.has_plugin(settings.read_settings()[1]):
        return Finding(OK, "from the plugin")
    if server and all(os.path.exists(str(path)) for path in (server.get("command"), *server.get("args", [])[:1])):
        return Finding(OK, "registered with Claude Code")
    if not (server or is_in_use(home)):
        return _NO_CLAUDE
    return Finding(WARN, "Claude Code has no working search tools for memory", f"{home.command} install")


def _agents(home: Home) -> Finding:
    names = integrations.set_up_tools(home)
    if broken := [name for name in names if any(part.state == "failed" for part in integrations.check(home, name))]:
        return Finding(FAIL, f"memory no longer reaches {', '.join(broken)}", f"{home.command} integrations check")
    connected, others = plan.connected_agents(home), plan.other_agents(home)
    fix = f"{home.command} integrations setup {' '.join(others)}" if others else f"{home.command} install"
    found = f"; found and not set up: {', '.join(others)}" if others else ""
    if not connected:
        return Finding(FAIL, f"no agent is handed memory{found}", fix)
    return Finding(WARN, f"{', '.join(connected)}{found}", fix) if others else Finding(OK, ", ".join(connected))


def _schedule(home: Home) -> Finding:
    install = f"{home.command} install"
    if not home.config["background.enabled"]:
        return Finding(OK, "background updates are off: /memory-refresh or `cycle` updates memory")
    kind, text = next(iter(schedule.installed().items()), ("", ""))
    if not kind:
        return Finding(WARN, "there is none, so cycles run only when a session ends", install)
    if not schedule.is_active(kind):
        return Finding(FAIL, f"{kind} has the job but is not running it", install)
    if text != schedule.rendered(kind, schedule.job(home)):
        return Finding(WARN, f"the {kind} job has another program, home or environment than this command", install)
    return Finding(OK, f"hourly, by {kind}")


def _backend(home: Home) -> Finding:
    """As background cycles see it, unless there are none."""
    background = home.config["background.enabled"]
    chooser, setup = Chooser(home, attended=not background, background=background), f"{home.command} setup"
    try:
        choices = [chooser.choose(phase) for phase in COMPILING_PHASES]
    except Unavailable as error:
        return Finding(FAIL, str(error), f"Do that, or choose another model: {setup}")
    backends, labels = {choice.backend for choice in choices}, ", ".join(dict.fromkeys(c.label for c in choices))
    if idle := next((choice for choice in choices if not choice.backend), None):
        return Finding(WARN, f"background cycles leave work queued. {idle.why}", f"Do that, or choose a model: {setup}")
    for backend in PLANS:
        if backend in backends and (problem := obstacle(home, backend)):
            return Finding(FAIL, problem, f"Do that, or choose another model: {setup}")
    return Finding(OK, labels)


def _updates(home: Home) -> Finding:
    if problem := health.outage(home):
        return Finding(FAIL, problem, f"Once that is done: {home.command} cycle --yes")
    if health.is_waiting(home):
        return Finding(WARN, "some sessions are still queued", f"/memory-refresh, or: {home.command} cycle --yes")
    return Finding(OK, f"last success: {health.read_health(home).get('lastSuccess') or 'no run yet'}")


def _retention(home: Home) -> Finding:
    if not is_in_use(home):
        return _NO_CLAUDE
    days = settings.read_settings()[1].get("cleanupPeriodDays")
    days = days if isinstance(days, int) else settings.RETENTION_DAYS
    policy = f"Claude Code deletes transcripts after {count(days, 'day')} (cleanupPeriodDays)"
    old = time.time() - max(days - PURGE_NOTICE_DAYS, 0) * 86400
    with Evidence(home) as evidence:
        transcripts = map(Path.resolve, (claude_code.config_folder() / "projects").glob("*/*.jsonl"))
        at_risk = [path for path in transcripts if path.stat().st_mtime < old and not evidence.cursor(path)]
    if at_risk:
        fix = f"{home.command} backfill --adopt, or raise cleanupPeriodDays in {settings.settings_file()}"
        return Finding(WARN, f"{policy}; {len(at_risk):,} that memory has not read will go within a week", fix)
    return Finding(OK, f"{policy}; memory keeps its own copy of what it has read")


def _projects(home: Home) -> Finding:
    """Only a warning, since people delete projects."""
    if stranded := stranded_memory(home):
        return Finding(WARN, "\n".join(stranded), f"{home.command} projects")
    return Finding(OK, "no memory is stranded")
