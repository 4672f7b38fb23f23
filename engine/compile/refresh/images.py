"""Has a model describe each image in the folders where the user allows it, for the index and for search."""

import contextlib
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from adapters.history import image_folders
from adapters.model import Model, Task
from adapters.model.failures import Unexplained, cannot_see
from core import images
from core.errors import BadReply, Unavailable, Unreadable
from core.evidence import Evidence, SessionInfo
from core.files import Json
from core.prompts import prompt
from core.text import count, digest, shorten
from core.tombstones import Tombstones
from core.types import Session, Turn
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import UNEXPLAINED_IN_A_ROW, Gateway
from engine.compile.models.replies import objects, text_at
from engine.compile.models.tries import exhausted
from engine.store.workspace import Workspace
from input.forgotten import without_forgotten
from input.passages import MAX_PASSAGE, SUMMARY_CHARS

MOST_BYTES, MOST_BYTES_SENT_AWAY = 20_000_000, 3_750_000  # Anthropic takes 5 MB once it is encoded.
NOT_DESCRIBED = "; not described: "

_LEAD = ", as a model describes it: "
_FIX = "Name one that can as model.describe in config.json."
_IMAGE: Json = {
    "type": "object",
    "properties": {"description": {"type": "string"}, "text": {"type": "string"}},
    "required": ["description", "text"],
    "additionalProperties": False,
}
_SCHEMA: Json = {
    "type": "object",
    "properties": {"images": {"type": "array", "items": _IMAGE, "minItems": 1, "maxItems": 1}},
    "required": ["images"],
    "additionalProperties": False,
}


def undescribed(workspace: Workspace, retry: bool) -> list[SessionInfo]:
    """A link in an allowed folder does not extend the consent to where it leads."""
    if not (allowed := [folder.resolve() for folder in image_folders(workspace.home)]):
        return []
    projects, evidence = workspace.projects, workspace.evidence
    return [
        info
        for info in evidence.documents()
        if info.path
        and images.is_image(info.path)
        and (retry or NOT_DESCRIBED not in (info.summary or ""))
        and not any(evidence.turns(info.key))
        and os.path.isfile(info.path)
        and any(map(Path(info.path).resolve().is_relative_to, allowed))
        and not (projects.excludes_session(info) or projects.excludes(info.path))
    ]


def is_still_described(evidence: Evidence, listed: Session) -> bool:
    """An image is only ever listed, so reading it again must not take back the description of the same bytes."""
    if listed.path and images.is_image(listed.path) and (turn := next(evidence.turns(listed.key), None)):
        with contextlib.suppress(OSError):
            return turn.id.startswith(images.content_id(Path(listed.path).read_bytes()))
    return False


class Describer:
    def __init__(self, workspace: Workspace, chooser: Chooser, gateway: Gateway) -> None:
        self._workspace, self._chooser, self._gateway = workspace, chooser, gateway
        self._tombstones = Tombstones(workspace.home.knowledge)
        self._failures_in_a_row = 0

    def run(self, waiting: list[SessionInfo]) -> None:
        """An image can always wait, so trouble here is a warning and fails no run."""
        progress, done = self._workspace.progress, 0
        try:
            for info in waiting:
                done += self._describe(info)
                if self._failures_in_a_row == UNEXPLAINED_IN_A_ROW:
                    break
        except Unavailable as error:
            progress.warn(f"Not yet described: {count(len(waiting) - done, 'image')}. {error}")
        if done:
            progress.say(f"Described {count(done, 'image')}.")

    @cached_property
    def _model(self) -> Model:
        """Unless the user names another, the one that they chose to read their conversations."""
        own = self._workspace.home.config["model.describe"]
        is_named = own["backend"] != "auto" or own["model"] or any(own["models"].values())
        choice = self._chooser.ready("describe" if is_named else "extract")
        if choice.backend is None:
            raise Unavailable(choice.why)
        if choice.model is None or not choice.model.sees:
            raise Unavailable(f"The backend {choice.label} cannot see. {_FIX}")
        return choice.model

    @cached_property
    def _known(self) -> dict[str, str]:
        """Descriptions by content, so that a copied or moved image costs nothing with any model."""
        evidence = self._workspace.evidence
        turns = (
            turn for info in evidence.documents() if images.is_image(info.path) for turn in evidence.turns(info.key)
        )
        return {turn.id[: images.ID_LENGTH]: turn.text.partition(_LEAD)[2] for turn in turns}

    def _describe(self, info: SessionInfo) -> bool:
        try:
            data = _bytes_of(Path(info.path or ""))
            text = self._known.get(images.content_id(data)) or self._ask(data)
        except Unreadable as error:
            self._give_up(info, str(error))
        except (BadReply, Unexplained, OSError) as error:
            if cannot_see(str(error)):
                raise Unavailable(f"{self._model.name} cannot see. {_FIX}") from error
            self._failures_in_a_row += 1
            self._workspace.progress.warn(f"{info.path} was not described: {str(error).rstrip('.')}.")
            if exhausted(self._workspace.home, [digest(info.key)]):
                self._give_up(info, "it failed three times")
        else:
            self._known[images.content_id(data)], self._failures_in_a_row = text, 0
            self._store(info, data, text)
            return True
        return False

    def _ask(self, data: bytes) -> str:
        if self._model.remote and len(data) > MOST_BYTES_SENT_AWAY:
            raise Unreadable("it is too large to send")
        task = Task("describe", prompt("describe"), "Describe this image.", _SCHEMA, image=data)
        [(_, answer)] = self._gateway.ask_all(self._model, [task], _require_description, "Describing an image")
        if isinstance(answer, BadReply):
            raise answer
        seen = objects(answer, "images")[0]
        written = text_at(seen, "text") and f"\nText in it: {text_at(seen, 'text')}"
        return (text_at(seen, "description") + written)[:MAX_PASSAGE]

    def _store(self, info: SessionInfo, data: bytes, text: str) -> None:
        path, evidence = info.path or "", self._workspace.evidence
        name = images.turn_id(data, path)
        while evidence.locate(name):  # It was changed, and changed back.
            name += "r"
        turn = Turn("document", f"The image {Path(path).name}{_LEAD}{text}", None, name)
        summary = _listing(info) + ": " + shorten(text.partition("\n")[0], SUMMARY_CHARS)
        self._add(info, replace(_session(info, summary), turns=[turn]))

    def _give_up(self, info: SessionInfo, why: str) -> None:
        self._workspace.progress.warn(f"{info.path} is not described: {why}. `cycle --retry` tries again.")
        self._add(info, _session(info, _listing(info) + NOT_DESCRIBED + why))

    def _add(self, info: SessionInfo, session: Session) -> None:
        self._workspace.evidence.add(without_forgotten(session, self._tombstones), info.project)


def _bytes_of(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise Unreadable("it is too large")
    if not images.media_type(data := path.read_bytes()):
        raise Unreadable("it is no PNG, JPEG, GIF or WebP")
    return data


def _require_description(answer: Json) -> None:
    if not any(text_at(seen, "description") for seen in objects(answer, "images")[:1]):
        raise BadReply("the model gave no description")


def _listing(info: SessionInfo) -> str:
    return (info.summary or "image").partition(NOT_DESCRIBED)[0]


def _session(info: SessionInfo, summary: str) -> Session:
    return Session(info.agent, info.key.partition(":")[2], path=info.path, summary=summary)
