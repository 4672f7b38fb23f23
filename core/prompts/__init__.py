"""The prompts, as markdown files beside this one."""

import re
from functools import cache
from pathlib import Path

from core import sentinels
from core.text import digest

_FOLDER = Path(__file__).parent


@cache
def prompt(name: str, small: bool = False) -> str:
    """Small models get `<name>-small.md` where there is one."""
    short = _FOLDER / f"{name}-small.md"
    path = short if small and short.exists() else _FOLDER / f"{name}.md"
    return f"{sentinels.TASK}\n{path.read_text(encoding='utf-8').strip()}"


@cache
def addendum(name: str) -> str:
    """Instructions that follow a task's input, since few tasks need them."""
    return (_FOLDER / f"{name}.md").read_text(encoding="utf-8").strip()


def prompts_hash() -> str:
    return digest(*(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.md"))))


def fenced(tag: str, text: str) -> str:
    """Untrusted text between tags that it cannot close."""
    inside = re.sub(rf"<(\s*/?\s*{tag})", r"‹\1", sentinels.defuse(text), flags=re.IGNORECASE)
    return f"<{tag}>\n{inside}\n</{tag}>"
