"""The hourly cycle, written out for each scheduler."""

import os
import plistlib
import re
import shlex
import subprocess
from dataclasses import dataclass
from html import escape

from core.errors import MemError

NAME = "memory-agent"
MINUTE = 17  # Off the hour, when everything else runs.
CRON_MARK = "# memory-agent cycle"


@dataclass(frozen=True)
class Job:
    command: list[str]
    environment: dict[str, str]  # Schedulers give a job next to none.

    def __post_init__(self) -> None:
        if any(char < " " for text in (*self.command, *self.environment.values()) for char in text):
            raise MemError(
                "A schedule cannot name a path with a control character in it. Move the home or the program."
            )

    def launchd(self) -> str:
        job = {
            "Label": NAME,
            "ProgramArguments": self.command,
            "EnvironmentVariables": self.environment,
            "StartCalendarInterval": {"Minute": MINUTE},  # Unlike StartInterval, this catches up after sleep.
            "ProcessType": "Background",
        }
        return plistlib.dumps(job).decode()

    def systemd_service(self) -> str:
        settings = " ".join(_for_systemd(f"{name}={value}") for name, value in self.environment.items())
        program, *arguments = map(_for_systemd, self.command)
        return (
            "[Unit]\nDescription=Bring memory-agent's notes up to date\n\n"
            f"[Service]\nType=oneshot\nNice=10\nEnvironment={settings}\n"
            f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}\n"
        )

    def systemd_timer(self) -> str:
        return (
            "[Unit]\nDescription=Bring memory-agent's notes up to date every hour\n\n"
            f"[Timer]\nOnCalendar=*:{MINUTE}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
        )

    def cron(self) -> str:
        settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in self.environment.items())
        # To cron a bare % ends the command. It removes the backslash before the shell sees it.
        command = f"{settings} {shlex.join(self.command)}".replace("%", r"\%")
        return f"{MINUTE} * * * * {command} >/dev/null 2>&1 {CRON_MARK}"

    def task_scheduler(self) -> str:
        """A task has the user's environment. pythonw opens no window."""
        windowless = re.sub(r"(?i)python\.exe$", "pythonw.exe", self.command[0])
        program = windowless if os.path.exists(windowless) else self.command[0]
        return f"""<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT1H</Interval></Repetition>
      <StartBoundary>2026-01-01T00:{MINUTE}:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>{escape(program)}</Command>
      <Arguments>{escape(subprocess.list2cmdline(self.command[1:]))}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def _for_systemd(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
