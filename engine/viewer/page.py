"""Puts the styles, the scripts and the data into one file."""

import base64
import hashlib
from pathlib import Path

from core.files import Json, dumps

# They share one scope, and each runs after those whose values it needs at once.
_SCRIPTS = (
    "data", "words", "search", "dom", "dates", "markup", "commands", "rows", "receipt",
    "pages/project", "pages/rules", "pages/handoff", "pages/checks", "pages/notes", "pages/results", "pages/timeline",
    "pages/decisions", "pages/health",
    "selection", "place", "nav", "theme", "router", "keys",
)  # fmt: skip


def page(data: Json) -> str:
    """The policy lets only our own script run and nothing load, whatever the remembered text holds."""
    style = _asset("style.css")
    script = "\n".join(['"use strict";', *(_asset(f"scripts/{name}.js") for name in _SCRIPTS), "draw();"])
    policy = f"default-src 'none'; img-src data:; style-src {_hashed(style)}; script-src {_hashed(script)}"
    values = {"policy": policy, "style": style, "script": script, "data": dumps(data).replace("<", "\\u003c")}
    return _asset("page.html").format(**values)


def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
