"""The `claude` program: where it is, and how to run it without our keys."""

import re
import subprocess
import tempfile

from adapters.model import child
from core.home import Home

_WITHHELD = re.compile(r"(?i)^(?:anthropic|claude|aws)")
_NEEDED = re.compile(r"CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:OAUTH_TOKEN|GIT_BASH_PATH|CLIENT_\w+|DISABLE_\w+)")
_OWN_FOLDERS = ("~/.local/bin", "~/.claude/local")  # Where its installers put it. A scheduler's PATH has neither.


def find(home: Home) -> str | None:
    return child.find(home.config["backends.subscription.command"], _OWN_FOLDERS)


def environment() -> dict[str, str]:
    return child.environment(_WITHHELD, _NEEDED)


def ask(program: str, *arguments: str) -> tuple[int, str]:
    """Run one of its commands that call no model. Returns the exit code, and what it said."""
    with tempfile.TemporaryDirectory(prefix="memory-agent-") as folder:
        try:
            code, out, err = child.run([program, *arguments], "", folder, environment(), 30)
        except (OSError, subprocess.TimeoutExpired) as error:
            return 1, str(error)
    return code, out.strip() or err.strip()
