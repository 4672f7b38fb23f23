"""Puts one part of a tool's wiring into a file's text, and takes it out again, leaving the rest as it is."""

import json
import re
from typing import Any

from adapters.agent.wiring import NAME, Part
from core import jsonc, sentinels
from core.hook_events import EVENTS
from core.jsonc_edit import with_value, without

LINE_MARK = f"  # {NAME}"
_BLOCK = re.compile(rf"^{sentinels.BEGIN}[ \t]*\r?\n.*?^{sentinels.END}[ \t]*(?:\r?\n)?", re.DOTALL | re.MULTILINE)
_OUR_PROGRAM = re.compile(r"(?:mem|launch)\.py\W+--home")
_OUR_ITEM = re.compile(
    rf"(?:{_OUR_PROGRAM.pattern} .*|mem\.py\W*) hook [\w-]+ (?:{'|'.join(EVENTS)})|^.*[/\\]{NAME}\.md.$"
)


class Refused(Exception):
    """The file holds something of the user's that an edit would damage."""


def is_in(text: str, part: Part) -> bool:
    match part["kind"]:
        case "entry":
            return isinstance(found := _at(text, part["keys"]), dict) and part["value"].items() <= found.items()
        case "item":
            return part["value"] in _items(text, part)
        case "lines":
            return all(line + LINE_MARK in text for line in part["text"].split("\n"))
        case "memory":
            return bool(_BLOCK.search(text))
    return bool(text.replace("\r\n", "\n") == part["text"])


def put(text: str, part: Part) -> str:
    match part["kind"]:
        case "memory":
            return with_block(text or part["opening"], part["text"])
        case _ if is_in(text, part):
            return text
        case "entry":
            if (found := _at(text, part["keys"])) is not None and not _OUR_PROGRAM.search(json.dumps(found)):
                raise Refused(f"it already has an entry named {NAME} that is not ours")
            return with_value(text, part["keys"], {**(found or {}), **part["value"]})
        case "item":
            for key, value in part["beside"].items():
                text = with_value(text, [key], value) if _at(text, [key]) is None else text
            return with_value(text, part["keys"], [*_foreign(_items(text, part)), part["value"]])
        case "lines":
            text = _without_lines(text)
            if any(re.match(part["clash"], line) for line in text.splitlines()):
                raise Refused("it already sets this key")
            return _appended(text, "".join(f"{line}{LINE_MARK}\n" for line in part["text"].split("\n")))
    return str(part["text"])


def take(text: str, part: Part, made: list[list[str]]) -> str:
    """`made` lists the JSON keys that were not there before the first setup."""
    match part["kind"]:
        case "entry" if _OUR_PROGRAM.search(json.dumps(_at(text, part["keys"]))):
            return _pruned(without(text, part["keys"]), part, made)
        case "item" if (kept := _foreign(_items(text, part))) != _items(text, part):
            return _pruned(with_value(text, part["keys"], kept), part, made)
        case "lines":
            return _without_lines(text)
        case "memory" if found := _BLOCK.search(text):
            return _cut(text, found.start(), found.end())
        case "file":
            return ""
    return text


def missing_keys(text: str, part: Part) -> list[list[str]]:
    keys = part.get("keys", [])
    paths = [keys[:depth] for depth in range(1, len(keys) + 1)] + [[key] for key in part.get("beside", ())]
    return [path for path in paths if _at(text, path) is None]


def with_block(text: str, block: str) -> str:
    found = _BLOCK.search(text)
    if (sentinels.BEGIN in found[0][1:]) if found else re.search(f"(?m)^{sentinels.BEGIN}", text):
        raise Refused(f"its memory block has lost its last line, {sentinels.END}")
    return text[: found.start()] + _as_in(text, block) + text[found.end() :] if found else _appended(text, block)


def without_block(text: str) -> str:
    return _BLOCK.sub("", text)


def _as_in(text: str, addition: str) -> str:
    return addition.replace("\n", "\r\n") if "\r\n" in text else addition


def _appended(text: str, addition: str) -> str:
    return text + _as_in(text, "\n" * bool(text) + addition)


def _cut(text: str, start: int, end: int) -> str:
    """Undoes `_appended`, line end included, unless that would join two of the user's lines."""
    before, after = text[:start], text[end:]
    shorter = re.sub(r"\r?\n\Z", "", before)
    return (shorter if not after or shorter.endswith("\n") else before) + after


def _without_lines(text: str) -> str:
    """A key that was added to our TOML table goes with it, or it would land in the table above."""
    mark = re.escape(LINE_MARK)
    table = rf"^\[([^\n]*)\]{mark}\r?\n(?:(?:\r?\n)*(?:\[\1\.|[^\[#\r\n])[^\n]*(?:\n|\Z))*"
    while found := re.search(rf"{table}|(?:^[^\n]*{mark}\r?(?:\n|\Z))+", text, re.MULTILINE):
        text = _cut(text, found.start(), found.end())
    return text


def _at(text: str, keys: list[str]) -> Any:
    try:
        value = jsonc.loads(text)
    except ValueError as error:
        raise Refused(f"it is not valid JSON ({error})") from error
    for key in keys:
        if not isinstance(value, dict | None):
            raise Refused(f"what should hold `{key}` in it is not a JSON object")
        value = (value or {}).get(key)
    return value


def _items(text: str, part: Part) -> list[Any]:
    if not isinstance(found := _at(text, part["keys"]), list | None):
        raise Refused(f"`{'.'.join(part['keys'])}` in it is not a list")
    return found or []


def _foreign(items: list[Any]) -> list[Any]:
    """The items that are not ours, also where the user put a hook in the same group as ours."""
    kept = []
    for item in items:
        if not _OUR_ITEM.search(json.dumps(item)):
            kept.append(item)
        elif isinstance(item, dict) and (others := _foreign(item.get("hooks", []))):
            kept.append({**item, "hooks": others})
    return kept


def _pruned(text: str, part: Part, made: list[list[str]]) -> str:
    keys = part["keys"]
    for path in (keys[:depth] for depth in range(len(keys), 0, -1)):
        if (value := _at(text, path)) in ([], {}):
            text = without(text, path) if path in made else with_value(text, path, value)
    if _at(text, keys[:1]) is None:
        for key in part.get("beside", ()):
            text = without(text, [key]) if [key] in made else text
    return text
