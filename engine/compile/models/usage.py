"""Calls and tokens per day, which the daily cap is held against."""

import threading
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from adapters.model.pacing import Limit
from core import state_files
from core.files import Json, read_json, write_json
from core.home import Home

DAYS_KEPT = 60


@dataclass
class Tally:
    """What one command asked for."""

    calls: int = 0
    reused: int = 0  # Answered from an earlier call.
    prompt_bytes: int = 0  # Of both kinds.
    tokens_in: int = 0
    tokens_out: int = 0

    def spent(self) -> list[int]:
        return [self.calls, self.tokens_in, self.tokens_out]

    def resume(self, spent: list[int] | None) -> None:
        """A command that waits for `session` answers runs several times, and reports once."""
        self.calls, self.tokens_in, self.tokens_out = spent or self.spent()


class Usage:
    def __init__(self, home: Home, max_calls: int | None = None) -> None:
        """`max_calls` replaces the daily cap for this command."""
        self._file = home.file(state_files.USAGE)
        self._cap: int = home.config["budget.callsPerDay"]
        self._max_calls = max_calls
        self._spent = 0
        self._lock = threading.Lock()

    def today(self) -> Json:
        """`remoteCalls` are those that left the machine."""
        zero = {"calls": 0, "remoteCalls": 0, "tokensIn": 0, "tokensOut": 0}
        return {**zero, **read_json(self._file).get(date.today().isoformat(), {})}

    def check(self, remote: bool) -> None:
        if self._max_calls is not None and self._spent >= self._max_calls:
            raise Limit(f"The limit of {self._max_calls} calls for this run is reached. Run again to go on.")
        if self._max_calls is None and remote and self.today()["remoteCalls"] >= self._cap:
            raise Limit(
                f"The cap of {self._cap} calls a day is reached. The rest waits for tomorrow, "
                "or for a run with --max-calls N, or a higher budget.callsPerDay.",
                datetime.combine(date.today() + timedelta(days=1), time()).timestamp(),
            )

    def spend(self, remote: bool) -> None:
        """Count a call before it is made, so that a crash cannot hide it."""
        with self._lock:
            self.check(remote)
            self._spent += 1
            self._add(calls=1, remoteCalls=int(remote))

    def add_tokens(self, tokens_in: int, tokens_out: int) -> None:
        with self._lock:
            self._add(tokensIn=tokens_in, tokensOut=tokens_out)

    def _add(self, **amounts: int) -> None:
        today = self.today()
        days = {**read_json(self._file), date.today().isoformat(): {k: v + amounts.get(k, 0) for k, v in today.items()}}
        write_json(self._file, dict(sorted(days.items())[-DAYS_KEPT:]))
