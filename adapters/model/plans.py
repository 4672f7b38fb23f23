"""What the backends that spend a plan, through its vendor's client, have in common."""

import re
import subprocess
import tempfile
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from adapters.model import LARGE_INPUT, Reply, Task, child
from adapters.model.pacing import UNKNOWN_RESET_SECONDS, Pacer
from core.errors import Unavailable
from core.files import Json

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RESET = re.compile(
    rf"(?i)(?:resets|try again)(?: at)? (?:({'|'.join(_MONTHS)}) (\d\d?)\w*,? (?:\d{{4}} |at )?)?"
    r"(\d\d?)(?::([0-5]\d))? ?([ap])m"
)


class PlanModel(ABC):
    backend: str
    client_name: str
    vendor: str
    remote, small, sees = True, False, True
    input_budget = LARGE_INPUT

    def __init__(self, program: str, name: str, settings: Json, proxy: str) -> None:
        """`proxy` is the URL that the user's own client sends this login to, if they have set one."""
        self.name = name
        self.destination = f"{self.vendor}, through {urlsplit(proxy).hostname}" if proxy else self.vendor
        self.parallel: int = settings["parallel"]
        self.pacer = Pacer(settings["callsPerMinute"])
        self._program, self._timeout = program, settings["timeoutSeconds"]

    @abstractmethod
    def ask(self, task: Task) -> Reply: ...

    @abstractmethod
    def login_problem(self) -> str | None:
        """Why the login cannot be used, and the fix. It calls no model."""

    def _run(self, arguments: list[str], stdin: str, folder: str, env: dict[str, str]) -> tuple[int, str, str]:
        try:
            return child.run([self._program, *arguments], stdin, folder, env, self._timeout)
        except subprocess.TimeoutExpired as error:
            fix = f"If it is only slow, raise backends.{self.backend}.timeoutSeconds."
            raise Unavailable(f"{self.client_name} gave no answer in {self._timeout} s. {fix}") from error
        except OSError as error:
            raise Unavailable(f"{self._program} cannot be run ({error.strerror}). Reinstall it.") from error


def empty_folder() -> "tempfile.TemporaryDirectory[str]":
    """To run a client in, so that no project's settings or `.env` apply."""
    return tempfile.TemporaryDirectory(prefix="memory-agent-", ignore_cleanup_errors=True)


def reset_time(said: str) -> float:
    """When a plan's limit ends. Clients give it in the machine's own time zone, with a date unless it is soon."""
    found, now = _RESET.search(said), datetime.now()
    if not found:
        return now.timestamp() + UNKNOWN_RESET_SECONDS
    month, day, hour, minute, half = found.groups()
    today = now.replace(hour=int(hour) % 12 + 12 * (half.lower() == "p"), minute=int(minute or 0), second=59)
    coming = (moment for days in range(32) if (moment := today + timedelta(days)) > now)
    fitting = (at for at in coming if not month or (_MONTHS[at.month - 1], at.day) == (month.lower(), int(day)))
    return next(fitting, now + timedelta(seconds=UNKNOWN_RESET_SECONDS)).timestamp()
