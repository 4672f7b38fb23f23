"""What the finders share."""

import re
from functools import cache

MARK = "[redacted]"

Span = tuple[int, int]

QUOTED = (
    r"""\\"[^"\n]{1,512}?\\"|"(?:[^"\\\n]|\\.){1,512}"|'[^'\n]{1,512}'|`[^`\n]{1,512}`"""
    r"|&quot;.{1,512}?&quot;|[“„‘«「][^”“’»」\n]{1,512}[”“’»」]"
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use, which for most patterns in most runs is never."""
    return re.compile(pattern)


def is_all(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).fullmatch(text))


def inside_quotes(found: re.Match[str], group: str) -> tuple[Span, bool]:
    """Where a value stands without its quotes, and whether it had any."""
    (start, end), raw = found.span(group), found[group]
    if raw[0] not in "\\\"'`&“„‘«「" or not is_all(QUOTED, raw):
        return (start, end), False
    width = {"\\": 2, "&": 6}.get(raw[0], 1)
    return (start + width, end - width), True
