"""A paid API: Anthropic's Messages, or any that is OpenAI-compatible. It is never chosen automatically."""

import re
import time
from dataclasses import replace
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from adapters.model import LARGE_INPUT, Reply, Task
from adapters.model.chat import chat_reply, chat_request, error_of, status_of
from adapters.model.failures import Unexplained, fault_of_input, is_outage
from adapters.model.http import NoAnswer, Response, is_loopback, key_from, request
from adapters.model.messages import VERSION, messages_reply, messages_request
from adapters.model.pacing import UNKNOWN_RESET_SECONDS, Limit, Pacer, TryAgain
from core.errors import TooLong, Unavailable
from core.files import Json, dumps
from core.home import Home

# The URL, and the variable that holds its key.
VENDORS = {
    "anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
}
REPLY_TOKENS = 16_000

_OUT_OF_CREDIT = re.compile(r"(?i)insufficient_quota|credit balance|insufficient (?:credit|balance)|usage limits")
_NO_SCHEMAS = re.compile(r"(?i)response_format|output_config|output format|structured output|schema")


class CloudModel:
    backend = "cloud"
    remote, small, sees = True, False, True  # A gateway on loopback still passes the text on.

    def __init__(self, name: str, url: str, key: str, settings: Json) -> None:
        self.name = name
        self.parallel: int = settings["parallel"]
        self.pacer = Pacer(settings["callsPerMinute"])
        self.input_budget: int = min(LARGE_INPUT, settings["contextTokens"] * 3 // 2)
        self._url, self._key, self._settings = url, key, settings
        self._reply_tokens = min(REPLY_TOKENS, settings["contextTokens"] // 3)
        self._anthropic = settings["api"] == "anthropic"
        self._enforces_schema = True

    def ask(self, task: Task) -> Reply:
        enforced = self._enforces_schema
        response = self._post(task, enforced)
        if not (error := error_of(response)):
            return messages_reply(response.body) if self._anthropic else chat_reply(response.body)
        if enforced and response.status in (400, 422) and _NO_SCHEMAS.search(error):
            self._enforces_schema = False
            raise TryAgain(f"{self._url} cannot enforce a schema ({error}).", 0)
        raise self._failure(response, error)

    def _post(self, task: Task, enforced: bool) -> Response:
        if not enforced:
            asked = f"{task.instructions}\n\nReply with one JSON object that fits this schema:\n{dumps(task.schema)}"
            task = replace(task, instructions=asked)
        if self._anthropic:
            path, body = "messages", messages_request(task, self.name, self._reply_tokens)
            headers = {"anthropic-version": VERSION, **({"x-api-key": self._key} if self._key else {})}
        else:
            path, body = "chat/completions", chat_request(task, self.name, strict=True)
            headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if not enforced:
            body = {key: value for key, value in body.items() if key not in ("output_config", "response_format")}
        try:
            return request(f"{self._url}/{path}", body, self._settings["timeoutSeconds"], headers, self._key)
        except NoAnswer as error:  # After a time-out the call may still be billed, so it is not made again.
            failure = Unavailable if "timed out" in str(error) else TryAgain
            raise failure(f"{error} Check the network, and backends.cloud in config.json.") from error

    def _failure(self, response: Response, error: str) -> Exception:
        status = status_of(response)
        said = f"{self._url} answered {status} ({error})."
        if status == 402 or _OUT_OF_CREDIT.search(response.text):
            return Limit(f"{said} Add credit, or raise the account's limit.", time.time() + UNKNOWN_RESET_SECONDS)
        if status in (408, 429) or status >= 500:
            return TryAgain(f"{said} Try again later.", _retry_after(response.headers.get("retry-after", "")))
        if status == 413:
            return TooLong(f"the prompt does not fit the model's context ({error})")
        if response.body and (fault := fault_of_input(error)):  # Not a firewall's page, whatever words it holds.
            return fault
        if status in (401, 403) or "key" in error.lower():
            return Unavailable(f"{said} Check the key, and backends.cloud.apiKeyEnv.")
        failure = Unexplained if status in (200, 400, 422) and not is_outage(error) else Unavailable
        return failure(f"{said} Check backends.cloud.url, and the model's name.")


def connect(home: Home, model: str | None) -> CloudModel:
    settings = home.config["backends.cloud"]
    url = (settings["url"] or VENDORS[settings["api"]][0]).strip().rstrip("/")
    if not re.match(r"https://[^/@\[\s]+(?:/|$)", url) and not (url.startswith("http://") and is_loopback(url)):
        raise Unavailable("backends.cloud.url must start with https:// (or http:// on loopback), and hold no password.")
    if not model:
        raise Unavailable("The cloud backend needs a model's name. Set model.<phase>.models.cloud in config.json.")
    return CloudModel(model, url if urlsplit(url).path else f"{url}/v1", _key(settings, url), settings)


def _key(settings: Json, url: str) -> str:
    """A vendor's usual variable serves that vendor's own URL, and no other."""
    usual_url, usual_name = VENDORS[settings["api"]]
    name = settings["apiKeyEnv"] or (usual_name if usual_url in (url, f"{url}/v1") else None)
    return "" if name is None and is_loopback(url) else key_from(name, "backends.cloud.apiKeyEnv")


def _retry_after(value: str) -> float | None:
    """Seconds, from a header that holds either those or a date."""
    try:
        seconds = (
            float(value) if re.fullmatch(r"[\d.]+", value) else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return None
    return min(max(seconds, 0), 86400)
