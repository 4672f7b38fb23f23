"""Cline and Roo Code tasks. The UI's log has the times; the API history is read only where it stands alone."""

import re
from collections.abc import Iterator

from core.files import Json
from core.types import Session, Turn
from input.copies import COPY
from input.dates import any_time
from input.handlers.common import dig, inside, objects, say, string, texts, unknown_layout, without_elements
from input.json_stream import json_cell
from input.source import Source

_UI, _API = "ui_messages.json", "api_conversation_history.json"
_REPLIES = ("text", "completion_result", "followup", "plan_mode_respond")
_TOOLS = (
    "thinking", "write_to_file", "replace_in_file", "apply_diff", "insert_content", "read_file", "execute_command",
    "search_files", "list_files", "list_code_definition_names", "browser_action", "use_mcp_tool", "task_progress",
    "access_mcp_resource", "update_todo_list", "new_task", "switch_mode", "options", "follow_up", "command",
)  # fmt: skip
_REPLY_TAGS = re.compile(r"</?(?:attempt_completion|result|ask_followup_question|question|plan_mode_respond|response)>")
_TOOL_RESULT = re.compile(r"\[(\w+)[^\n]*\] Result:")
_ASKING = ("attempt_completion", "ask_followup_question", "plan_mode_respond")
_FOLDER = re.compile(r"# Current (?:Working|Workspace) Directory \(([^\n]+?)\)(?: Files|\n|\\n)")


def claims(source: Source) -> bool:
    if source.opener != "[":
        return False
    if {"ts", "type"} <= source.keys and not source.keys.isdisjoint(("say", "ask")):
        return True
    wrapped = re.search(r'"(?:text|content)"\s*:\s*"<(?:task|user_message)>', source.head)
    return {"role", "content"} <= source.keys and (bool(wrapped) or source.path.name == _API)


def read(source: Source) -> Iterator[Session]:
    is_ui = "role" not in source.keys
    if not is_ui and source.near(_UI):
        return
    name = source.path.parent.name if source.path.name in (_UI, _API) else source.path.stem
    item = source.json_near("history_item.json")
    if dig(item, "parentTaskId"):
        return  # Its prompt was written by the parent task's model.
    session = Session("roo" if item or "roo-cline" in str(source.path) else "cline", name)
    for number, message in enumerate(objects(list(source.values()))):
        if is_ui:
            _ui_message(session, message, number)
        else:
            _api_message(session, message)
    if not session.turns:
        raise unknown_layout("Cline")
    session.cwd = string(item, "workspace") or _folder(source, name)
    yield session


def _ui_message(session: Session, message: Json, number: int) -> None:
    kind, text = message.get("say") or message.get("ask"), string(message, "text")
    if kind in ("task", "user_feedback") or (kind == "text" and not number):  # The task is usually a plain `text`.
        say(session, "user", text, message.get("ts"))
    elif kind in _REPLIES and not message.get("partial"):
        fields = json_cell(text) if kind in ("followup", "plan_mode_respond") else {}
        say(session, "assistant", string(fields, "question") or string(fields, "response") or text, message.get("ts"))


def _api_message(session: Session, message: Json) -> None:
    at, blocks = any_time(message.get("ts")), texts(message.get("content"))
    if message.get("role") == "assistant" and not message.get("isSummary"):
        text = _REPLY_TAGS.sub("", without_elements("\n".join(blocks), *_TOOLS))
        session.turns.append(Turn("assistant", text, at, COPY))
    elif message.get("role") == "user":
        text = without_elements("\n".join(blocks), "environment_details", "file_content")
        tool = _TOOL_RESULT.match(text)
        if not tool or tool[1] in _ASKING or text[tool.end() :].lstrip().startswith("The user denied"):
            said = (words for tag in ("task", "feedback", "answer", "user_message") for words in inside(text, tag))
            session.turns += [Turn("user", words, at, COPY) for words in said]


def _folder(source: Source, name: str) -> str | None:
    for task in objects(source.json_near("state/taskHistory.json", 2)):
        if task.get("id") == name and (folder := string(task, "cwdOnTaskInitialization")):
            return folder
    found = _FOLDER.search(source.head) or _FOLDER.search((source.near(_API) or source).head)
    return found[1].replace("\\\\", "\\") if found else None
