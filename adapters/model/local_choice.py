"""Finds the user's server, and picks the model to ask."""

import os
import re
from dataclasses import replace

from adapters.model.http import NoAnswer, key_from
from adapters.model.local_servers import LLAMA_CPP, Candidate, Server
from core.errors import BadReply, Unavailable
from core.files import Json

PORTS = (1234, 11434, 9931, 8080)  # LM Studio, Ollama, and llama.cpp now and before.
FITS_BILLIONS = 40  # What a machine that runs local models at all is likely to hold.

_PORT_VARIABLES = ("OLLAMA_HOST", "LLAMA_ARG_PORT")
_OWN_PORT = re.compile(r"(?:(?:http://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)?:)?(\d{1,5})/?")


def choose(settings: Json, wanted: str | None) -> tuple[Server, Candidate]:
    """The best model of any server that answers. It loads none."""
    found, problems = [], []
    for server in _servers(settings):
        try:
            found += [(server, model) for model in _matching(server, wanted)]
        except (Unavailable, BadReply) as error:
            if settings["url"] or not isinstance(error, NoAnswer):
                problems.append(str(error))
    if found:
        return max(found, key=lambda pair: _rank(pair[1]))
    fix = "Start LM Studio, Ollama or llama.cpp, or set backends.local.url."
    if not problems:
        raise Unavailable(f"No local model server answered. {fix}")
    raise Unavailable(f"No local model: {' '.join(problems)} {fix}")


def _rank(model: Candidate) -> tuple[bool, float]:
    """Loading can evict the user's own model, and the largest download may not fit."""
    fits = model.loaded or model.billions <= FITS_BILLIONS
    return model.loaded, model.billions if fits else -model.billions


def _servers(settings: Json) -> list[Server]:
    """The token goes only to a server that the user has named."""
    url, variable, timeout = settings["url"], settings["apiKeyEnv"], settings["timeoutSeconds"]
    if url:
        return [Server(_base(url), key_from(variable, "backends.local.apiKeyEnv") if variable else "", timeout)]
    moved = [int(found[1]) for name in _PORT_VARIABLES if (found := _OWN_PORT.fullmatch(os.environ.get(name, "")))]
    return [Server(f"http://127.0.0.1:{port}/v1", "", timeout) for port in dict.fromkeys([*moved, *PORTS])]


def _base(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    url = url if "://" in url else f"http://{url}"
    return url if "/" in url.partition("://")[2] else f"{url}/v1"


def _matching(server: Server, wanted: str | None) -> list[Candidate]:
    models = server.models()
    if not models:
        raise Unavailable(f"The server at {server.url} has no chat model that runs on that machine. Download one.")
    if not wanted:
        return models
    named = (
        [model for model in models if wanted == model.name]
        or [replace(model, name=wanted, size=f"{model.billions}B") for model in models if wanted in model.aliases]
        or [model for model in models if _short(wanted) == _short(model.name)]
        or [model for model in models if model.kind == LLAMA_CPP]  # It serves its one model under any name.
    )
    if not named:
        names = ", ".join(model.name for model in models)
        raise Unavailable(f"The server at {server.url} has no chat model {wanted}. It has: {names}.")
    return named


def _short(name: str) -> str:
    """As people type it: without its publisher, or the default tag."""
    return name.lower().rpartition("/")[2].removesuffix(":latest")
