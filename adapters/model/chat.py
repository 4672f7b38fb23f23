"""The OpenAI chat-completions wire format."""

from adapters.model import Reply, Task
from adapters.model.failures import Unexplained
from adapters.model.http import Response
from adapters.model.schema_subsets import for_openai
from core.errors import BadReply, TooLong
from core.files import Json
from core.text import shorten

_REASONING = ("reasoning_content", "reasoning")


def chat_request(task: Task, model: str, strict: bool = False) -> Json:
    """A vendor enforces only a strict schema. Local servers enforce any, and optional fields save them tokens."""
    schema = {"schema": for_openai(task.schema), "strict": True} if strict else {"schema": task.schema}
    return {
        "model": model,
        "messages": [{"role": "system", "content": task.instructions}, {"role": "user", "content": _content(task)}],
        "response_format": {"type": "json_schema", "json_schema": {"name": task.phase, **schema}},
    }


def _content(task: Task) -> str | list[Json]:
    if not task.image:
        return task.input
    url = "data:{};base64,{}".format(*task.encoded_image)
    return [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": task.input}]


def error_of(response: Response) -> str:
    """What went wrong, or nothing. Some servers report an error with status 200."""
    error = _error_in(response.body)
    if response.status == 200 and response.body and not error:
        return ""
    message = error.get("message") if isinstance(error, dict) else error
    return shorten(str(message or response.text or f"status {response.status}"), 300)


def status_of(response: Response) -> int:
    """A gateway that has already sent 200 puts its provider's status in the error."""
    return (response.status == 200 and number_at(_error_in(response.body), "code")) or response.status


def chat_reply(body: Json) -> Reply:
    """An empty or cut-off reply is a failure, never "no facts"."""
    usage = body.get("usage")
    match body:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise TooLong("the reply was cut off")
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            raise BadReply("the provider's moderation withheld the reply")
        case {"choices": [{"message": {"refusal": str(why)}}, *_]} if why:
            raise BadReply(f"the model declined the task ({shorten(why, 200)})")
        case {"choices": [{"message": dict(message)}, *_]}:
            # With reasoning separated out, a schema's output can land in the reasoning field.
            texts = (message.get(key) for key in ("content", *_REASONING))
            if text := next((text for text in texts if isinstance(text, str) and text.strip()), None):
                return Reply(text, number_at(usage, "prompt_tokens"), number_at(usage, "completion_tokens"))
    raise empty_reply(number_at(usage, "completion_tokens"))


def empty_reply(tokens_out: int) -> Exception:
    """If no model wrote anything, it is the server that failed."""
    return BadReply("the reply was empty") if tokens_out else Unexplained("The server's reply was empty. See its log.")


def cut_off_by_thinking(body: Json) -> bool:
    match body:
        case {"choices": [{"finish_reason": "length", "message": dict(message)}, *_]}:
            content = str(message.get("content") or "")
            thought = any(message.get(key) for key in _REASONING) or "think>" in content
            return thought or not content.strip()
    return False


def number_at(record: object, key: str) -> int:
    value = record.get(key) if isinstance(record, dict) else 0
    return value if isinstance(value, int) else 0


def _error_in(body: Json) -> object:
    match body:
        case {"choices": [{"error": error}, *_]} if error:
            return error
        case {"choices": [{"finish_reason": "error"}, *_]}:
            return "the provider failed in the middle of its reply"
    return body.get("error")
