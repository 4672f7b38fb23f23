"""Where a Claude plan's login may go: to Anthropic, or to a proxy that the user's own client sends it to.

A URL with another credential beside it belongs to that credential. The two are set aside together.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from adapters.agent.claude_code import config_folder
from core import jsonc
from core.errors import MemError, Unavailable
from core.files import Json, read_text

_URL, _HEADERS = "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS"
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
_OTHER_PAYERS = (
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR"),
    *(f"CLAUDE_CODE_USE_{cloud}" for cloud in _CLOUDS),
)
_HIDES_KEYS = "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"  # A hook then inherits the URL without its key.
_KEY_HEADER = re.compile(r"(?im)^\s*(?:authorization|x-api-key)\s*:")
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


class Route(NamedTuple):
    settings: str  # For --settings, which outranks the user's files. It only blanks, so it shows no secret.
    env: dict[str, str]  # The proxy, if there is one.

    @property
    def proxy(self) -> str:
        return self.env.get(_URL, "")


def plan_route() -> Route:
    """Raises Unavailable if the login cannot be kept from another provider."""
    own = [{"env": dict(os.environ)}, *map(_read, _user_files())]
    project, managed = [*map(_read, _project_files())], [*map(_read, _managed_files())]
    # We inherit a project's URL from its hooks, and it is not meant for other projects' conversations.
    foreign = any(map(_has_credential, own + project + managed)) or _URL in _variables(project)
    if foreign and _URL in _variables(managed):
        raise Unavailable("Claude Code's managed settings hold it to another provider. Choose another model: `setup`.")
    variables = _variables(own)
    theirs = {_URL, _HEADERS, *(name for name in variables if name.startswith("ANTHROPIC_"))} if foreign else ()
    blanked = dict.fromkeys([*_OTHER_PAYERS, *sorted(theirs)], "")
    proxy = {} if foreign else {name: variables[name] for name in (_URL, _HEADERS) if name in variables}
    return Route(json.dumps({"env": blanked, "apiKeyHelper": ""}), proxy)


def _has_credential(settings: Json) -> bool:
    variables = _variables([settings])
    named = any(variables.get(name, "0").lower() not in ("0", "false") for name in (*_OTHER_PAYERS, _HIDES_KEYS))
    return named or bool(settings.get("apiKeyHelper") or _KEY_HEADER.search(variables.get(_HEADERS, "")))


def _variables(layers: list[Json]) -> dict[str, str]:
    """Those that are set once each layer has overridden the ones before."""
    given = [layer["env"] for layer in layers if isinstance(layer.get("env"), dict)]
    merged = {name: value for env in given for name, value in env.items()}
    return {name: str(value) for name, value in merged.items() if value}


def _read(path: Path) -> Json:
    try:
        return dict(jsonc.loads(read_text(path))) if path.exists() else {}
    except (OSError, ValueError, TypeError, MemError):
        return {"apiKeyHelper": "unknown"}  # It may hold a credential.


def _user_files() -> list[Path]:
    return [
        Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~", ".claude.json").expanduser(),
        config_folder() / "settings.json",
    ]


def _project_files() -> list[Path]:
    folders = {Path(folder, ".claude") for folder in (os.environ.get("CLAUDE_PROJECT_DIR"), os.getcwd()) if folder}
    files = (folder / name for folder in folders for name in ("settings.json", "settings.local.json"))
    return [path for path in files if path not in _user_files()]


def _managed_files() -> list[Path]:
    folder = Path(_MANAGED.get(sys.platform, "/etc/claude-code"))
    parts = sorted(folder.glob("managed-settings.d/*.json"))
    return [folder / "managed-settings.json", *parts, config_folder() / "remote-settings.json"]
