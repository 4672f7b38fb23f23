"""The Anthropic Messages wire format."""

from adapters.model import Reply, Task
from adapters.model.chat import empty_reply, number_at
from adapters.model.schema_subsets import for_anthropic
from core.errors import BadReply, TooLong
from core.files import Json

VERSION = "2023-06-01"


def messages_request(task: Task, model: str, max_tokens: int) -> Json:
    return {
        "model": model,
        "max_tokens": max_tokens,
        "system": task.instructions,
        "messages": [{"role": "user", "content": with_image(task, task.input) if task.image else task.input}],
        "output_config": {"format": {"type": "json_schema", "schema": for_anthropic(task.schema)}},
    }


def with_image(task: Task, text: str) -> list[Json]:
    media_type, data = task.encoded_image
    source = {"type": "base64", "media_type": media_type, "data": data}
    return [{"type": "image", "source": source}, {"type": "text", "text": text}]


def messages_reply(body: Json) -> Reply:
    if body.get("stop_reason") in ("max_tokens", "model_context_window_exceeded"):
        raise TooLong("the reply was cut off")
    if body.get("stop_reason") == "refusal":
        raise BadReply("the model declined the task")
    content, usage = body.get("content"), body.get("usage")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    text = "".join(str(block.get("text") or "") for block in blocks)
    if not text.strip():
        raise empty_reply(number_at(usage, "output_tokens"))
    return Reply(text, number_at(usage, "input_tokens"), number_at(usage, "output_tokens"))
