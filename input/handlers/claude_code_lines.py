"""Tells from its bytes that a line of a Claude Code transcript needs no parsing. Conversation is about 1% of one.

Each test is for a key with its quotes, which the text of a JSON string cannot hold, or errs towards parsing.
"""

import json
import re
from typing import Literal

EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")

Silent = Literal["message", "edit", "bookkeeping"]

_HEAD_BYTES = 800
_KIND = re.compile(
    rb'"type":"(text|tool_result|tool_use|thinking|progress|api-request|file-history-snapshot'
    rb'|(?<=^\{"type":")(?:last-prompt|mode|permission-mode)"|(?<="attachment":\{"type":")(?!queued_command))'
)
_SECOND_RECORD = re.compile(rb'\{"parentUuid"').search  # Clients have written two on one line.
_CALL = re.compile(rb'","id":"[\w-]*","name":"([^"]*)","input":\{')
_EDITING = frozenset(name.encode() for name in EDITING_TOOLS)
_PATH = re.compile(rb'"input":\{(?:"replace_all":\w+,)?"file_path":("[^"\\]*(?:\\.[^"\\]*)*")')
_ANOTHER_OBJECT = re.compile(rb'\},?\{"')
_SIGNED = re.compile(rb'[\w=+/]"\}\]')
_COPY = b'"toolUseResult":'
# How the client's copy opens for a tool that ran. It is then no refusal, and no answer to a question.
_TOOL_RAN = (b'{"stdout"', b'{"type"', b'{"filePath"', b'{"mode"', b'{"status"')


def silent_kind(line: bytes) -> Silent | None:
    """What a line is, if it has no speech in it. None for one that must be parsed."""
    found = _KIND.search(line, 0, _HEAD_BYTES)
    if not found or (name := found[1]) == b"text" or _SECOND_RECORD(line, 1):
        return None
    if line.find(b'"isSidechain":true', 0, 80) > 0:
        return "bookkeeping"
    if name == b"tool_result":
        return None if _result_may_speak(line, found.end()) else "message"
    if name != b"tool_use" and name != b"thinking":
        is_small = not name or name.endswith(b'"')  # An attachment has no name here.
        return None if is_small and b'}{"' in line else "bookkeeping"
    start, end = found.span()
    if not line.endswith(b'"content":[{', 0, start):
        return None
    # Only a signature ends in `"}]` with no backslash before it, so a thought seldom has to be searched.
    if name == b"thinking" and _SIGNED.match(line, line.find(b"}", end) - 2):
        return "message"
    if _ANOTHER_OBJECT.search(line, end):
        return None  # It is not the message's only block.
    if name == b"thinking":
        return "message"
    call = _CALL.match(line, end)
    if call and call[1] in _EDITING:
        return None if b'"isSidechain":true' in line else "edit"
    return "message" if call else None


def edited_path(line: bytes) -> str | None:
    """The file that an "edit" line names, if that comes first in the tool's input."""
    found = _PATH.match(line, line.find(b'"input":{'))
    try:
        return (str(json.loads(found[1])) if b"\\" in found[1] else found[1][1:-1].decode()) if found else None
    except ValueError:
        return None


def _result_may_speak(line: bytes, start: int) -> bool:
    """The copy is most of the line, and most of a transcript."""
    end = line.find(_COPY, start)
    if end > 0 and line.startswith(_TOOL_RAN, end + len(_COPY)):
        return line.find(b'"text":', 0, end) > 0
    return b'"text":' in line or b"the user said" in line or b'"answers"' in line or b'"userFeedback"' in line
