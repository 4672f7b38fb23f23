"""JSON from a tool that has no handler. Messages are found at any depth, by their usual field names or by a mapping."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from core.files import Json
from core.text import digest, slug
from core.types import Session, Turn
from core.vocabulary import Role
from input.dates import any_time
from input.handlers.claude_code_speech import prompt_speech
from input.handlers.common import dig, folder_of, string, text_of, without_elements
from input.source import Source, UnknownLayout

MAX_DEPTH = 12


@dataclass(frozen=True)
class Fields:
    """Dotted paths inside a message, tried in order, and the values that name each speaker."""

    role: tuple[str, ...]
    text: tuple[str, ...]
    user: tuple[str, ...]
    assistant: tuple[str, ...]
    time: tuple[str, ...] = (
        "timestamp", "created_at", "createdAt", "create_time", "time", "ts", "at", "date", "datetime", "datetime_utc",
        "created", "sent_at", "started_at",
    )  # fmt: skip
    session: tuple[str, ...] = (
        "session_id", "sessionId", "conversation_id", "conversationId", "chat_id", "chatId", "thread_id", "threadId",
        "session", "conversation", "thread",
    )  # fmt: skip
    folder: tuple[str, ...] = (
        "cwd", "workspace", "workdir", "working_directory", "directory", "project_path", "project",
    )  # fmt: skip


USUAL = Fields(
    role=("role", "author.role", "message.role", "sender", "speaker", "author", "from", "who", "actor", "type", "kind"),
    text=(
        "content.parts", "content", "text", "message.content", "message", "body", "value", "msg", "parts",
        "data.content",
    ),
    user=("user", "human", "me", "you", "customer", "user_message"),
    assistant=(
        "assistant", "ai", "bot", "model", "gpt", "agent", "chatgpt", "claude", "gemini", "llm", "assistant_message",
    ),
)  # fmt: skip
_UNSPOKEN = ("system", "tool", "function", "developer")
_TRAFFIC = re.compile(r"tool|function|think|reason|api-request")
_NAME = re.compile(r"[A-Z][a-z]{2,}(?: [A-Z][\w.]*)*")


def claims(source: Source) -> bool:
    return bool(source.opener)


def read(source: Source) -> Iterator[Session]:
    for fields in [*map(fields_of, source.mappings), USUAL]:
        found = False
        for session in sessions_in(source, fields):
            found = True
            yield session
        if found:
            return
    if not source.opener:
        raise UnknownLayout("it is in no history format that this version knows: it is not JSON")
    raise UnknownLayout("it is in no history format that this version knows, and has no role and text fields")


def fields_of(mapping: Json) -> Fields:
    paths = {name: (path,) for name in ("role", "text", "time", "session", "folder") if (path := string(mapping, name))}
    speakers = {name: tuple(str(value).lower() for value in mapping.get(name, ())) for name in ("user", "assistant")}
    return Fields(**{"role": (), "text": (), **paths, **speakers})


def top_values(source: Source) -> Iterable[Any]:
    """Lines are read as a log, in which one may be torn."""
    is_log = source.opener == "{" and re.match(r"\s*\{.*\}[ \t]*[\r\n]", source.head)
    return source.records() if is_log else source.values() if source.opener else ()


def sessions_in(source: Source, fields: Fields) -> Iterator[Session]:
    yield from _Finder(source, fields).among(top_values(source), {}, 0)


class _Finder:
    def __init__(self, source: Source, fields: Fields) -> None:
        self.source, self.fields = source, fields

    def among(self, items: Iterable[Any], around: Json, depth: int) -> Iterator[Session]:
        """The messages of one list are a session, unless they name their own."""
        sessions: dict[str, Session] = {}
        for item in items if depth < MAX_DEPTH else ():
            if (speech := self._speech(item)) is None:
                yield from self._within(item, around, depth + 1)
                if not depth and isinstance(item, dict) and _first(item, self.fields.folder):
                    around = self._described(item, {}, self.fields.session)  # A log's header line.
            elif speech:
                known = self._described(item, around, self.fields.session)
                name = str(known.get("id", ""))
                session = sessions.setdefault(
                    name, Session(slug(self.source.tool or "generic"), name, title=known.get("title"))
                )
                session.cwd = session.cwd or known.get("cwd")
                session.turns += [Turn(role, text, known.get("at")) for role, text in speech]
        for session in sessions.values():
            if not session.id or session.id.isdigit():  # Such numbers start again in every file.
                session.id = f"{session.id or self.source.path.stem}-{digest(session.turns[0], session.cwd)}"
            yield session

    def _within(self, value: Any, around: Json, depth: int) -> Iterator[Session]:
        if isinstance(value, list):
            yield from self.among(value, around, depth)
        elif isinstance(value, dict) and depth < MAX_DEPTH:
            around = self._described(value, around, (*self.fields.session, "id", "uuid"))
            inner = [item for item in value.values() if isinstance(item, dict | list)]
            yield from self.among(inner, around, depth)

    def _described(self, record: Json, around: Json, ids: tuple[str, ...]) -> Json:
        folder = str(_first(record, self.fields.folder) or "")
        found = {
            "id": _first(record, ids),
            "at": any_time(_first(record, self.fields.time)),
            "cwd": folder_of(folder) if re.search(r"[/\\]", folder) else None,
            "title": string(record, "title"),
        }
        return {**around, **{name: value for name, value in found.items() if value}}

    def _speech(self, item: Any) -> list[tuple[Role, str]] | None:
        """None for what is no message; empty for a message that nobody spoke."""
        if not isinstance(item, dict):
            return None
        fields = self.fields
        names = [str(name).lower() for path in fields.role if isinstance(name := _at(item, path), str | int)]
        who = next((name for name in names if name in fields.user + fields.assistant + _UNSPOKEN), None)
        contents = [content for path in fields.text if (content := _at(item, path)) is not None]
        if who is None or not contents:
            return self._other_speech(item) if fields is USUAL else None
        text = next(filter(None, map(text_of, contents)), "")
        if item.get("isSidechain") or item.get("isMeta") or _TRAFFIC.search(string(item, "type")):
            return []
        if who in fields.user:
            return prompt_speech(without_elements(text, "environment_context", "environment_details"))
        return [("assistant", without_elements(text, "think", "thinking"))] if who in fields.assistant and text else []

    def _other_speech(self, item: Json) -> list[tuple[Role, str]] | None:
        for asked, answered in (("prompt", "response"), ("user", "assistant"), ("human", "assistant")):
            if string(item, asked) and string(item, answered):
                return [*prompt_speech(item[asked]), ("assistant", item[answered])]
        if _NAME.fullmatch(string(item, "speaker")) and string(item, "text") and not self.source.tool:
            return [("pasted", f"{item['speaker']}: {item['text']}")]  # People by name: none is known to be the user.
        return None


def _at(record: Json, path: str) -> Any:
    if "." not in path or path in record:
        return record.get(path)
    return dig(record, *(int(key) if key.isdigit() else key for key in path.split(".")))


def _first(record: Json, paths: tuple[str, ...]) -> str | float | None:
    return next((value for path in paths if isinstance(value := _at(record, path), str | int | float) and value), None)
