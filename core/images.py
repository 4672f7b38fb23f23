"""The images that a model can be shown, and the turn in which the description of one is stored."""

import hashlib
import re

from core.text import digest

ID_LENGTH = 16

_NAME = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp)$")
_TYPES = {rb"\x89PNG": "png", rb"\xff\xd8\xff": "jpeg", rb"GIF8": "gif", rb"(?s)RIFF.{4}WEBP": "webp"}


def is_image(path: str | None) -> bool:
    return bool(path and _NAME.search(path))


def media_type(data: bytes) -> str:
    """By its content, since servers refuse a type that is wrong. Empty if it is no image."""
    return next((f"image/{name}" for magic, name in _TYPES.items() if re.match(magic, data)), "")


def content_id(data: bytes) -> str:
    return digest(hashlib.sha256(data).hexdigest(), length=ID_LENGTH)


def turn_id(data: bytes, path: str) -> str:
    """It begins with the content's id, by which a copy is known."""
    return content_id(data) + digest(path)
