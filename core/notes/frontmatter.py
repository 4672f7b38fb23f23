"""The little YAML that notes need: our keys as editors may have rewritten them, and other keys untouched."""

import json
import re

from core.errors import BadNote

REVISION = "mem-revision"
OURS = ("format", "title", "project", "updated", "keywords", "sources", "conflicts", REVISION)

_KEY = re.compile(r"([A-Za-z_][\w-]*):(?:\s|$)")
_PLAIN = re.compile(r"[^\W\d_][\w./-]*(?:(?::| |, )[\w./-]+)*")
_NOT_TEXT = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_IN_QUOTES = re.compile(r"""(?:^|:)\s*(?:"(?:[^"\\]|\\.)*\\?|'(?:[^']|'')*)\Z""")  # A wrapped value is not yet closed.
_FLOW_ITEM = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^,]+)""")


def split(lines: list[str]) -> tuple[dict[str, list[str]], list[str], list[str]]:
    """(our keys with their lines, the user's frontmatter lines, the body)."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not lines or lines[start].rstrip() != "---":
        if any(re.match(r"format: \d+\s*$|sources:(?: \[\])?\s*$", line) for line in _up_to_a_rule(lines, start)):
            raise BadNote("its frontmatter does not open with a `---` line at the top of the file")
        return {}, [], lines
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() == "---"), None)
    if end is None or _holds_a_fact(lines[start:end], lines[end:]):
        raise BadNote("its frontmatter has no closing `---` line")
    first = next((line for line in lines[start + 1 : end] if line.strip() and not line.lstrip().startswith("#")), "")
    if first.startswith((" ", "\t", "-")):  # Written back after our keys, it would become part of the last one.
        raise BadNote("its frontmatter does not begin with a key. Remove the indent or the dash from that line")
    ours: dict[str, list[str]] = {}
    theirs: list[str] = []
    current = theirs
    for line in lines[start + 1 : end]:
        key = _KEY.match(line)
        if key and key[1] in OURS:
            current = ours[key[1]] = [line[key.end() :]]
        elif line.lstrip().startswith("#") and current is not theirs and not _IN_QUOTES.search(" ".join(current[-12:])):
            theirs.append(line.lstrip())
        else:
            current = theirs if line[:1] not in ("", " ", "\t", "-") else current
            current.append(line)
    return ours, theirs, lines[end + 1 :]


def _holds_a_fact(head: list[str], rest: list[str]) -> bool:
    """Then the `---` that seems to close the frontmatter is a rule further down."""
    cited = (re.search(r" (\[\^\w{8}\])\s*$", line) for line in head if "[^" in line)
    marks = {f"{found[1]}:" for found in cited if found}
    return bool(marks) and any(line[:12] in marks for line in rest)


def _up_to_a_rule(lines: list[str], start: int) -> list[str]:
    """The lines that would be frontmatter, but for a lost `---` or something typed above it."""
    rules = [index for index, line in enumerate(lines) if line.rstrip() == "---"][:2]
    return lines[start : rules[-1]] if rules and "```" not in "".join(lines[: rules[-1]]) else []


def scalar(lines: list[str]) -> str:
    text = "\n".join(line.strip() for line in lines if line.strip())
    if len(text) > 1 and text[0] == text[-1] == '"':
        plain = _ESCAPE.sub(_unescaped, text[1:-1]).replace("\n", " ")
        return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes surrogate pairs.
    text = text.replace("\n", " ")
    if len(text) > 1 and text[0] == text[-1] == "'":
        return text[1:-1].replace("''", "'")
    return re.sub(r"^[>|][-+]? ", "", text)


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) > 1:
        return chr(min(int(code[1:], 16), 0x10FFFF))
    return "" if code == "\n" else " " if code in "ntr_NLP" else code


def strings(lines: list[str]) -> list[str]:
    text = " ".join(lines).strip()
    if text.startswith("-"):
        return [scalar([line.strip()[1:]]) for line in lines if line.strip().startswith("-")]
    return [scalar([item]) for item in _FLOW_ITEM.findall(text.removeprefix("[").removesuffix("]")) if item.strip()]


def mappings(lines: list[str]) -> list[dict[str, str]]:
    items: list[dict[str, list[str]]] = []
    value: list[str] = []
    column = 0
    for line in lines[1:]:
        if dash := re.match(r"\s*- +(?=\w+:)", line):
            items.append({})
            column = dash.end()
            line = " " * column + line[column:]
        key = _KEY.match(line, column) if items and not line[:column].strip() else None
        if key:
            value = items[-1][key[1]] = [line[key.end() :]]
        else:
            value.append(line)
    return [{key: scalar(value) for key, value in item.items()} for item in items]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def written(text: str) -> str:
    """Text as a YAML scalar: bare where that is safe."""
    return text if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT else quoted(text)


def flow(items: list[str]) -> str:
    return "[" + ", ".join(quoted(item) if "," in item or ":" in item else written(item) for item in items) + "]"
