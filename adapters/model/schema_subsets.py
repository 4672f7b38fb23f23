"""A task's schema, in the part of JSON Schema that a vendor enforces. The task keeps its own: its hash rests on it."""

from core.files import Json

_SHARED = {"type", "description", "enum", "const", "$ref", "$defs", "anyOf", "items", "properties", "required"}
_OPENAI = {*_SHARED, "minItems", "maxItems", "minimum", "maximum", "pattern"}


def for_openai(schema: Json) -> Json:
    """Every field is required, so one that may be left out may be null instead."""
    return _derived(schema, _OPENAI, all_required=True)


def for_anthropic(schema: Json) -> Json:
    """It takes optional fields, but no bounds."""
    return _derived(schema, _SHARED, all_required=False)


def _derived(schema: Json, keywords: set[str], all_required: bool) -> Json:
    def derive(inner: Json) -> Json:
        return _derived(inner, keywords, all_required)

    kept = {key: value for key, value in schema.items() if key in keywords}
    if "items" in kept:
        kept["items"] = derive(kept["items"])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [derive(choice) for choice in choices]
    for key in kept.keys() & {"properties", "$defs"}:
        kept[key] = {name: derive(inner) for name, inner in kept[key].items()}
    if "properties" in kept:
        kept["additionalProperties"] = False
        if all_required:
            required, fields = schema.get("required", ()), kept["properties"]
            kept["properties"] = {name: one if name in required else _or_null(one) for name, one in fields.items()}
            kept["required"] = list(fields)
    return kept


def _or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}
