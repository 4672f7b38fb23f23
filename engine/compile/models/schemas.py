"""The shape of each phase's answer."""

from core.files import Json
from core.vocabulary import KINDS

TEXT: Json = {"type": "string"}


def record(required: Json, optional: Json | None = None) -> Json:
    properties = {**required, **(optional or {})}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def many(items: Json, most: int | None = None) -> Json:
    return {"type": "array", "items": items, **({"maxItems": most} if most else {})}


def one_of(*choices: str) -> Json:
    return {"type": "string", "enum": list(choices)}


def extract_schema(small: bool) -> Json:
    """A small model keeps adding items for as long as the schema allows, so its list is limited."""
    atom = {"lines": many({"type": "integer"}, 8), "kind": one_of(*KINDS), "claim": TEXT}
    return record({"atoms": many(record({**atom, "scope": one_of("project", "user")}), 8 if small else None)})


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
    operation = record(
        {"atom": TEXT, "op": one_of("add", "confirm", "refine", "contradict", "discard")},
        {**details, "how": one_of("changed", "differs", "unsure")},
    )
    note = record({"topic": TEXT, "title": TEXT, "summary": TEXT, "keywords": many(TEXT)})
    return record({"operations": many(operation)}, {"notes": many(note)})
