"""The user's Claude plan, through `claude -p` with every tool, hook and attachment off."""

import re
from pathlib import Path

from adapters.agent.claude_code import client
from adapters.model import Reply, Task
from adapters.model.chat import number_at
from adapters.model.claude_login import plan_route
from adapters.model.failures import Unexplained, fault_of_input
from adapters.model.messages import with_image
from adapters.model.pacing import Limit, TryAgain
from adapters.model.plans import PlanModel, empty_folder, reset_time
from core import sentinels
from core.errors import BadReply, TooLong, Unavailable
from core.files import Json, dumps, parse_line
from core.home import Home
from core.text import shorten

DEFAULT_MODEL = "sonnet"

_ALWAYS = ("-p", "--strict-mcp-config", "--tools", "", "--no-session-persistence")
_FOR_TEXT = ("--output-format", "json")
_FOR_AN_IMAGE = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
_CURRENT = ("--safe-mode", "--disable-slash-commands", "--effort", "low")
_OLDER = ("--setting-sources", "")
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or an `@path` in a transcript would send that file.
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",  # The gateway retries, and counts each try against the cap.
}
_LOGGED_OUT = re.compile(r"(?i)not logged in|/login|failed to authenticate")
_PLAN_LIMIT = re.compile(r"(?i)hit your .{0,30}limit|limit reached")  # Older versions have no `api_error`.


class SubscriptionModel(PlanModel):
    backend, client_name, vendor = "subscription", "Claude Code", "Anthropic"

    def __init__(self, program: str, name: str, settings: Json) -> None:
        self._route = plan_route()
        super().__init__(program, name, settings, self._route.proxy)
        self._isolation: tuple[str, ...] = _CURRENT

    def login_problem(self) -> str | None:
        # A version without `auth` would take the words for a prompt, and send it.
        if not re.search(r"(?m)^\s*auth\b", client.ask(self._program, "--help")[1]):
            return None
        status = parse_line(client.ask(self._program, "--settings", self._route.settings, "auth", "status")[1].encode())
        fix = "Start `claude`, and run /login."
        if status and status.get("loggedIn") is False:
            return f"Claude Code is not logged in to a plan. {fix}"
        if status and status.get("apiKeySource"):
            return f"Claude Code is logged in to an API account, which bills each call, and not to a plan. {fix}"
        return None

    def ask(self, task: Task) -> Reply:
        isolation = self._isolation
        code, out, err = self._claude(task, isolation)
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

    def _claude(self, task: Task, isolation: tuple[str, ...]) -> tuple[int, str, str]:
        with empty_folder() as folder:
            instructions = Path(folder, "instructions.md")
            instructions.write_text(task.instructions, encoding="utf-8")
            arguments = [
                *_ALWAYS,
                *(_FOR_AN_IMAGE if task.image else _FOR_TEXT),
                *isolation,
                "--settings",
                self._route.settings,
                "--model",
                self.name,
            ]
            arguments += ["--system-prompt-file", str(instructions), "--json-schema", dumps(task.schema)]
            prompt = f"{sentinels.TASK}\n{task.input}"  # The tag also keeps a leading `/` from being a command.
            if task.image:
                prompt = (
                    dumps({"type": "user", "message": {"role": "user", "content": with_image(task, prompt)}}) + "\n"
                )
            return self._run(arguments, prompt, folder, {**client.environment(), **self._route.env, **_ENVIRONMENT})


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
        return Limit(f"Your Claude plan is at its limit ({said}). Work goes on once it resets.", reset_time(said))
    if kind == "no_credential" or status == 401 or _LOGGED_OUT.search(said):
        return Unavailable(f"Claude Code is not logged in to a plan ({said}). Start `claude`, and run /login.")
    if kind == "connection_failed":
        return TryAgain(f"Claude Code could not connect ({said}). Check the network.")
    if status in (408, 429) or status >= 500:
        return TryAgain(f"Claude is busy or rate-limited ({said}). Try again later.")
    if status == 413:
        return TooLong(f"the prompt does not fit the model's context ({said})")
    fix = "Check the model's name in config.json, and `claude -p hello`."
    return fault_of_input(said) or Unexplained(f"Claude Code failed: {said}. {fix}")
