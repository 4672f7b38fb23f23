"""The shape of each phase's answer."""

from core.files import Json
from core.vocabulary import KINDS

TEXT: Json = {"type": "string"}
ENDED = "ended"  # The kind of a claim that something is so no longer. It ends facts, and is never one itself.


def record(required: Json, optional: Json | None = None) -> Json:
    properties = {**required, **(optional or {})}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def many(items: Json, most: int | None = None) -> Json:
    return {"type": "array", "items": items, **({"maxItems": most} if most else {})}


def one_of(*choices: str) -> Json:
    return {"type": "string", "enum": list(choices)}


def extract_schema(small: bool) -> Json:
    """A small model keeps adding items for as long as the schema allows, so its list is limited."""
    kinds = KINDS if small else (*KINDS, ENDED)
    atom = {"lines": many({"type": "integer"}, 8), "kind": one_of(*kinds), "claim": TEXT}
    item = record({**atom, "scope": one_of("project", "user")}, None if small else {"changes": many(TEXT)})
    return record({"atoms": many(item, 8 if small else None)})


def route_schema() -> Json:
    topics = many(record({"topic": TEXT, "atoms": many(TEXT)}))
    return record({"topics": topics}, {"discard": many(record({"atom": TEXT, "why": TEXT}))})


def merge_schema(small: bool, labels: list[str]) -> Json:
    """A small model stops early and invents labels, so its schema allows neither."""
    if small:
        claims = [label for label in labels if label.startswith("A")]
        ops = one_of("add", "confirm", "contradict", "discard")
        operation = record({"atom": one_of(*claims), "op": ops, "target": one_of("", *labels)})
        return record({"operations": {**many(operation, len(claims)), "minItems": len(claims)}})
    details = dict.fromkeys(("target", "topic", "section", "words", "text", "why"), TEXT)
    guard = record({}, {"command": TEXT, "path": TEXT, "once": {"type": "boolean"}})
    operation = record(
        {"atom": TEXT, "op": one_of("add", "confirm", "refine", "contradict", "end", "discard")},
        {**details, "how": one_of("changed", "differs", "unsure"), "guard": guard},
    )
    note = record({"topic": TEXT, "title": TEXT, "summary": TEXT, "keywords": many(TEXT)})
    return record({"operations": many(operation)}, {"notes": many(note)})


def tidy_schema() -> Json:
    twins = record({"keep": TEXT, "twin": TEXT}, {"text": TEXT})
    return record({"twins": many(twins)}, {"spent": many(record({"fact": TEXT}, {"shown_by": TEXT}))})
