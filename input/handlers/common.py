"""What the handlers share: looking into untrusted JSON, and building a session from it."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from core.errors import Unreadable
from core.files import Json
from core.repository import normal_remote
from core.text import digest
from core.types import Session, Turn
from core.vocabulary import Role
from input.dates import any_time
from input.speech.answers import answer_text

ROLES: dict[object, Role] = {"user": "user", "assistant": "assistant"}
_TEXT_BLOCKS = (None, "text", "Text", "input_text", "output_text")


def dig(value: Any, *keys: str | int) -> Any:
    """The value at a path, or None."""
    for key in keys:
        try:
            value = None if isinstance(value, str) else value[key]
        except (LookupError, TypeError):
            return None
    return value


def string(value: Any, *keys: str | int) -> str:
    found = dig(value, *keys)
    return found if isinstance(found, str) else ""


def objects(value: Any, *keys: str | int) -> list[Json]:
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def texts(content: object) -> list[str]:
    """The prose of a message: a string, or a list of strings and blocks, without thinking and tool traffic."""
    blocks = content if isinstance(content, list) else [content]
    prose = (b for b in blocks if not dig(b, "thought") and dig(b, "type") in _TEXT_BLOCKS)
    return [text for block in prose if (text := string(block) or string(block, "text"))]


def text_of(content: object) -> str:
    return "\n".join(texts(content))


def without_elements(text: str, *tags: str) -> str:
    """Text without these elements. One that never closes is a wrapper only at the start of a line."""
    for tag in tags if "<" in text else ():
        opening, kept, at = re.compile(rf"<{tag}(?:\s[^<>]{{0,500}})?>"), [], 0
        while found := opening.search(text, at):
            end = text.find(f"</{tag}>", found.end())
            if end < 0 and text[max(found.start() - 1, 0) : found.start()] not in ("", "\n"):
                break
            kept.append(text[at : found.start()])
            at = len(text) if end < 0 else end + len(tag) + 3
        text = "".join(kept) + text[at:]
    return text


def inside(text: str, tag: str) -> list[str]:
    return [piece.partition(f"</{tag}>")[0] for piece in text.split(f"<{tag}>")[1:]]


def folder_of(uri: str) -> str | None:
    """A folder from a path or from an editor's URI for it."""
    if found := re.match(r"[a-z][a-z-]+://[^/]*(/.*)", uri):
        uri = unquote(found[1])
    return re.sub(r"^/(?=[A-Za-z]:)", "", uri) or None


def plain_remote(url: str) -> str | None:
    """A recorded remote without its login, query or helper, so that a cursor may hold it. A folder is no remote."""
    name = normal_remote(re.split(r"[?#]", url.rpartition("::")[2])[0]) if ":" in url else ""
    return f"https://{name}" if re.fullmatch(r"[\w.-]+/[^@:]*\w", name) else None


def patched_files(patch: str, folder: str | None) -> list[str]:
    """The files that an `apply_patch` call names, also where the patch is still inside a JSON string."""
    names = re.findall(r"\*\*\* (?:Add|Update|Delete) File: ([^\n]{1,500}?)(?:\n|\\n(?=[@+*]))", patch)
    return [name if not folder or re.match(r"/|[A-Za-z]:", name) else f"{folder}/{name}" for name in names]


def undashed(name: str) -> str:
    """The folder that a tool named by turning punctuation into dashes: one that exists, else the plain reading."""
    drive = re.match(r"([A-Za-z])--?(?=\w)", name)
    root, rest = (f"{drive[1]}:/", name[drive.end() :]) if drive else ("/", name)
    return next(_folders_named(root, _dashed(rest)), root + rest.strip("-").replace("-", "/"))


def _dashed(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")


def _folders_named(folder: str, rest: str) -> Iterator[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return
    for name in names:
        part, path = _dashed(name), os.path.join(folder, name)
        if part == rest and os.path.isdir(path):
            yield path
        elif part and rest.startswith(f"{part}-"):
            yield from _folders_named(path, rest[len(part) + 1 :])


def say(session: Session, role: Role, text: str, when: object = None, name: object = None) -> str:
    """Add a turn and return its id. `name` is the client's, which is rarely unique without the time and the words."""
    if not (text := text.strip()):
        return ""
    at = any_time(when)
    turn_id = digest(session.agent, name, at or session.id, text, length=20) if name else ""
    session.turns.append(Turn(role, text, at, turn_id))
    return turn_id


def answered(session: Session, question: str, answer: object, when: object) -> None:
    """An answer means little without its question."""
    if words := answer_text(answer):
        say(session, "assistant", question, when)
        say(session, "user", words, when)


def branch(nodes: dict[str, Json], leaf: str, parent_of: Callable[[Json], str]) -> list[str]:
    """The ids from the root of a tree of messages down to a leaf."""
    path: dict[str, None] = {}
    while leaf in nodes and leaf not in path:
        path[leaf] = None
        leaf = parent_of(nodes[leaf])
    return list(reversed(path))


def unknown_layout(tool: str) -> Unreadable:
    return Unreadable(f"its {tool} messages have a layout that this version does not know")
