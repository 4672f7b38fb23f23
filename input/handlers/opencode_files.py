"""opencode outside its database: what `opencode export` writes, and the folders of JSON that came before SQLite."""

import re
from collections.abc import Iterator
from pathlib import Path

from core.files import Json
from core.types import Session
from input.handlers.common import ROLES, answered, dig, objects, say, string
from input.source import Source

_SESSION_ID = re.compile(r'"id"\s*:\s*"ses_')


def claims(source: Source) -> bool:
    shaped = {"info", "messages"} <= source.keys or {"projectID", "directory", "time"} <= source.keys
    return shaped and source.opener == "{" and bool(_SESSION_ID.search(source.head))


def read(source: Source) -> Iterator[Session]:
    whole = source.document()
    info = whole.get("info", whole)
    if info.get("parentID"):
        return
    session = Session(
        "opencode", string(info, "id"), cwd=string(info, "directory") or None, title=string(info, "title")
    )
    for message in objects(whole, "messages") if "info" in whole else _stored(source.path, session.id):
        add_message(session, message["info"], objects(message, "parts"), dig(message, "info", "time", "created"))
    yield session


def add_message(session: Session, message: Json, parts: list[Json], created: object) -> None:
    """A fork gives its copies new ids, so turns go by their time and words."""
    role = ROLES.get(string(message, "role"))
    if not role or message.get("summary") is True:
        return
    for part in parts:
        path = string(part, "state", "input", "filePath") or string(part, "state", "input", "path")
        if path and _tool(part) in ("edit", "write"):
            session.files.append(path)
    spoken = (
        part for part in parts if part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored"))
    )
    finished = (part for part in spoken if role == "user" or not dig(part, "time", "start") or dig(part, "time", "end"))
    text = "\n".join(string(part, "text") for part in finished).strip()
    if role == "user" and re.fullmatch(r'"(?:[^"\\]|\\.)*"', text, re.DOTALL):  # `opencode run` quotes its argument.
        text = text[1:-1].replace('\\"', '"')
    say(session, role, text, created)
    for state in (part.get("state") for part in parts if _tool(part) == "question"):
        answers = dig(state, "metadata", "answers") or dig(state, "structured", "answers")
        for number, asked in enumerate(objects(state, "input", "questions")):
            answered(session, string(asked, "question"), dig(answers, number), created)


def _tool(part: Json) -> str:
    return string(part, "tool") or string(part, "name")


def _stored(path: Path, session: str) -> Iterator[Json]:
    storage = path.parent.parent.parent
    for file in sorted((storage / "message" / Path(session).name).glob("*.json")):
        parts = sorted((storage / "part" / file.stem).glob("*.json"))
        yield {"info": Source(file).document(), "parts": [Source(part).document() for part in parts]}
