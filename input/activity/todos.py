"""The agent's own to-do list, as its last change left it."""

import contextlib
import re
import sqlite3

from core.files import Json
from input.activity.calls import Call
from input.handlers.common import dig, objects, string, text_of
from input.json_stream import json_cell

OPEN, STARTED, DONE = "open", "started", "done"

_STATES = {"completed": DONE, "done": DONE, "x": DONE, "in_progress": STARTED, "in-progress": STARTED, "-": STARTED}
_DROPPED = ("cancelled", "canceled", "deleted")
_TOOL = re.compile(r"(?i)todo|^update_plan$")
_CHECKBOX = re.compile(r"(?m)^\s*(?:[-*]|\d+\.)?\s*\[([ xX-])\]\s+(.+)")
_CHANGES_TODOS = re.compile(r"(?i)\b(?:into|update|delete from)\s+todos\b")
_TABLES = """
CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT, description, status DEFAULT 'pending', created_at, updated_at);
CREATE TABLE todo_deps (todo_id, depends_on);
"""
_NUMBER = re.compile(r"Task #(\w+) created")


class TodoList:
    def __init__(self) -> None:
        self.began = self.at = ""
        self._items: dict[str, tuple[str, str]] = {}
        self._queries: list[str] = []

    @property
    def items(self) -> list[tuple[str, str]]:
        """The text and the state of each."""
        items = _replayed(self._queries) if self._queries else self._items.values()
        return [(text, _STATES.get(state, OPEN)) for text, state in items if state not in _DROPPED]

    def take_call(self, call: Call, at: str) -> bool:
        """Whether the call was about the list."""
        given, before = call.arguments, {text for text, _ in self._items.values()}
        if call.name == "TaskCreate":
            if all(state == DONE for _, state in self.items):
                self._items.clear()  # As the client does: a new piece of work begins.
            self._change(call.id, given)
        elif call.name == "TaskUpdate":
            self._change(str(given.get("taskId")), given)
        elif call.name == "sql" and _CHANGES_TODOS.search(query := string(given, "query")):
            self._queries.append(query)
        elif _TOOL.search(call.name) and (keys := given.keys() & {"todos", "todoList", "plan"}):
            self._replace(given[min(keys)], merge=given.get("merge") is True)
        else:
            return False
        self.at = at
        if before.isdisjoint(text for text, _ in self._items.values()):
            self.began = at
        return True

    def take_result(self, call_id: str, result: Json) -> None:
        """Claude Code numbers a task in its answer."""
        if call_id in self._items and (number := _NUMBER.match(text_of(result.get("content")))):
            self._items[number[1]] = self._items.pop(call_id)

    def take_state(self, part: Json, at: str) -> None:
        """Where a client writes down the whole list by itself."""
        listed: object = dig(part, "toolSpecificData", "todoList") or ("composerId" in part and part.get("todos"))
        if dig(part, "attachment", "type") == "task_reminder":
            self._replace(objects(part, "attachment", "content"))  # It repeats the list, and changes nothing.
        elif part.get("say") == "task_progress":
            listed = part.get("text")
        elif "updateTodoList" in string(part, "text")[:40]:
            listed = json_cell(part["text"]).get("todos")
        if listed:
            self._replace(listed)
            self.at = at

    def _replace(self, listed: object, merge: bool = False) -> None:
        if isinstance(listed, str):
            listed = [{"content": text, "status": mark.lower()} for mark, text in _CHECKBOX.findall(listed)]
        if not merge:
            self._items.clear()
        for number, item in enumerate(objects(listed)):
            self._change(str(item.get("id", f"#{number}")), item)

    def _change(self, name: str, item: Json) -> None:
        text, state = self._items.get(name, ("", ""))
        named = (string(item, key) for key in ("content", "subject", "step", "title"))
        if text := next(filter(None, named), text or string(item, "description")):
            self._items[name] = (text, string(item, "status") or state)


def _replayed(queries: list[str]) -> list[tuple[str, str]]:
    """Copilot keeps its list in a table. Here the queries reach only that table, in memory, for a moment each."""
    allowed = (
        sqlite3.SQLITE_INSERT,
        sqlite3.SQLITE_UPDATE,
        sqlite3.SQLITE_DELETE,
        sqlite3.SQLITE_SELECT,
        sqlite3.SQLITE_READ,
    )

    def authorise(action: int, _: str | None, function: str | None, *__: object) -> int:
        return (
            sqlite3.SQLITE_OK
            if action in allowed or function in ("datetime", "current_timestamp")
            else sqlite3.SQLITE_DENY
        )

    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(_TABLES)
        db.set_authorizer(authorise)
        for query in queries:
            db.set_progress_handler(lambda: 1, 100_000)
            with contextlib.suppress(sqlite3.Error, ValueError):
                db.executescript(query)
        return [(str(title), str(state)) for title, state in db.execute("SELECT title, status FROM todos") if title]
