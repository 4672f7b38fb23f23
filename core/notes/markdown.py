"""Keeps text from becoming markup, and tells what a reader sees of markup. Code spans are left as they are."""

import re

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,8})(?!`).{1,400}?(?<!`)(?P=ticks)(?!`)"
_MARKUP = re.compile(
    rf"{_CODE_SPAN}|(?P<char>\\(?={_PUNCTUATION}|$)|[`<*]|\[(?=[\[^])|\](?=[(\[:])|&(?=#|\w+;)|~(?=~)|%(?=%)"
    r"|(?<![^\W_])_|_(?![^\W_])|^[-+#>=|\[]|(?<=^\d)[.)](?= |$)|(?<=^\d\d)[.)](?= |$))"
)
_ESCAPED = re.compile(rf"\\(?P<char>{_PUNCTUATION})|{_CODE_SPAN}")
_WITHDRAWN = re.compile(
    rf"\\{_PUNCTUATION}|{_CODE_SPAN}|(?P<gone><!--(?:(?!<!--).)*?-->|(?<!\S)%%.*?%%|~~(?=\S).*?~~"
    r"|<(?P<tag>del|s|strike)>(?:(?!<(?P=tag)>).)*?</(?P=tag)>)"
)
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_COMMENTS = {"<!--": "-->", "%%": "%%", "<private>": "</private>"}  # The second is Obsidian's.


def escape(text: str) -> str:
    return _MARKUP.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    """A comment must not open even in a code span, since our own comments are what ends a receipt."""
    plain = found["char"] or "<!--" in found[0]
    return re.sub(_PUNCTUATION, r"\\\g<0>", found[0]) if plain else found[0]


def unescape(markup: str) -> str:
    return _ESCAPED.sub(lambda found: found["char"] or found[0], markup) if "\\" in markup else markup


def standing_part(markup: str) -> str:
    """One line without its comments and without what is struck through."""
    if "<" not in markup and "~~" not in markup and "%%" not in markup:
        return markup
    return _WITHDRAWN.sub(lambda found: "" if found["gone"] else found[0], markup)


def fenced(lines: list[str]) -> list[bool]:
    """Which lines are in a code block. One that is never closed is not a block, or it would hide facts."""
    inside = [False] * len(lines)
    opening, mark = None, ""
    for index, line in enumerate(lines):
        if "```" not in line and "~~~" not in line:
            continue
        if opening is None and (fence := _FENCE.match(line)):
            opening, mark = index, fence[1]
        elif opening is not None and line.strip().startswith(mark) and not line.strip().strip(mark[0]):
            inside[opening : index + 1] = [True] * (index + 1 - opening)
            opening = None
    return inside


def commented(lines: list[str]) -> list[bool]:
    """Which lines are in a comment of several lines. As with code, it has to be closed."""
    inside = [False] * len(lines)
    opening, end = 0, ""
    for index, (line, is_code) in enumerate(zip(lines, fenced(lines), strict=True)):
        if end and end in line and "<!-- summary=" not in line:
            inside[opening : index + 1] = [True] * (index + 1 - opening)
            end = ""
        elif not (end or is_code) and (text := line.lstrip()).startswith(tuple(_COMMENTS)):
            start = next(filter(text.startswith, _COMMENTS))
            opening, end = index, "" if _COMMENTS[start] in text[len(start) :] else _COMMENTS[start]
    return inside


def inert(lines: list[str]) -> list[bool]:
    """Which lines are neither bullets nor headings, whatever they look like."""
    return [any(pair) for pair in zip(fenced(lines), commented(lines), strict=True)]
