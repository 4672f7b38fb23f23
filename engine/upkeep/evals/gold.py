"""The gold set: one item a line, each with a pattern of substrings."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from core.errors import MemError
from core.files import read_text

Pattern = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Item:
    id: str
    fact: str = ""  # Or, for junk, why it is junk.
    question: str = ""
    session: str = ""
    is_instruction: bool = False  # One of the user's rules or preferences.
    expect: Pattern = ()
    stale: Pattern = ()
    junk: Pattern = ()


def matches(pattern: Pattern, text: str) -> bool:
    """Whether the text holds one alternative from every group."""
    text = _plain(text)
    return bool(pattern) and all(any(word in text for word in group) for group in pattern)


def read_gold(folder: Path) -> list[Item]:
    """From gold.jsonl, and any NAME.gold.jsonl beside it."""
    items: dict[str, Item] = {}
    problems = []
    for path in sorted({*folder.glob("gold.jsonl"), *folder.glob("*.gold.jsonl")}):
        for number, line in enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
            if not line.strip() or line.lstrip().startswith(("#", "//")):
                continue
            try:
                item = _item(json.loads(line.strip().lstrip("\ufeff")))
                if item.id in items:
                    raise ValueError(f"the id {item.id} is used twice")
                items[item.id] = item
            except json.JSONDecodeError as error:
                problems.append(f"{path}, line {number}: not valid JSON ({error.msg} at column {error.colno}).")
            except ValueError as error:
                problems.append(f"{path}, line {number}: {error}.")
    if problems:
        raise MemError("\n".join([*problems[:20], "Each line is one JSON object. Fix those lines, and run it again."]))
    if not items:
        raise MemError(f"There is no gold set in {folder / 'gold.jsonl'}. `eval init` drafts one from your sessions.")
    return list(items.values())


def _item(record: object) -> Item:
    if not isinstance(record, dict) or not isinstance(record.get("id"), str | int):
        raise ValueError('it must be an object with an "id"')
    if ("expect" in record) == ("junk" in record):
        raise ValueError('it needs either "expect" or "junk"')
    fact, session = str(record.get("fact") or record.get("why") or ""), str(record.get("session") or "")
    return Item(
        str(record["id"]),
        fact,
        str(record.get("question") or ""),
        session,
        record.get("kind") in ("rule", "preference") and record.get("by", "user") == "user",
        *(_pattern(record, key) for key in ("expect", "stale", "junk")),
    )


def _pattern(record: dict[str, object], key: str) -> Pattern:
    groups = record.get(key)
    if key not in record or (key == "stale" and not groups):
        return ()
    if not (isinstance(groups, list) and groups and all(map(_is_group, groups))):
        raise ValueError(f'"{key}" must be a list of lists of text, such as [["port"], ["8443", "https"]]')
    return tuple(tuple(map(_plain, group)) for group in groups)


def _is_group(group: object) -> bool:
    return isinstance(group, list) and bool(group) and all(isinstance(word, str) and word for word in group)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("’", "'").replace("\xa0", " ")
