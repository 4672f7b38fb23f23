"""JSON with comments and trailing commas."""

import contextlib
import json
import re
from typing import Any

# What is never closed runs to the end, or each of many openings would be tried in turn.
_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_COMMENT = rf"(?s)({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = rf"({_STRING})|,(?=\s*[}}\]])"
_TOKEN = rf"({_STRING})(\s*:)?|[{{}}\[\],]"

KeyPath = tuple[str | int, ...]


def plain(text: str) -> str:
    """Strict JSON with every character where it was, so that errors name the right line."""

    def blank(found: re.Match[str]) -> str:
        return found[1] or re.sub(r"[^\n]", " ", found[0])

    return re.sub(_TRAILING_COMMA, blank, re.sub(_COMMENT, blank, text))


def loads(text: str) -> Any:
    """A document with nothing in it but comments is an empty object."""
    try:
        with contextlib.suppress(json.JSONDecodeError):  # Most are strict JSON, and every command reads its config.
            return json.loads(text)
        return json.loads(strict if (strict := plain(text)).strip() else "{}")
    except RecursionError as error:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from error


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of every key in a valid document."""
    text = plain(text)
    lines: dict[KeyPath, int] = {}
    path: list[str | int] = []
    for token in re.finditer(_TOKEN, text):
        if token[2]:
            path[-1] = json.loads(token[1])
            lines[tuple(path)] = text.count("\n", 0, token.start()) + 1
        elif token[0] in "{[":
            path.append("" if token[0] == "{" else 0)
        elif token[0] in "}]":
            path.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1
    return lines
