"""Ollama's own wire format. Its OpenAI one cannot give a context, and reloads a model with the default, often 4,096."""

from dataclasses import replace

from adapters.model.http import Response
from core.files import Json


def native_request(chat: Json, context: int) -> Json:
    options = {"temperature": chat["temperature"], "num_predict": chat["max_tokens"], "num_ctx": context}
    return {
        "model": chat["model"],
        "messages": list(map(_native_message, chat["messages"])),
        "format": chat["response_format"]["json_schema"]["schema"],
        "options": options,
        "stream": False,
        **({"think": False} if "reasoning_effort" in chat else {}),
    }


def _native_message(message: Json) -> Json:
    match message["content"]:
        case [{"image_url": {"url": url}}, {"text": text}]:
            return {**message, "content": text, "images": [url.partition(",")[2]]}
    return message


def as_chat(response: Response) -> Response:
    match response.body:
        case {"message": dict(said)} as body:
            message = {"content": said.get("content"), "reasoning": said.get("thinking")}
            usage = {"prompt_tokens": body.get("prompt_eval_count"), "completion_tokens": body.get("eval_count")}
            choice = {"message": message, "finish_reason": body.get("done_reason")}
            return replace(response, body={"choices": [choice], "usage": usage})
    return response
