"""The user's ChatGPT plan, through `codex exec` with none of their hooks, servers, skills or instructions."""

import re
from pathlib import Path

from adapters.model import Reply, Task, child
from adapters.model.chat import number_at
from adapters.model.codex_login import Login
from adapters.model.failures import Unexplained, fault_of_input
from adapters.model.pacing import Limit, TryAgain
from adapters.model.plans import PlanModel, empty_folder, reset_time
from adapters.model.schema_subsets import for_openai
from core import sentinels
from core.errors import TooLong, Unavailable
from core.files import Json, dumps, parse_line
from core.home import Home
from core.images import media_type
from core.text import shorten

_EXEC = ("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check")
# Given as settings, because `--disable` fails on a name that this version does not know.
_FEATURES = (
    "hooks shell_tool code_mode_host multi_agent apps plugins goals view_image image_generation sleep_tool "
    "tool_suggest browser_use computer_use shell_snapshot enable_request_compression unbounded_connection_retries"
)
_ISOLATION: Json = {
    **{f"features.{name}": False for name in _FEATURES.split()},
    **{f"{part}.enabled": False for part in ("agents", "skills.bundled", "analytics")},
    "tools.experimental_request_user_input.enabled": False,
    "skills.include_instructions": False,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "project_doc_max_bytes": 0,
    "web_search": "disabled",
    "sandbox_mode": "read-only",
    "approval_policy": "never",
    "model_reasoning_effort": "low",
}
# OpenAI again, but with no retries, which the built-in provider cannot be told: the gateway counts each try.
_PROVIDER: Json = {"name": "OpenAI", "requires_openai_auth": True, "request_max_retries": 0, "stream_max_retries": 0}
_WITHHELD, _NEEDED = re.compile(r"(?i)^(?:openai|codex)"), re.compile("CODEX_CA_CERTIFICATE")
_OWN_FOLDERS = ("~/.local/bin",)  # Where its installer puts it.
_JOINER = "\u2060"  # Invisible. After a `$`, it keeps `$name` in a transcript from sending that skill's file.

_PLAN_LIMIT = re.compile(r"(?i)usage limit|quota exceeded|out of credits|spend cap")
_LOGGED_OUT = re.compile(r"(?i)status:? 401|(?:log|sign) in again|oauth/token")
_PASSING = re.compile(
    r"(?i)status:? (?:408|429|5\d\d)|high demand|at capacity|rate limit|disconnected|connection|sending"
)


class CodexModel(PlanModel):
    backend, client_name, vendor = "codex", "Codex", "OpenAI"

    def __init__(self, program: str, name: str | None, settings: Json) -> None:
        self._login = Login()
        super().__init__(program, name or self.backend, settings, self._login.proxy)
        self._model = ["--model", name] if name else []  # Else Codex picks: its models' names change too often.

    def login_problem(self) -> str | None:
        with empty_folder() as folder:
            code, out, err = self._codex(["login", "status"], {}, "", folder)
        if code:
            return "Codex is not logged in to a plan. Run `codex login`."
        if "ChatGPT" not in out + err:
            return "Codex is logged in with a key, which bills each call, and not to a plan. Run `codex login`."
        return None

    def ask(self, task: Task) -> Reply:
        if problem := self.login_problem():  # A stored key may be another provider's, and must not reach OpenAI.
            raise Unavailable(problem)
        code, out, err = self._exec(task)
        text = ""
        for line in out.split("\n"):
            match parse_line(line.encode()):
                case {"item": {"type": "agent_message", "text": str(said)}}:
                    text = said.replace(_JOINER, "").replace("\\u2060", "")
                case {"type": "turn.completed", "usage": usage}:
                    return Reply(text, number_at(usage, "input_tokens"), number_at(usage, "output_tokens"))
                case {"type": "turn.failed", "error": {"message": str(message)}}:
                    raise _failure(message)
        errors = [line for line in err.split("\n") if line.lower().startswith("error")]
        said = shorten(errors[0] if errors else err or out or "nothing", 200)
        raise Unavailable(f"{self._program} exited {code} and said: {said} Run it by hand, or update Codex.")

    def _exec(self, task: Task) -> tuple[int, str, str]:
        provider = {**_PROVIDER, "base_url": self._login.proxy} if self._login.proxy else _PROVIDER
        settings = {**_ISOLATION, **{f"model_providers.plan.{key}": value for key, value in provider.items()}}
        with empty_folder() as folder:
            instructions, schema = Path(folder, "instructions.md"), Path(folder, "schema.json")
            instructions.write_text(task.instructions, encoding="utf-8")
            schema.write_text(dumps(for_openai(task.schema)), encoding="utf-8")
            settings |= {"model_provider": "plan", "model_instructions_file": str(instructions)}
            prompt = f"{sentinels.TASK}\n{task.input}".replace("$", f"${_JOINER}")
            arguments = [*_EXEC, *self._model, *_attached(task, folder), "--output-schema", str(schema), "-"]
            return self._codex(arguments, settings, prompt, folder)

    def _codex(self, arguments: list[str], settings: Json, stdin: str, folder: str) -> tuple[int, str, str]:
        pairs = {**self._login.settings, **settings}.items()
        options = [word for key, value in pairs for word in ("-c", f"{key}={dumps(value)}")]
        with self._login.home() as home:
            env = {**child.environment(_WITHHELD, _NEEDED), "CODEX_HOME": str(home)}
            return self._run([arguments[0], *options, *arguments[1:]], stdin, folder, env)


def _attached(task: Task, folder: str) -> list[str]:
    if not task.image:
        return []
    name = f"image.{media_type(task.image).partition('/')[2]}"
    Path(folder, name).write_bytes(task.image)
    return ["--image", name]  # Relative, since a comma in the path would make two files of it.


def find(home: Home) -> str | None:
    return child.find(home.config["backends.codex.command"], _OWN_FOLDERS)


def connect(home: Home, model: str | None) -> CodexModel:
    program = find(home)
    if not program:
        raise Unavailable("Codex was not found. Install it, or give its path as backends.codex.command.")
    return CodexModel(program, model, home.config["backends.codex"])


def _failure(message: str) -> Exception:
    """Codex gives words alone, and no status or kind."""
    said = shorten(message, 300).rstrip(".")
    if _PLAN_LIMIT.search(message):
        return Limit(f"Your ChatGPT plan is at its limit ({said}). Work goes on once it resets.", reset_time(message))
    if _LOGGED_OUT.search(message):
        return Unavailable(f"Codex could not use its login ({said}). Check the network, and run `codex login`.")
    if "max_output_tokens" in message:
        return TooLong("the reply was cut off")
    if _PASSING.search(message):
        return TryAgain(f"Codex is busy, rate-limited or offline ({said}). Try again later.")
    fix = "Check the model's name in config.json, and `codex exec hello`."
    return fault_of_input(said) or Unexplained(f"Codex failed: {said}. {fix}")
