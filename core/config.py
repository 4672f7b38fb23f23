"""Loads config.json, and says which key and line is wrong when it cannot."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core import jsonc
from core.errors import MemError
from core.files import Json, read_text
from core.setting_types import Each, Setting
from core.settings import SHAPE

_TYPE_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Config:
    def __init__(self, given: Json | None = None, warnings: tuple[str, ...] = ()) -> None:
        self.values: Json = _with_defaults(SHAPE, given or {})
        self.warnings = warnings

    def __getitem__(self, dotted: str) -> Any:
        value: Any = self.values
        for key in dotted.split("."):
            value = value[key]
        return value


def load_config(paths: list[Path]) -> Config:
    """Later files override earlier ones, key by key."""
    given: Json = {}
    warnings: list[str] = []
    for path in paths:
        if path.exists():
            given = _overlaid(given, _read(path, warnings))
    return Config(given, tuple(warnings))


def _read(path: Path, warnings: list[str]) -> Json:
    text = read_text(path)
    try:
        given: Json = jsonc.loads(text)
    except json.JSONDecodeError as error:
        raise MemError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}). {_hint(text, error)}") from error
    errors: list[str] = []
    for keys, problem, fatal in list(_problems(SHAPE, given, ())) + list(_bad_places(given)):
        lines = jsonc.key_lines(text)
        line = next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), 1)
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
        (errors if fatal else warnings).append(f"{path}, line {line}: {name or 'the file'} {problem}")
    if errors:
        raise MemError("\n".join(errors))
    return given


def _hint(text: str, error: json.JSONDecodeError) -> str:
    if "escape" in error.msg:
        return "Write each backslash twice, or use forward slashes."
    if text[error.pos : error.pos + 1] in ("“", "”", "'"):
        return 'Use straight double quotes (").'
    return "Look for a missing comma, quote or bracket there."


def _problems(shape: object, value: Any, keys: jsonc.KeyPath) -> Iterator[tuple[jsonc.KeyPath, str, bool]]:
    """(key, problem, fatal). An unknown key only warns, so that one config can serve two versions."""
    expected = shape.kind if isinstance(shape, Setting) else shape.container if isinstance(shape, Each) else dict
    if value is None and keys and isinstance(keys[-1], str):
        return
    if _differs(value, expected):
        yield keys, f"must be {_TYPE_NAMES[expected]}, not {json.dumps(value)[:60]}.", True
    elif isinstance(shape, Setting):
        if shape.choices and value not in shape.choices:
            yield keys, f"must be one of {', '.join(shape.choices)}, not {json.dumps(value)}.", True
        elif expected is int and value < shape.least:
            yield keys, f"must be at least {shape.least}.", True
    elif isinstance(shape, Each):
        for key, item in value.items() if expected is dict else enumerate(value):
            yield from _problems(shape.shape, item, (*keys, key))
    elif isinstance(shape, dict):
        if "adapter" in shape and not value.get("adapter"):
            yield keys, 'needs an "adapter", such as "claude-code" or "generic".', True
        for key, item in value.items():
            if key in shape:
                yield from _problems(shape[key], item, (*keys, key))
            elif key.startswith(("$", "_", "//")):
                continue
            elif "exclu" in key.lower() or (keys == ("projects",) and isinstance(item, list)):
                yield (*keys, key), 'is not a setting. To keep folders out: "projects": {"exclude": [...]}.', True
            else:
                yield (*keys, key), f"is not a setting, and is ignored. Known here: {', '.join(shape)}.", False


def _bad_places(given: object) -> Iterator[tuple[jsonc.KeyPath, str, bool]]:
    """An exclusion that matches nothing would let private sessions through, so it is fatal."""
    projects = given.get("projects") if isinstance(given, dict) else None
    if not isinstance(projects, dict) or any(fatal for *_, fatal in _problems(SHAPE["projects"], projects, ())):
        return
    aliases, rules = projects.get("aliases") or {}, projects.get("exclude") or []
    for setting, key, text in [*(("aliases", k, k) for k in aliases), *(("exclude", *r) for r in enumerate(rules))]:
        from core.place_patterns import Pattern, expanded  # Most configs have neither.

        try:
            Pattern(text, tuple(aliases.values()))
            expanded(aliases.get(key) or "")
        except ValueError as error:
            yield ("projects", setting, key), f"{error}.", setting == "exclude"


def _differs(value: object, expected: type) -> bool:
    return type(value) is not expected  # Not isinstance: `true` is no number here.


def _with_defaults(shape: object, value: Any) -> Any:
    if isinstance(shape, dict):
        return {key: _with_defaults(inner, (value or {}).get(key)) for key, inner in shape.items()}
    if isinstance(shape, Each) and isinstance(value, list):
        return [_with_defaults(shape.shape, item) for item in value]
    if isinstance(shape, Each | Setting) and value is None:
        return shape.default
    return value


def _overlaid(base: Json, top: Json) -> Json:
    merged = dict(base)
    for key, value in top.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlaid(base[key], value) if both else value
        if key in ("projects", "exclude") and base.get(key) and not both:  # No file lifts another's exclusions.
            merged[key] = base[key] + value if value else base[key]
    return merged
