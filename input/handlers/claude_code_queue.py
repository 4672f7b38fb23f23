"""Messages typed while Claude Code works. Some exist only as `enqueue` and `remove`, and notices share the queue."""

import re

from core.files import Json
from input.handlers.claude_code_speech import prompt_speech, text_of
from input.speech.notices import notices

_COMMAND = re.compile(r"/[\w:-]+")
_TAKEN_BACK = ("cancel", "delet", "edit", "clear")


class Queue:
    def __init__(self) -> None:
        self._waiting: list[Json] = []
        self.dequeued: Json | None = None  # Our guess at what the next prompt is.

    @property
    def holds_speech(self) -> bool:
        return any(map(_is_typed, self._waiting))

    def operate(self, record: Json) -> tuple[Json, bool] | None:
        """For a `remove`: the `enqueue` of the message that the agent took in, and whether no other record holds it."""
        operation = record.get("operation")
        if operation == "enqueue":
            self._waiting.append(record)
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "remove":
            return self._remove(record)
        else:
            self.dequeued = self._waiting.pop(0) if self._waiting else {}
        return None

    def delivered(self, prompt: str) -> None:
        """A `dequeue` does not say what left, and a prompt can pass a notice that stays."""
        if self.dequeued and queued_text(self.dequeued) != prompt and self._take(prompt):
            self._waiting.insert(0, self.dequeued)
        self.dequeued = None

    def _remove(self, record: Json) -> tuple[Json, bool] | None:
        if "content" in record:
            queued = self._take(queued_text(record)) or record
            taken_back = any(word in str(record.get("reason")) for word in _TAKEN_BACK)
            return (queued, False) if _is_typed(queued) and not taken_back else None
        place = next((place for place, queued in enumerate(self._waiting) if _is_typed(queued)), 0)
        return (self._waiting.pop(place), not place) if self._waiting else None

    def _take(self, text: str) -> Json | None:
        texts = [queued_text(queued) for queued in self._waiting]
        return self._waiting.pop(texts.index(text)) if text in texts else None


def queued_text(record: Json) -> str:
    return text_of(record.get("content"))


def _is_typed(record: Json) -> bool:
    """A bare slash command is run by the client, and says nothing."""
    said = (text for _, text in prompt_speech(queued_text(record)))
    return any(not (notices(text) or _COMMAND.fullmatch(text)) for text in said)
