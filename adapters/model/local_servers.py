"""Asks a local server what chat models it has and how much context they really have, and has it load one."""

import atexit
import contextlib
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from adapters.model.chat import error_of, number_at
from adapters.model.http import NoAnswer, Response, request
from core.errors import MemError, Unavailable
from core.files import Json

LM_STUDIO, OLLAMA, LLAMA_CPP, ROUTER = "LM Studio", "Ollama", "llama.cpp", "llama.cpp's router"
LOOK_SECONDS = 3

_NOT_FOR_CHAT = re.compile(r"(?i)embed|rerank|whisper|\bbge-|minilm|\btts\b")
_BILLIONS = re.compile(r"(?i)(?<![a-z\d.])(\d+(?:\.\d+)?)b\b")


@dataclass(frozen=True)
class Candidate:
    name: str
    kind: str = ""  # Of its server, if we know it.
    loaded: bool = True
    context: int = 0  # As loaded. Zero when the server does not say.
    most_context: int = 0  # As trained.
    size: str = ""  # As the server gives it, such as "8.2B". Many names do not say.
    aliases: tuple[str, ...] = ()
    sees: bool = True  # Unless the server says otherwise. Some drop an image, and the model then invents one.

    @property
    def billions(self) -> float:
        return max(map(float, _BILLIONS.findall(self.size) or _BILLIONS.findall(self.name)), default=0)


class Server:
    def __init__(self, url: str, token: str, timeout: int) -> None:
        self.url, self.root = url, url.removesuffix("/v1")
        self._token, self._timeout = token, timeout

    def send(self, url: str, body: Json | None = None, timeout: float | None = None) -> Response:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        response = request(url, body, timeout or self._timeout, headers, self._token)
        if response.status == 401:
            fix = "Set backends.local.url to it, and backends.local.apiKeyEnv to the variable that holds its token."
            raise Unavailable(
                f"The server at {self.url} {'refused the' if self._token else 'needs an'} API token. {fix}"
            )
        return response

    def models(self) -> list[Candidate]:
        """Those that chat, and that the server runs itself."""
        listing = self.send(f"{self.url}/models", timeout=LOOK_SECONDS)
        if listing.status == 503:
            raise Unavailable(f"The server at {self.url} is still loading its model. Try again in a minute.")
        if listing.status != 200 or "data" not in listing.body:
            raise Unavailable(f"{self.url} is not an OpenAI-compatible server (status {listing.status} for /models).")
        listed = [entry for entry in _objects(listing.body["data"]) if isinstance(entry.get("id"), str)]
        for ask in (self._llama_cpp, self._lm_studio, self._ollama):
            if (found := ask(listed)) is not None:
                return found
        return [Candidate(entry["id"], context=number_at(entry, "max_model_len")) for entry in _for_chat(listed)]

    def load(self, model: Candidate, context: int) -> None:
        """Returns when it is in memory. With no `context`, the server's own setting holds."""
        if model.kind == LM_STUDIO:
            self._load_in_lm_studio(model.name, context)
        elif model.kind == OLLAMA:
            self.send(
                f"{self.root}/api/generate", {"model": model.name, "options": {"num_ctx": context} if context else {}}
            )
        elif model.kind == ROUTER:
            self.send(f"{self.root}/props?model={quote(model.name)}")

    def _load_in_lm_studio(self, name: str, context: int) -> None:
        asked = {"model": name, "context_length": context}
        response = self.send(f"{self.root}/api/v1/models/load", asked) if context else None
        if response and not error_of(response):  # Only what it loads on demand ever leaves memory by itself.
            atexit.register(self._unload, response.body.get("instance_id"))
            return
        greeting = {"model": name, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
        with contextlib.suppress(NoAnswer):  # The first task reports whatever is wrong.
            self.send(f"{self.url}/chat/completions", greeting)

    def _unload(self, instance: object) -> None:
        with contextlib.suppress(MemError):
            self.send(f"{self.root}/api/v1/models/unload", {"instance_id": instance}, LOOK_SECONDS)

    def _page(self, path: str, body: Json | None = None) -> Json:
        return self.send(f"{self.root}/{path}", body, 15 if body else LOOK_SECONDS).body

    def _llama_cpp(self, listed: list[Json]) -> list[Candidate] | None:
        if not any(isinstance(entry.get(key), dict) for entry in listed for key in ("meta", "status")):
            return None
        return [self._llama_cpp_model(entry) for entry in _for_chat(listed)]

    def _llama_cpp_model(self, entry: Json) -> Candidate:
        name, meta, state = entry["id"], entry.get("meta"), _object(entry.get("status")).get("value")
        loaded, context = state in (None, "loaded"), number_at(meta, "n_ctx")
        if loaded and not context:
            settings = self._page(f"props?model={quote(name)}&autoload=false").get("default_generation_settings")
            context = number_at(settings, "n_ctx")
        size = f"{count / 1e9:.1f}B" if (count := number_at(meta, "n_params")) else ""
        aliases = tuple(map(str, entry.get("aliases") or ()))
        return Candidate(name, ROUTER if state else LLAMA_CPP, loaded, context, size=size, aliases=aliases)

    def _lm_studio(self, _: list[Json]) -> list[Candidate] | None:
        if models := _objects(self._page("api/v1/models").get("models")):
            return [_lm_studio_model(entry) for entry in models if entry.get("type") == "llm"]
        if not (before_0_4 := _objects(self._page("api/v0/models").get("data"))):
            return None
        return [
            Candidate(
                str(one.get("id")),
                LM_STUDIO,
                one.get("state") == "loaded",
                number_at(one, "loaded_context_length"),
                sees=one.get("type") == "vlm",
            )
            for one in before_0_4
            if one.get("type") in ("llm", "vlm")
        ]

    def _ollama(self, listed: list[Json]) -> list[Candidate] | None:
        running = self._page("api/ps")
        if "models" not in running:
            return None
        contexts = {entry.get("name"): number_at(entry, "context_length") for entry in _objects(running["models"])}
        shown = {entry["id"]: self._page("api/show", {"model": entry["id"]}) for entry in _for_chat(listed)}
        return [
            _ollama_model(name, about, contexts.get(name))
            for name, about in shown.items()
            if "completion" in (about.get("capabilities") or ["completion"]) and not about.get("remote_host")
        ]


def _lm_studio_model(entry: Json) -> Candidate:
    instances = _objects(entry.get("loaded_instances"))
    context = number_at(instances[0].get("config"), "context_length") if instances else 0
    most, size = number_at(entry, "max_context_length"), str(entry.get("params_string") or "")
    aliases = tuple(str(instance.get("id")) for instance in instances)
    sees = _object(entry.get("capabilities")).get("vision") is not False
    return Candidate(str(entry.get("key")), LM_STUDIO, bool(instances), context, most, size, aliases, sees)


def _ollama_model(name: str, about: Json, context: int | None) -> Candidate:
    facts, size = _object(about.get("model_info")), str(_object(about.get("details")).get("parameter_size") or "")
    most = number_at(facts, f"{facts.get('general.architecture')}.context_length")
    sees = "vision" in (about.get("capabilities") or ()) or "projector_info" in about
    return Candidate(name, OLLAMA, context is not None, context or 0, most, size, sees=sees)


def _for_chat(listed: list[Json]) -> list[Json]:
    """Nor those that Ollama forwards to its cloud."""
    return [entry for entry in listed if not _NOT_FOR_CHAT.search(entry["id"]) and not entry["id"].endswith("cloud")]


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
