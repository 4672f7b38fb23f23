"""Asks a model, once for each layout, where a generic adapter's logs keep their messages. Code checks the answer."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from adapters.model import Model, Task
from core import state_files
from core.errors import BadReply, Unavailable, Unreadable
from core.files import Json, dumps, read_cache, write_json
from core.home import Home
from core.prompts import fenced, prompt
from core.text import digest
from engine.compile.models.gateway import Gateway
from input.redact import redact
from input.source import Source

SAMPLE_CHARS = 4000
SAMPLE_ITEMS = 12
_PATHS = ("role", "text", "time", "session", "folder")
_SPEAKERS = ("user", "assistant")
_SCHEMA: Json = {
    "type": "object",
    "properties": {
        **{name: {"type": "string"} for name in _PATHS},
        **{name: {"type": "array", "items": {"type": "string"}} for name in _SPEAKERS},
    },
    "required": [*_SPEAKERS, *_PATHS],  # A reply is recognised by the first, which has to be a list.
    "additionalProperties": False,
}


class Mapper:
    def __init__(self, home: Home, gateway: Gateway, model: Callable[[], Model | None]) -> None:
        self._file, self._gateway, self._model = home.file(state_files.MAPPINGS), gateway, model

    def learn(self, source: Source, tool: str) -> Json:
        """Raises Unreadable, with the fix, if there is no mapping to be had."""
        stored, layout = read_cache(self._file), digest(*sorted(source.keys))
        own = stored.setdefault(tool, {})
        if layout not in own:
            own[layout] = self._proposal(source)
            write_json(self._file, stored)
        if not own[layout]:
            raise Unreadable(f"the model found no field mapping that fits it. Delete {self._file} to ask again")
        return dict(own[layout])

    def _proposal(self, source: Source) -> Json | None:
        try:
            if not (model := self._model()):
                raise Unavailable("none is available")
            task = Task("mapping", prompt("mapping"), fenced("sample", _sample(source)), _SCHEMA)
            [(_, answer)] = self._gateway.ask_all(model, [task], lambda _: None, "Mapping fields")
        except Unavailable as error:
            raise Unreadable(f"its layout is unknown, and only a model can map it: {str(error).rstrip('.')}") from error
        if isinstance(answer, BadReply):  # It may be the server's fault, so it is not held against the layout.
            raise Unreadable(f"its layout is unknown, and the model gave no field mapping: {answer}")
        return _checked(source, answer)


def _sample(source: Source) -> str:
    from input.handlers.generic import top_values

    lines = (redact(dumps(_abridged(value))) for value in islice(top_values(source), SAMPLE_ITEMS))
    return "\n".join(lines)[:SAMPLE_CHARS]


def _abridged(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return redact(value)[:80]  # In this order: half a key is no longer recognised.
    if isinstance(value, list):
        return [_abridged(item, depth + 1) for item in value[: SAMPLE_ITEMS * (depth < 8)]]
    if isinstance(value, dict):
        return {key: _abridged(item, depth + 1) for key, item in islice(value.items(), 30 * (depth < 8))}
    return value


def _checked(source: Source, answer: Json) -> Json | None:
    """A mapping is kept only if it finds the person's words in this very file, apart from the model's."""
    from input.handlers.generic import fields_of, sessions_in

    mapping: Json = {name: answer[name] for name in _PATHS if isinstance(answer.get(name), str) and answer[name]}
    mapping |= {name: answer[name] for name in _SPEAKERS if isinstance(answer.get(name), list)}
    fields = fields_of(mapping)
    if not (fields.role and fields.text) or fields.role == fields.text or set(fields.user) & set(fields.assistant):
        return None
    if mapping["text"] in (mapping.get(name) for name in ("time", "session", "folder")):
        return None
    turns = [turn for session in islice(sessions_in(source, fields), 20) for turn in session.turns]
    roles = {turn.role for turn in turns if any(char.isalpha() for char in turn.text)}
    return mapping if "user" in roles and ("assistant" in roles or not fields.assistant) else None
