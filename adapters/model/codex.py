"""The user's ChatGPT plan, through `codex exec` with none of their hooks, servers or rules."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from adapters.model import LARGE_INPUT, Reply, Task, child
from adapters.model.chat import number_at
from adapters.model.pacing import Pacer
from adapters.model.schema_subsets import for_openai
from core import sentinels
from core.errors import Unavailable
from core.files import Json, dumps, parse_line
from core.home import Home
from core.text import shorten

_EXEC = ("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check")
_FEATURES = (
    "hooks shell_tool multi_agent apps plugins goals view_image image_generation sleep_tool tool_suggest browser_use "
    "computer_use shell_snapshot unbounded_connection_retries"
)
_SETTINGS = (
    *(f"features.{name}=false" for name in _FEATURES.split()),
    "web_search=disabled",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "tools.experimental_request_user_input.enabled=false",
)
_WITHHELD = re.compile(r"(?i)key|token|secret|passw|credential|^(?:openai|codex_(?!home$))")


class CodexModel:
    backend = "codex"
    remote, small = True, False
    input_budget = LARGE_INPUT
    destination = "OpenAI"

    def __init__(self, program: str, name: str | None, settings: Json) -> None:
        self.name = name or self.backend
        self.parallel: int = settings["parallel"]
        self.pacer = Pacer(settings["callsPerMinute"])
        self._program, self._timeout = program, settings["timeoutSeconds"]
        self._model = ["--model", name] if name else []

    def login_problem(self) -> str | None:
        with tempfile.TemporaryDirectory(prefix="memory-agent-") as folder:
            code, out, err = self._run(["login", "status"], "", folder)
        return None if not code and "ChatGPT" in out + err else "Codex is not logged in to a plan. Run `codex login`."

    def ask(self, task: Task) -> Reply:
        if problem := self.login_problem():
            raise Unavailable(problem)
        with tempfile.TemporaryDirectory(prefix="memory-agent-", ignore_cleanup_errors=True) as folder:
            instructions, schema = Path(folder, "instructions.md"), Path(folder, "schema.json")
            instructions.write_text(task.instructions, encoding="utf-8")
            schema.write_text(dumps(for_openai(task.schema)), encoding="utf-8")
            settings = (*_SETTINGS, f"model_instructions_file={instructions}")
            arguments = [*_EXEC, "-s", "read-only", *self._model, *(f"--config={each}" for each in settings)]
            prompt = f"{sentinels.TASK}\n{task.input}"
            code, out, err = self._run([*arguments, "--output-schema", str(schema), "-"], prompt, folder)
        text = ""
        for line in out.split("\n"):
            match parse_line(line.encode()):
                case {"item": {"type": "agent_message", "text": str(text)}}:
                    pass
                case {"type": "turn.completed", "usage": usage}:
                    return Reply(text, number_at(usage, "input_tokens"), number_at(usage, "output_tokens"))
        raise Unavailable(f"Codex exited {code} and said: {shorten((out or err)[-200:], 200)}")

    def _run(self, arguments: list[str], stdin: str, folder: str) -> tuple[int, str, str]:
        env = {name: value for name, value in os.environ.items() if not _WITHHELD.search(name)}
        try:
            return child.run([self._program, *arguments], stdin, folder, env, self._timeout)
        except (OSError, subprocess.TimeoutExpired) as error:
            return 1, "", str(error)


def connect(home: Home, model: str | None) -> CodexModel:
    program = shutil.which(os.path.expanduser(home.config["backends.codex.command"]))
    if not program:
        raise Unavailable("Codex was not found. Install it, or give its path as backends.codex.command.")
    return CodexModel(os.path.abspath(program), model, home.config["backends.codex"])
