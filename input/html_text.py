"""The text that a reader of an HTML page sees."""

import re
from html import unescape

_UNSEEN = {"template", "noscript", "svg", "nav", "title"}
_BLOCKS = {"p", "div", "ul", "ol", "dl", "table", "pre", "blockquote", "section", "article", "header", "footer", "hr"}
_OPENINGS = {"br": "\n", "li": "\n- ", "tr": "\n", "dt": "\n", "dd": "\n", "td": " | ", "th": " | "}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_VOID = {"br", "hr", "img", "input", "meta", "link", "area", "col", "embed", "source", "wbr"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# Whatever is never closed runs to the end, as in a browser, so nothing is read twice. The standard library's parser
# starts again at each "<", which takes minutes on a page that is cut short or hostile.
_ATTRIBUTES = r"""(?:[^>=]+|=\s*(?:"[^"]*"?|'[^']*'?)?)*"""
_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|<(?P<raw>script|style)(?=[\s/>])(?:[^<>]*/>|.*?(?:</(?P=raw)\b[^>]*>?|\Z))"
    rf"|<(?P<closing>/?)(?P<tag>[a-z][^\s/>]*)(?P<attributes>{_ATTRIBUTES})>?"
    r"|<[!?/][^>]*>?",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*("[^"]*"?|'[^']*'?|\S*))?""")
_LONG_NUMBER = re.compile(r"&#\d{9,};?")  # No character has one, and Python refuses to convert the longest.


def html_text(markup: str) -> str:
    """Headings and list items are marked as in markdown, and blocks are set apart by an empty line."""
    reader, position = _Reader(), 0
    for found in _MARKUP.finditer(markup):
        reader.text(markup[position : found.start()])
        position = found.end()
        if tag := (found["tag"] or "").lower():
            if not found["closing"]:
                reader.open(tag, _is_hidden(found["attributes"]))
            if found["closing"] or found[0].endswith("/>"):
                reader.close(tag)
    reader.text(markup[position:])
    lines = (line.strip().removeprefix("| ") for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^-\n+", "- ", "\n".join(lines))).strip()


def _is_hidden(attributes: str) -> bool:
    pairs = ((name.lower(), value) for name, value in _ATTRIBUTE.findall(attributes))
    return any(name == "hidden" or (name == "style" and _HIDDEN_STYLE.search(value)) for name, value in pairs)


class _Reader:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._unseen: list[str] = []  # The element that hides its content, once for each level of it.
        self._verbatim = False

    def open(self, tag: str, hidden: bool) -> None:
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN or (hidden and tag not in _VOID):
            self._unseen.append(tag)
        elif tag in _HEADINGS:
            self.pieces.append(f"\n\n{_HEADINGS[tag]} ")
        else:
            self._verbatim |= tag == "pre"
            self.pieces.append("\n\n```\n" if tag == "pre" else "\n\n" if tag in _BLOCKS else _OPENINGS.get(tag, ""))

    def close(self, tag: str) -> None:
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
        elif tag == "pre":
            self._verbatim = False
            self.pieces.append("\n```\n\n")
        elif tag in _BLOCKS or tag in _HEADINGS:
            self.pieces.append("\n\n")

    def text(self, markup: str) -> None:
        if markup and not self._unseen:
            text = unescape(_LONG_NUMBER.sub("\ufffd", markup))
            self.pieces.append(text if self._verbatim else re.sub(r"[ \t\r\n]+", " ", text))
