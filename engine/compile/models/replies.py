"""Finds the JSON in a model's reply."""

import json
import re
from typing import Any

from core.errors import BadReply, Unavailable
from core.files import Json
from core.text import one_line, shorten
from input.redact import redact

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_LOGIN = re.compile(r"(?i)not logged in|please (?:run /login|log ?in|sign in)|invalid api key|usage limit")
_MAX_STARTS = 20


def parse_reply(text: str, schema: Json) -> Json:
    """The first whole object with the schema's main list. Models wrap it in fences, reasoning and chat."""
    key = schema["required"][0]
    spoken = text if text.lstrip().startswith("{") else _THINKING.sub("", text)
    if spoken.lstrip().startswith("[") and spoken.rstrip().endswith("]"):  # The main list on its own.
        spoken = f'{{"{key}": {spoken}}}'
    for _, start in zip(range(_MAX_STARTS), re.finditer(r"\{", spoken), strict=False):
        try:
            value = json.JSONDecoder(strict=False).raw_decode(spoken, start.start())[0]
        except (ValueError, RecursionError):
            continue
        if isinstance(value.get(key), list):
            answer: Json = _cleaned(value)
            return answer
    excerpt = shorten(redact(spoken[:2000]), 80)
    if len(spoken) < 300 and "{" not in spoken and _LOGIN.search(spoken):
        raise Unavailable(f'The model answered "{excerpt}". Log in or wait for the limit, then run again.')
    raise BadReply(f'the reply is not the JSON that was asked for: "{excerpt}"')


def objects(answer: Json, key: str) -> list[Json]:
    items = answer.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_at(item: Json, key: str) -> str:
    return item[key] if isinstance(item.get(key), str) else ""


def texts_at(item: Json, key: str) -> list[str]:
    return [text for text in item[key] if isinstance(text, str)] if isinstance(item.get(key), list) else []


def _cleaned(value: Any, depth: int = 0) -> Any:
    """A model's words are stored too, so they are redacted like anyone else's. Null means left out."""
    if isinstance(value, str):
        return redact(one_line(value))
    if depth > 8:
        return None
    if isinstance(value, list):
        return [_cleaned(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item, depth + 1) for key, item in value.items() if item is not None}
    return value
