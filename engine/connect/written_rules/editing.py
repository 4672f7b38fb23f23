"""Changes the block of rules in a file's text, and leaves every other character as it is."""

import re

from core import rules_block
from core.notes.markdown import commented, fenced
from core.rules_block import Item, blocks_in, items_in, line_for
from core.types import Fact
from engine.connect.edits import Refused

_FRONTMATTER = re.compile(r"(?s)\A(?:---\r?\n.*?\n---[ \t]*\r?\n)?")
_ROOM = 4000  # Bytes that the block may grow to.


def check(text: str) -> None:
    if re.search(r"(?ms)^<{7} .*^>{7} ", text):
        raise Refused("it has a merge conflict. Resolve that first")
    if rules_block.is_broken(text):
        raise Refused(f"its block of rules has lost its last line. Put that back: {rules_block.CLOSING}")


def with_rule(text: str, fact: Fact) -> str:
    """A line that is there already gets the fact's wording."""
    if item := next((item for item in items_in(text) if item.id == fact.id), None):
        return replaced(text, item, fact)
    text = text if blocks_in(text) else _with_a_block(text)
    block = blocks_in(text)[0]
    items = [item for item in items_in(text) if item.end <= block.closing]
    line = _as_in(text, f"{items[-1].lead if items else '- '}{line_for(fact.id, fact.text)}\n")
    if items:
        return text[: items[-1].end] + line + text[items[-1].end :]
    return text[: block.closing] + line + _as_in(text, "\n") + text[block.closing :]


def replaced(text: str, item: Item, fact: Fact) -> str:
    return text[: item.start] + _as_in(text, f"{item.lead}{line_for(fact.id, fact.text)}\n") + text[item.end :]


def without(text: str, item: Item) -> str:
    """The block goes with its last line, and the file is then as it was before."""
    text = text[: item.start] + text[item.end :]
    for block in reversed(blocks_in(text)):
        if text[block.body : block.closing].strip() in ("", rules_block.HEADING):
            before, after = text[: block.start], text[block.end :]
            is_last = not after
            text = re.sub(r"\r?\n\Z", "", before) if is_last else before + re.sub(r"\A\r?\n", "", after)
    return text


def _with_a_block(text: str) -> str:
    block = _as_in(text, f"{rules_block.OPENING}\n\n{rules_block.HEADING}\n\n{rules_block.CLOSING}\n")
    gap = _as_in(text, "\n")
    if _end_is_read(text):
        return text + gap * bool(text) + block
    top = len(_FRONTMATTER.findall(text)[0])
    return text[:top] + block + gap + text[top:]


def _end_is_read(text: str) -> bool:
    """Not in a file that is too long, or that leaves a code block or a comment open."""
    lines = text.split("\n")
    hidden = (is_code or is_comment for is_code, is_comment in zip(fenced(lines), commented(lines), strict=True))
    prose = "\n".join(line for line, is_hidden in zip(lines, hidden, strict=True) if not is_hidden)
    is_open = re.search(r"(?m)^ *(?:```[^`\n]*$|~~~|<!--(?!.*-->))", prose)
    return not is_open and len(text.encode("utf-8", "replace")) + _ROOM < rules_block.READ_BY_CODEX


def _as_in(text: str, addition: str) -> str:
    return addition.replace("\n", "\r\n") if 2 * text.count("\r\n") > text.count("\n") else addition
