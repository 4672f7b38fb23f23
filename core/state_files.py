"""Every file in state/."""

from typing import Any

from core.vocabulary import ROLES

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
