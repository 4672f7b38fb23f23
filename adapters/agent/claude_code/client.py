"""The `claude` program: where it is, and how to run it on the user's plan and on nothing else."""

import json
import os
import re
import shutil
import subprocess
import tempfile

from adapters.model import child
from core.files import parse_line
from core.home import Home

# Whatever would make someone other than the plan pay. The client's own settings can hold these too.
_OTHER_PAYERS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    *(f"CLAUDE_CODE_USE_{c}" for c in ("BEDROCK", "VERTEX", "FOUNDRY")),
)
PLAN_ONLY = json.dumps({"env": dict.fromkeys(_OTHER_PAYERS, ""), "apiKeyHelper": ""})

_WITHHELD = re.compile(r"(?i)key|token|secret|passw|credential|^(?:anthropic|claude|aws)|^(?:old)?pwd$")
_NEEDED = re.compile(
    r"ANTHROPIC_BASE_URL|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:OAUTH_TOKEN|GIT_BASH_PATH|CLIENT_\w+|DISABLE_\w+)"
)
_OWN_FOLDERS = ("~/.local/bin", "~/.claude/local")  # Where its installers put it. A scheduler's PATH has neither.


def find(home: Home) -> str | None:
    command: str = os.path.expanduser(home.config["backends.subscription.command"])
    folders = [*os.get_exec_path(), *map(os.path.expanduser, _OWN_FOLDERS)]
    found = shutil.which(command, path=os.pathsep.join(filter(os.path.isabs, folders)))
    return os.path.abspath(found) if found else None


def environment() -> dict[str, str]:
    """Ours, without keys, and without the traces of a session that we may be running in."""
    kept = {name: value for name, value in os.environ.items() if _NEEDED.fullmatch(name) or not _WITHHELD.search(name)}
    return {**kept, "MEMORY_AGENT_CALL": "1"}  # Our hooks do nothing when they see this.


def ask(program: str, *arguments: str) -> tuple[int, str]:
    """Run one of its commands that call no model. Returns the exit code, and what it said."""
    with tempfile.TemporaryDirectory(prefix="memory-agent-") as folder:
        try:
            code, out, err = child.run([program, *arguments], "", folder, environment(), 30)
        except (OSError, subprocess.TimeoutExpired) as error:
            return 1, str(error)
    return code, out.strip() or err.strip()


def login_problem(home: Home) -> str | None:
    return login_problem_of(program) if (program := find(home)) else None


def login_problem_of(program: str) -> str | None:
    """What `auth status` says against using the plan."""
    # A version without that command would take the words for a prompt, and send it.
    if not re.search(r"(?m)^\s*auth\b", ask(program, "--help")[1]):
        return None
    status = parse_line(ask(program, "--settings", PLAN_ONLY, "auth", "status")[1].encode())
    if status and status.get("loggedIn") is False:
        return "Claude Code is not logged in to a plan. Start `claude`, and run /login."
    if status and status.get("apiKeySource"):
        return "Claude Code is logged in to an API account, which bills each call, and not to a plan. Run /login in it."
    return None
