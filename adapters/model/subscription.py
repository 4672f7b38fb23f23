"""The user's Claude plan, through `claude -p` with every tool, hook and attachment off."""

import re
import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from adapters.agent.claude_code import client
from adapters.model import LARGE_INPUT, Reply, Task, child
from adapters.model.chat import is_overflow, number_at
from adapters.model.pacing import UNKNOWN_RESET_SECONDS, Limit, Pacer, TryAgain
from core import sentinels
from core.errors import BadReply, TooLong, Unavailable
from core.files import Json, dumps, parse_line
from core.home import Home
from core.text import shorten

DEFAULT_MODEL = "sonnet"

_ALWAYS = ("-p", "--strict-mcp-config", "--tools", "", "--no-session-persistence", "--output-format", "json")
_CURRENT = ("--safe-mode", "--disable-slash-commands", "--effort", "low", "--settings", client.PLAN_ONLY)
_OLDER = ("--setting-sources", "")  # No settings at all, so no keys from them either.
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or an `@path` in a transcript would send that file.
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",  # The gateway retries, and counts each try against the cap.
}
_LOGGED_OUT = re.compile(r"(?i)not logged in|/login|failed to authenticate")
_PLAN_LIMIT = re.compile(r"(?i)hit your .{0,30}limit|limit reached")  # Older versions have no `api_error`.
_RESET = re.compile(r"(?i)resets (?:at )?(\d\d?)(?::([0-5]\d))? ?([ap])m")


class SubscriptionModel:
    backend = "subscription"
    remote, small = True, False
    input_budget = LARGE_INPUT
    destination = "Anthropic"

    def __init__(self, program: str, name: str, settings: Json) -> None:
        self.name = name
        self.parallel: int = settings["parallel"]
        self.pacer = Pacer(settings["callsPerMinute"])
        self._program, self._timeout = program, settings["timeoutSeconds"]
        self._isolation: tuple[str, ...] = _CURRENT

    def login_problem(self) -> str | None:
        return client.login_problem_of(self._program)

    def ask(self, task: Task) -> Reply:
        isolation = self._isolation
        code, out, err = self._run(task, isolation)
        if code and "unknown option" in err and isolation == _CURRENT:
            self._isolation = _OLDER
            return self.ask(task)
        result = _result_in(out)
        if not result:
            said = shorten(err or out or "nothing", 200)
            raise Unavailable(f"{self._program} exited {code} and said: {said} Run it by hand, or update Claude Code.")
        if result.get("is_error") or code:
            raise _failure(result)
        usage, answer = result.get("usage"), result.get("structured_output")
        read = sum(number_at(usage, f"{kind}input_tokens") for kind in ("", "cache_read_", "cache_creation_"))
        text = dumps(answer) if isinstance(answer, dict) else str(result.get("result") or "")
        return Reply(text, read, number_at(usage, "output_tokens"))

    def _run(self, task: Task, isolation: tuple[str, ...]) -> tuple[int, str, str]:
        """In an empty folder, so that no project's settings or `.env` apply."""
        with tempfile.TemporaryDirectory(prefix="memory-agent-", ignore_cleanup_errors=True) as folder:
            instructions = Path(folder, "instructions.md")
            instructions.write_text(task.instructions, encoding="utf-8")
            command = [self._program, *_ALWAYS, *isolation, "--model", self.name]
            command += ["--system-prompt-file", str(instructions), "--json-schema", dumps(task.schema)]
            prompt = f"{sentinels.TASK}\n{task.input}"  # The tag also keeps a leading `/` from being a command.
            try:
                return child.run(command, prompt, folder, {**client.environment(), **_ENVIRONMENT}, self._timeout)
            except subprocess.TimeoutExpired as error:
                fix = "If it is only slow, raise backends.subscription.timeoutSeconds."
                raise Unavailable(f"Claude Code gave no answer in {self._timeout} s. {fix}") from error
            except OSError as error:
                raise Unavailable(f"{self._program} cannot be run ({error.strerror}). Reinstall it.") from error


def connect(home: Home, model: str | None) -> SubscriptionModel:
    program = client.find(home)
    if not program:
        raise Unavailable("Claude Code was not found. Install it, or give its path as backends.subscription.command.")
    return SubscriptionModel(program, model or DEFAULT_MODEL, home.config["backends.subscription"])


def _result_in(out: str) -> Json | None:
    """A wrapper script may print lines of its own."""
    records = (parse_line(text.encode()) for text in (out, *reversed(out.split("\n"))))
    return next((record for record in records if record and ("is_error" in record or "result" in record)), None)


def _failure(result: Json) -> Exception:
    kind, status = result.get("api_error"), number_at(result, "api_error_status")
    said = shorten(str(result.get("result") or result.get("errors") or result.get("subtype")), 200).rstrip(".")
    if result.get("subtype") == "error_max_structured_output_retries":
        return BadReply("the model kept breaking the schema")
    if kind == "usage_limit_reached" or _PLAN_LIMIT.search(said):
        return Limit(f"Your Claude plan is at its limit ({said}). Work goes on once it resets.", _reset_time(said))
    if kind == "no_credential" or status == 401 or _LOGGED_OUT.search(said):
        return Unavailable(f"Claude Code is not logged in to a plan ({said}). Start `claude`, and run /login.")
    if kind == "connection_failed":
        return TryAgain(f"Claude Code could not connect ({said}). Check the network.")
    if status in (408, 429) or status >= 500:
        return TryAgain(f"Claude is busy or rate-limited ({said}). Try again later.")
    if is_overflow(said) or status == 413:
        return TooLong(f"the prompt does not fit the model's context ({said})")
    return Unavailable(f"Claude Code failed: {said}. Check the model's name in config.json, and `claude -p hello`.")


def _reset_time(said: str) -> float:
    """The client gives the hour in the machine's own time zone."""
    found, now = _RESET.search(said), datetime.now()
    if not found:
        return now.timestamp() + UNKNOWN_RESET_SECONDS
    reset = now.replace(hour=int(found[1]) % 12 + 12 * (found[3].lower() == "p"), minute=int(found[2] or 0), second=59)
    return (reset if reset > now else reset + timedelta(days=1)).timestamp()
