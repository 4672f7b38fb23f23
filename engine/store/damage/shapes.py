"""Checks a file against its shape in core/state_files.py: what the code that reads it relies on."""

from typing import Any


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
