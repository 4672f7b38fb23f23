"""What each of our files must look like, as far as the code that reads it relies on that."""

from typing import Any

from core.types import ROLES


def fits(value: Any, shape: Any) -> bool:
    """A shape is a type, a literal, a tuple of choices, a list or a dict.

    A list of one shape is any number of those, and a longer one is a row. The key `str` stands for every key, and a
    key that ends in "?" may be missing. Keys that a shape does not name are free, so a later release can add some.
    """
    match shape:
        case type():
            return isinstance(value, shape)
        case tuple():
            return any(fits(value, choice) for choice in shape)
        case [each]:
            return isinstance(value, list) and all(fits(item, each) for item in value)
        case list():
            return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
        case dict():
            return isinstance(value, dict) and all(_has(value, key, inner) for key, inner in shape.items())
    return bool(value == shape)


def _has(record: dict[str, Any], key: Any, shape: Any) -> bool:
    if key is str:
        return all(fits(item, shape) for item in record.values())
    name = key.removesuffix("?")
    return fits(record[name], shape) if name in record else name != key


_TEXT = (str, None)
_SPAN = [str, int, int]
_RECEIPT = {"role": ROLES, "at": _TEXT, "session": str, "quote": str, "turn?": str, "start?": int, "end?": int}
_FACT = {"id": str, "text": str, "kind": str, "receipts": [_RECEIPT], "disputes?": [str], "extra?": [[str, str]]}
_FATE = {"atom": str, "fate": str, "fact?": str, "by?": str}
_LEDGER = {str: {str: [str, [_SPAN]]}}
_RUN = {
    "id": int,
    "kind": str,
    "at": str,
    "status": ("staged", "promoted", "rejected", "undone"),
    "held": str,
    "operations": [{"op": str, "fact?": _FACT}],
    "changes": [[(_FACT, None), (_FACT, None), _TEXT, _TEXT]],
}
_TOMBSTONE = {"id": str, "why": str, "at": str, "hash": str, "scope": str, "anchors": [_SPAN], "session": str}

# By pattern under state/. A `.jsonl` file has one such record on each line.
SHAPES: dict[str, Any] = {
    "journal.json": {"files": {str: [_TEXT, _TEXT]}, "ledger": _LEDGER, "fates": [_FATE], "run": (_RUN, None)},
    "forgetting.json": {"tombstones": [_TOMBSTONE], "facts": [str], "atoms": [str], "residue": dict, "run": _RUN},
    "projects.json": {str: str},
    "captured.json": {"since": int, "projects": [str], "marks": {str: {str: int}}},
    "usage.json": {str: {str: int}},
    "trouble.json": {"since": str, "failures": int, "message": str},
    "integrations.json": {str: {"launcher": list, "parts": [dict], "made": list}},
    "mappings.json": {str: dict},
    "sync.json": {"trouble?": {"since": str, "message": str}, "merging?": {"tip": str, "run": (int, None)}},
    "shared.json": {"ids": [str]},
    "repairing.json": {str: float},
    "lost.json": {"turns": [str]},
    "*.json": dict,
    "inbox/*.json": {"path": str, "error?": str},
    "tasks/plan.json": {"command": str, "turns": {str: int}},
    "derived/ledger.json": _LEDGER,
    "derived/tries.json": {str: int},
    "derived/answers/*.json": {"answer": dict},
    "derived/runs/*/*.json": _RUN,
    "derived/atoms/atoms.jsonl": {**_FACT, "project": _TEXT, "general": bool, "by": str},
    "derived/atoms/fates.jsonl": _FATE,
    "derived/atoms/reads.jsonl": {"session": str, "from": int, "to": int, "by": str},
    "evidence/*/*.jsonl": (
        {"turn": str, "n": int, "role": ROLES, "at": _TEXT, "text": str},
        {"session": str, "project?": _TEXT, "cwd?": _TEXT, "files?": [str]},
        {"retract": [str]},
    ),
}
