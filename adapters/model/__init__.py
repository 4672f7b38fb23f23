"""Model backends. Each answers a task: a prompt, a JSON schema and a phase."""

import base64
import importlib
from dataclasses import dataclass, field
from typing import Protocol, cast

from core import images
from core.errors import Unavailable
from core.files import Json, dumps
from core.home import Home
from core.text import digest

LARGE_INPUT = 30_000  # Bytes of input for one task. Strong models take far more, but read it less closely.


class NoKey(Unavailable):
    """The API key is not in this process's environment."""


@dataclass(frozen=True)
class Task:
    phase: str
    instructions: str  # The same for every task of a phase, so that servers can cache it.
    input: str
    schema: Json
    image: bytes = field(default=b"", kw_only=True)  # Only for a model that sees.

    @property
    def hash(self) -> str:
        seen = [images.content_id(self.image)] if self.image else []
        return digest(self.phase, self.instructions, self.input, dumps(self.schema), *seen, length=16)

    @property
    def encoded_image(self) -> tuple[str, str]:
        """Its media type, and base64."""
        return images.media_type(self.image), base64.b64encode(self.image).decode()

    @property
    def size(self) -> int:
        return len(self.instructions.encode()) + len(self.input.encode())


@dataclass(frozen=True)
class Reply:
    text: str
    tokens_in: int = 0  # Zero if the backend does not say.
    tokens_out: int = 0


class Model(Protocol):
    backend: str
    name: str
    remote: bool  # Text leaves the machine, so each call counts against the daily cap.
    small: bool  # Gets the short prompts, and its discards are offered again to a stronger model.
    sees: bool  # It can be given an image, as far as we can tell.
    input_budget: int  # Bytes of input that fit beside the instructions and the reply.
    parallel: int

    def ask(self, task: Task) -> Reply:
        """Raises BadReply if this task failed, Unavailable if no task can succeed now, or Waiting."""


def connect(backend: str, home: Home, model: str | None) -> Model:
    """Raises Unavailable, with the cause and the fix, if the backend cannot be used."""
    return cast(Model, importlib.import_module(f"adapters.model.{backend}").connect(home, model))
