"""Puts the hourly cycle into this system's scheduler, and takes it out again."""

import os
import shutil
import sys
from pathlib import Path

from adapters.agent.claude_code import client
from adapters.model import codex
from core.agents import AGENTS
from core.errors import MemError
from core.files import read_text, write_atomic
from core.home import Home
from engine.connect.install import network
from engine.connect.install.changes import PlannedChange, output_of, ran, removed, written
from engine.connect.install.job import CRON_MARK, NAME, Job
from engine.connect.install.program import lasting_command, own_folder

SCHEDULERS = ("launchd", "systemd", "cron", "schtasks")

_SYSTEMCTL, _TIMER = ("systemctl", "--user"), f"{NAME}.timer"
_NO_PROXY_LOGIN = "The hourly job is not given your proxy's login, so it may reach no model. Cycles after a session do"


def plan(home: Home, wanted: str) -> list[PlannedChange]:
    """`wanted` is a scheduler, "auto" or "none". A job in any other scheduler goes, so there is never a second."""
    present = installed()
    kind = next(iter(present), None) or _usual() if wanted == "auto" else wanted
    changes = [change for other in present if other != kind for change in _removal(other)]
    if kind is None:
        return [PlannedChange("No scheduler was found, so cycles run only when a session ends")]
    if kind == "none":
        return changes
    addition = _addition(kind, job(home))
    if addition and kind != "schtasks" and network.proxy_has_login():
        addition.append(PlannedChange(_NO_PROXY_LOGIN))
    return changes + addition


def job(home: Home) -> Job:
    tools = filter(None, (client.find(home), codex.find(home), shutil.which("node"), shutil.which("git")))
    path = os.pathsep.join(dict.fromkeys([*map(os.path.dirname, tools), "/usr/bin", "/bin"]))
    variables = (name for agent in AGENTS.values() for name in agent.variables)
    passed = {name: os.environ[name] for name in variables if os.environ.get(name)}
    command = [*lasting_command(), "--home", str(home.root), "cycle", "--background"]
    return Job(command, {"HOME": str(Path.home()), "PATH": path, **passed, **network.settings()})


def installed() -> dict[str, str]:
    """Each scheduler that has our job, and the job as it stands there."""
    found = {kind: read_text(_file(kind)) for kind in SCHEDULERS if kind != "cron" and _file(kind).is_file()}
    code, table = output_of("crontab", "-l")
    ours = [line for line in table.split("\n") if line.endswith(CRON_MARK)]
    return {**found, "cron": ours[0]} if ours and not code else found


def rendered(kind: str, hourly: Job) -> str:
    forms = (hourly.launchd, hourly.systemd_service, hourly.cron, hourly.task_scheduler)
    return forms[SCHEDULERS.index(kind)]()


def is_active(kind: str) -> bool:
    asks = {
        "launchd": ("launchctl", "print", f"{_launchd_domain()}/{NAME}"),
        "systemd": (*_SYSTEMCTL, "is-active", _TIMER),
        "schtasks": ("schtasks", "/Query", "/TN", NAME),
    }
    return kind not in asks or not output_of(*asks[kind])[0]


def _usual() -> str | None:
    if sys.platform in ("darwin", "win32"):
        kind, program = ("launchd", "launchctl") if sys.platform == "darwin" else ("schtasks", "schtasks")
        return kind if shutil.which(program) else None
    if not output_of(*_SYSTEMCTL, "show-environment")[0]:
        return "systemd"
    return "cron" if shutil.which("crontab") else None


def _addition(kind: str, hourly: Job) -> list[PlannedChange]:
    if kind == "cron":
        return _crontab_change(hourly.cron())
    path = _file(kind)
    files = written(path, rendered(kind, hourly), "utf-16" if kind == "schtasks" else "utf-8")
    if kind == "systemd":
        files += written(path.with_name(_TIMER), hourly.systemd_timer())
        start = ran(*_SYSTEMCTL, "daemon-reload") + ran(*_SYSTEMCTL, "enable", "--now", _TIMER)
    elif kind == "launchd":
        start = _bootout() + ran("launchctl", "bootstrap", _launchd_domain(), str(path))
    else:
        start = ran("schtasks", "/Create", "/F", "/TN", NAME, "/XML", str(path))
    return files + start if files or not is_active(kind) else []


def _removal(kind: str) -> list[PlannedChange]:
    if kind == "cron":
        return _crontab_change(None)
    if kind == "systemd":
        files = removed(_file(kind).with_name(_TIMER)) + removed(_file(kind))
        stop = ran(*_SYSTEMCTL, "disable", "--now", _TIMER, may_fail=True)
        return stop + files + ran(*_SYSTEMCTL, "daemon-reload", may_fail=True)
    stop = _bootout() if kind == "launchd" else ran("schtasks", "/Delete", "/F", "/TN", NAME, may_fail=True)
    return stop + removed(_file(kind))


def _crontab_change(line: str | None) -> list[PlannedChange]:
    def apply() -> None:
        before = _crontab()
        if before.strip():
            write_atomic(backup := own_folder() / "crontab.backup", b"")
            backup.chmod(0o600)  # Crontabs can hold passwords.
            write_atomic(backup, before.encode("utf-8", "surrogateescape"))
        others = [kept for kept in before.removesuffix("\n").split("\n") if before and not kept.endswith(CRON_MARK)]
        code, said = output_of("crontab", "-", stdin="".join(f"{kept}\n" for kept in [*others, *filter(None, [line])]))
        if code:
            raise MemError(f"crontab refused the change: {said.strip()} Try another scheduler with --schedule.")

    if installed().get("cron") == line:
        return []
    return [
        PlannedChange(
            "Add an hourly line to your crontab" if line else "Take our line out of your crontab", apply, None, line
        )
    ]


def _crontab() -> str:
    """A table that cannot be read is not an empty one."""
    code, said = output_of("crontab", "-l")
    if code and not any(sign in said.lower() for sign in ("no crontab", "no such file")):
        raise MemError(f"Your crontab cannot be read, and was left alone: {said.strip()} Try --schedule none.")
    return "" if code else said


def _file(kind: str) -> Path:
    return {
        "launchd": Path.home() / "Library/LaunchAgents" / f"{NAME}.plist",
        "systemd": Path(
            os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd/user", f"{NAME}.service"
        ),
        "schtasks": own_folder() / "task.xml",
    }[kind]


def _bootout() -> list[PlannedChange]:
    return ran("launchctl", "bootout", f"{_launchd_domain()}/{NAME}", may_fail=True)


def _launchd_domain() -> str:
    return f"gui/{getattr(os, 'getuid', int)()}"
