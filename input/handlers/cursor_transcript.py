"""Cursor's agent transcripts, as JSON lines or older plain text. The database can hold the same session."""

import re
from collections.abc import Iterator

from core.types import Session, Turn
from core.vocabulary import Role
from input.copies import COPY
from input.dates import any_time
from input.handlers.common import ROLES, dig, inside, string, text_of, undashed, unknown_layout, without_elements
from input.source import Source

_SPEAKER = re.compile(r"^(user|assistant|A):[ \t]*$", re.MULTILINE)
# Nothing marks the end of a tool's output, so where there is any, all up to the next tool goes with it.
_ACTIVITY = re.compile(
    r"^\[Tool result\].*\n(?=.)(?!\[T).*(?:\n(?!\[T).*)*|^\[(?:Thinking|Tool call|Tool result)\].*(?:\n(?!\[T).+)*",
    re.MULTILINE,
)
_CONTEXT = ("attached_files", "system_reminder", "user_info", "rules", "timestamp", "open_and_recently_viewed_files")


def claims(source: Source) -> bool:
    if source.opener:
        in_place = "agent-transcripts" in source.path.parts or "<user_query>" in source.head
        return source.keys == {"role", "message"} and in_place
    return bool(_SPEAKER.match(source.head.lstrip().replace("\r", ""))) and "<user_query>" in source.head


def read(source: Source) -> Iterator[Session]:
    parts = source.path.parts
    if source.path.parent.name == "subagents":
        return
    folder = undashed(parts[parts.index("agent-transcripts") - 1]) if "agent-transcripts" in parts else None
    session = Session("cursor", source.path.stem, cwd=folder)
    at = None
    for role, text in _from_lines(source) if source.opener else _from_text(source.text()):
        if role == "user":
            at = any_time(next(iter(inside(text, "timestamp")), None))
        text = typed(text) if role == "user" else without_elements(text, "think").replace("[REDACTED]", "")
        session.turns.append(Turn(role, text, at, COPY))
    if not any(turn.text for turn in session.turns):
        raise unknown_layout("Cursor")
    yield session


def typed(text: str) -> str:
    text = without_elements(text, *_CONTEXT)
    return "\n".join(inside(text, "user_query")) or ("" if re.match(r"\s*<[a-z]+_[a-z_]+>", text) else text)


def _from_lines(source: Source) -> Iterator[tuple[Role, str]]:
    for record in source.records():
        if role := ROLES.get(string(record, "role")):
            yield role, text_of(dig(record, "message", "content"))


def _from_text(text: str) -> Iterator[tuple[Role, str]]:
    pieces = _SPEAKER.split(text)
    for speaker, said in zip(pieces[1::2], pieces[2::2], strict=True):
        if speaker != "user":
            yield "assistant", _ACTIVITY.sub("", said)
        elif "<user_query>" in said:
            yield "user", said
