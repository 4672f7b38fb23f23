"""An OpenAI-compatible server of the user's own: LM Studio, Ollama or llama.cpp."""

from urllib.parse import urlsplit

from adapters.model import LARGE_INPUT, Reply, Task, ollama
from adapters.model.chat import chat_reply, chat_request, cut_off_by_thinking, error_of, number_at
from adapters.model.failures import Unexplained, fault_of_input, is_crowded, is_outage
from adapters.model.http import Response, is_loopback
from adapters.model.local_choice import choose
from adapters.model.local_servers import LM_STUDIO, OLLAMA, ROUTER, Candidate, Server
from core.errors import TooLong, Unavailable
from core.files import Json
from core.home import Home

ASSUMED_CONTEXT = 4096  # What servers load a model with unless told otherwise.
STRONG_CONTEXT = 16_000
WANTED_CONTEXT = 24_576  # A full task, and as much again twice over for a model that thinks.
REPLY_TOKENS, THINKING_TOKENS = 8192, 32_768
THINKING_TEMPERATURE = 0.6  # At 0, reasoning goes round in circles.
INSTRUCTION_TOKENS = 900
BYTES_PER_TOKEN = 3  # Low, to be safe: conversation about code runs at about 3.7.
MAX_BYTES_PER_TOKEN = 6  # No real text packs tighter, so a lower token count means that the server cut the prompt.
STRONG_BILLIONS = 20
SMALL_INPUT = 6000  # A small model loses the thread long before it runs out of context.

_NO_REASONING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class LocalModel:
    backend = "local"
    parallel = 1

    def __init__(self, server: Server, found: Candidate, context: int | None) -> None:
        self.name, self.loaded, self.sees = found.name, found.loaded, found.sees
        self.remote = not is_loopback(server.url)
        self.loads_on_demand = found.kind in (LM_STUDIO, OLLAMA, ROUTER)
        self._server, self._found, self._configured = server, found, context
        self._extras = _NO_REASONING
        self._prepared = self._thinks = False
        self._fit(self._context_to_ask() or found.context)

    @property
    def destination(self) -> str:
        if self.remote:
            return f"redacted conversation goes to {urlsplit(self._server.url).hostname}"
        # LM Link can serve a model from another device, and the API does not say when it does.
        return "nothing leaves this machine" + " and those that you have linked to it" * (self._found.kind == LM_STUDIO)

    def prepare(self) -> None:
        """Has the model loaded. Only then does the server say what context it has, which tasks are sized to."""
        if self._prepared:
            return
        context = self._context_to_ask()
        if context or not self._found.loaded:
            self._server.load(self._found, context)
            self._found = next((model for model in self._server.models() if model.name == self.name), self._found)
            self._fit(self._found.context)
        self._prepared = True

    def ask(self, task: Task) -> Reply:
        self.prepare()
        body = self._answer(task)
        if cut_off_by_thinking(body) and not self._thinks:  # Some models cannot be told not to.
            self._thinks = True
            body = self._answer(task)
        if cut_off_by_thinking(body):
            raise self._out_of_room(task, number_at(body.get("usage"), "completion_tokens"))
        reply = chat_reply(body)
        if self._was_cut(task, reply):
            raise TooLong(f"the server silently cut the prompt to {reply.tokens_in} tokens. Raise its context length")
        return reply

    def _context_to_ask(self) -> int:
        """Zero leaves it to the server. Ollama takes a context with each request, and LM Studio only on loading."""
        found = self._found
        if not (found.kind == OLLAMA or (found.kind == LM_STUDIO and not found.loaded)):
            return 0
        cramped = found.billions >= STRONG_BILLIONS and found.context < STRONG_CONTEXT
        return self._configured or (min(WANTED_CONTEXT, found.most_context or WANTED_CONTEXT) if cramped else 0)

    def _fit(self, context: int) -> None:
        self._context = self._configured or context or ASSUMED_CONTEXT
        self._reply_tokens = min(self._context // 3, REPLY_TOKENS)
        self.small = self._found.billions < STRONG_BILLIONS or self._context < STRONG_CONTEXT
        room = (self._context - self._reply_tokens - INSTRUCTION_TOKENS) * BYTES_PER_TOKEN
        self.input_budget = max(min(room, SMALL_INPUT if self.small else LARGE_INPUT * 2 // 3), 600)

    def _room(self, task: Task) -> int:
        return min(max(self._context - task.size // BYTES_PER_TOKEN, self._reply_tokens), THINKING_TOKENS)

    def _answer(self, task: Task) -> Json:
        limits = (THINKING_TEMPERATURE, self._room(task)) if self._thinks else (0, self._reply_tokens)
        chat = {**chat_request(task, self.name), "temperature": limits[0], "max_tokens": limits[1]}
        response = self._post({**chat, **self._extras})
        # Not every server knows how to turn reasoning off.
        if response.status in (400, 422) and self._extras and isinstance(self._failure(response), Unexplained):
            response = self._post(chat)
            self._extras = self._extras if error_of(response) else {}
        if error_of(response):
            raise self._failure(response)
        return response.body

    def _post(self, chat: Json) -> Response:
        server = self._server
        if self._found.kind == OLLAMA:
            response = server.send(f"{server.root}/api/chat", ollama.native_request(chat, self._context))
            if response.status != 404:  # A proxy in front of it may pass on only the OpenAI format.
                return ollama.as_chat(response)
        return server.send(f"{server.url}/chat/completions", chat)

    def _failure(self, response: Response) -> Exception:
        error = error_of(response)
        if is_crowded(response.status, error):
            fix = "Try when it is idle, or give it more context."
            return Unexplained(f"The server at {self._server.url} ran out of room ({error}). {fix}")
        failure = Unexplained if response.status in (200, 400, 422, 500) and not is_outage(error) else Unavailable
        return fault_of_input(error) or failure(f"The server at {self._server.url} answered {response.status}: {error}")

    def _out_of_room(self, task: Task, spent: int) -> Exception:
        """It is the input's fault only if half of it would leave much more room."""
        freed = len(task.input.encode()) // 2 // BYTES_PER_TOKEN
        if task.phase == "extract" and freed > self._room(task) // 6:
            return TooLong("the reply was cut off while the model was thinking")
        fix = "Turn its thinking off in the server, or load it with more context."
        return Unexplained(f"{self.name} was cut off after {spent or self._room(task):,} tokens of thinking. {fix}")

    def _was_cut(self, task: Task, reply: Reply) -> bool:
        """Ollama drops the start of a prompt that is too long, and answers as if nothing were wrong."""
        words = len(task.instructions.split()) + len(task.input.split())
        too_few = 0 < reply.tokens_in < min(task.size / MAX_BYTES_PER_TOKEN, words)
        # The model may have been loaded with a smaller window than we assumed, and the prompt have filled it.
        a_window = reply.tokens_in >= 1023 and reply.tokens_in % 1024 in (0, 1023) and task.size > 4 * reply.tokens_in
        return too_few or a_window or self._context - 8 <= reply.tokens_in <= self._context


def connect(home: Home, model: str | None) -> LocalModel:
    settings = home.config["backends.local"]
    return LocalModel(*choose(settings, model), settings["contextTokens"])
