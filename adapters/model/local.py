"""An OpenAI-compatible server of the user's own: LM Studio, Ollama or llama.cpp."""

from urllib.parse import urlsplit

from adapters.model import LARGE_INPUT, Reply, Task
from adapters.model.chat import chat_reply, chat_request, error_of, is_overflow
from adapters.model.http import Response, is_loopback, request
from adapters.model.local_servers import DEFAULT_URLS, Candidate, choose_model
from core.errors import BadReply, TooLong, Unavailable
from core.home import Home

ASSUMED_CONTEXT = 4096  # What servers load a model with unless told otherwise.
INSTRUCTION_TOKENS = 900
BYTES_PER_TOKEN = 3  # Low, to be safe: conversation about code runs at about 3.7.
MAX_BYTES_PER_TOKEN = 6  # No real text packs tighter, so a lower token count means that the server cut the prompt.
STRONG_BILLIONS = 20
SMALL_INPUT = 6000  # A small model loses the thread long before it runs out of context.

_NO_REASONING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class LocalModel:
    backend = "local"
    parallel = 1

    def __init__(self, url: str, found: Candidate, context: int | None, timeout: int) -> None:
        self.name = found.name
        self.remote = not is_loopback(url)
        self.destination = urlsplit(url).hostname if self.remote else None
        self._url, self._timeout = url, timeout
        self._context = context or found.context or ASSUMED_CONTEXT
        self._reply_tokens = min(self._context // 3, 8192)
        self._extras = _NO_REASONING
        self.small = found.billions < STRONG_BILLIONS or self._context < 16_000
        room = (self._context - self._reply_tokens - INSTRUCTION_TOKENS) * BYTES_PER_TOKEN
        self.input_budget = max(min(room, SMALL_INPUT if self.small else LARGE_INPUT * 2 // 3), 600)

    def ask(self, task: Task) -> Reply:
        response = self._post(task)
        error = error_of(response)
        if is_overflow(error):
            raise TooLong(f"the prompt does not fit the model's context ({error})")
        if error and response.status in (200, 400, 422):
            raise BadReply(f"the server refused the task ({error})")
        if error:
            raise Unavailable(f"The server at {self._url} answered {response.status}: {error}")
        reply = chat_reply(response.body)
        if self._was_cut(task, reply):
            raise TooLong(f"the server silently cut the prompt to {reply.tokens_in} tokens. Raise its context length")
        return reply

    def _post(self, task: Task) -> Response:
        url = f"{self._url}/chat/completions"
        body = {**chat_request(task, self.name), "temperature": 0, "max_tokens": self._reply_tokens}
        response = request(url, {**body, **self._extras}, self._timeout)
        # Not every server knows how to turn reasoning off.
        if response.status in (400, 422) and self._extras and not is_overflow(error_of(response)):
            response = request(url, body, self._timeout)
            if response.status == 200:
                self._extras = {}
        return response

    def _was_cut(self, task: Task, reply: Reply) -> bool:
        """Ollama drops the start of a prompt that is too long, and answers as if nothing were wrong."""
        words = len(task.instructions.split()) + len(task.input.split())
        too_few = 0 < reply.tokens_in < min(task.size / MAX_BYTES_PER_TOKEN, words)
        # The model may have been loaded with a smaller window than we assumed, and the prompt have filled it.
        a_window = reply.tokens_in >= 1023 and reply.tokens_in % 1024 in (0, 1023) and task.size > 4 * reply.tokens_in
        return too_few or a_window or self._context - 8 <= reply.tokens_in <= self._context


def connect(home: Home, model: str | None) -> LocalModel:
    settings = home.config["backends.local"]
    problems = []
    for url in [_base(settings["url"])] if settings["url"] else DEFAULT_URLS:
        try:
            return LocalModel(url, choose_model(url, model), settings["contextTokens"], settings["timeoutSeconds"])
        except (Unavailable, BadReply) as error:
            problems.append(str(error))
    fix = "Start LM Studio, Ollama or llama.cpp, or set backends.local.url."
    raise Unavailable(f"No local model: {' '.join(problems)} {fix}")


def _base(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    url = url if "://" in url else f"http://{url}"
    return url if "/" in url.partition("://")[2] else f"{url}/v1"
