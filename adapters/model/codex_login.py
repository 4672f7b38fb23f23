"""Where a ChatGPT plan's login may go: to OpenAI, or to a proxy that the user's own Codex sends it to.

Codex runs without the user's config.toml, so a provider with a key of its own gets neither that key nor the login.
"""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from adapters.agent.places import folder
from adapters.model.plans import empty_folder
from core.files import read_text

_ABOUT_THE_LOGIN = ("cli_auth_credentials_store", "chatgpt_base_url")
_NO_CREDENTIAL = re.compile(r"name|base_url|wire_api|requires_openai_auth|supports_\w+|\w+_(?:retries|ms)")
_LONG_STRING = re.compile(r"(?s)(\"{3}|'{3}).*?\1")
_LINE = re.compile(r"""(?m)^[ \t]*(?:\[+([^\]\n]+)\]|([\w."' -]+)=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(\S*)))""")


class Login:
    def __init__(self) -> None:
        self._home = folder("CODEX_HOME", "~/.codex").absolute()
        config = self._home / "config.toml"
        given = _scalars(read_text(config)) if config.is_file() else {}
        self.proxy = _proxy(given)
        self.settings = {key: given[key] for key in _ABOUT_THE_LOGIN if key in given}

    @contextlib.contextmanager
    def home(self) -> Iterator[Path]:
        """A CODEX_HOME that holds only a link to the login, since no option keeps the user's AGENTS.md out.

        Their own serves if the login is in a keyring, which files it under that folder, or if links are forbidden.
        """
        login, in_a_file = self._home / "auth.json", self.settings.get("cli_auth_credentials_store", "file") == "file"
        with empty_folder() as bare:
            link = Path(bare, login.name)
            if in_a_file and login.is_file():
                with contextlib.suppress(OSError):
                    link.symlink_to(login)
            try:
                yield link.parent if link.is_symlink() else self._home
            finally:
                if link.is_file() and not link.is_symlink():  # Renewed by replacing the link. The old one is void.
                    shutil.copyfile(link, login)


def _proxy(given: dict[str, str]) -> str:
    name = given.get("model_provider", "openai")
    if "profile" in given or os.environ.get("CODEX_API_KEY"):
        return ""
    if name == "openai":
        return given.get("openai_base_url", "")
    prefix = f"model_providers.{name}."
    provider = {key.removeprefix(prefix): value for key, value in given.items() if key.startswith(prefix)}
    takes_the_login = provider.get("requires_openai_auth") == "true" and all(map(_NO_CREDENTIAL.fullmatch, provider))
    return provider.get("base_url", "") if takes_the_login else ""


def _scalars(toml: str) -> dict[str, str]:
    """Plain values by their dotted keys. Python 3.10 reads no TOML, and what this misses only leaves a proxy unused."""
    table, found = "", {}
    for header, key, *values in _LINE.findall(_LONG_STRING.sub('""', toml)):
        if header:
            table = f"{header}."
        else:
            found[re.sub(r"""["'\s]""", "", table + key)] = "".join(values)
    return found
