"""What stands above a bullet can be part of what it says: "Never do these:", or the bullet that it is nested in."""

import re
from typing import NamedTuple

from core.language.negation import denies
from core.notes.markdown import standing_part, unescape
from core.text import one_line

LONGEST_LABEL = 8  # Words of a paragraph that leads a list without a colon.

# Compiled on first use: most notes have no line that needs them.
_REVERSES = (
    r"(?i)^no\s|\b(?:no longer|avoid\w*|don['’]?ts|forbidden|banned|prohibited|disallowed|off.limits|stop \w+ing"
    r"|anti-?patterns?|bad (?:idea|habit|practice|example)s?|mistakes|wrong|deprecated|obsolete|outdated"
    r"|out of date|rejected|abandoned|ruled out|nie(?:mals)?|nicht|verboten|vermeiden|jamais|ne pas|interdits?"
    r"|[eé]vit[ae]r|nunca|n[ãa]o|prohibido|никогда|нельзя|не)\b|禁止|不要|严禁|しない|いけない|금지|[❌🚫⛔]"
)
_LIMITS = (
    r"(?i)^(?:if|when|whenever|while|unless|until|before|after|during|on|in|for|old|maybe|later|someday)\b"
    r"|\b(?:only|except|ideas?|proposals?|proposed|drafts?|questions?|to.?dos?|archived?|ask|approval)\b|\?$"
)
_MARKS = r"^\[!\w+\][-+]? ?|(?<!\\)(?:\*\*|</?(?:details|summary|b|strong)>)|^[*_]+|(?<![\\*_])[*_]+$"
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r"\s*(?:[-=*_] *){3,}")
_TASK = re.compile(r"\[[ xX/-]\] ")


class Above(NamedTuple):
    words: tuple[str, ...]
    withdrawn: bool  # It is nested in something that is struck through or commented out.
    in_a_task: bool


class _Level(NamedTuple):
    depth: int
    words: str
    binds_all: bool = True  # Otherwise it only bears on what the user typed under it.


class LeadIns:
    """Is told a note's lines in order, and knows what bears on the next bullet."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._headings: list[_Level] = []
        self._items: list[_Level] = []
        self._paragraph = ""
        self._in_paragraph = False

    def line(self, line: str) -> None:
        """Any line that is no list item."""
        text = standing_part(line).lstrip("> ") if line.startswith(">") else standing_part(line)
        continues, self._in_paragraph = self._in_paragraph, False
        if (struck := _HEADING.match(line)) and "~~" in line and not standing_part(struck[2]).strip():
            self._heading(len(struck[1]), "")
            self._headings.append(_Level(len(struck[1]), ""))
        elif heading := _HEADING.match(text):
            self._heading(len(heading[1]), heading[2])
        elif _RULE.fullmatch(text):
            self._paragraph, self._items = self._paragraph if continues else "", []  # It may underline a heading.
        elif text.strip() and not (self._items and text[0] in " \t"):
            self._paragraph = f"{self._paragraph[-400:] if continues else ''} {text}"
            self._in_paragraph, self._items = True, []

    def item(self, lead: str, text: str, by_hand: bool) -> Above:
        """`text` is what stands of it. `by_hand` says that the user worded it."""
        depth, self._in_paragraph = indent_of(lead), False
        while self._items and self._items[-1].depth > depth - 2:  # One space more is a slip, not a level.
            self._items.pop()
        headings = [level.words for level in self._headings if level.binds_all or by_hand]
        parents = [level.words for level in self._items]
        self._items = [*self._items[-8:], _Level(depth, text)]
        words = tuple(filter(None, [*headings, _label(self._paragraph), *map(_plain, parents)]))
        is_withdrawn = not all([*parents, *(level.words for level in self._headings)])
        return Above(words, is_withdrawn, any(map(is_task, parents)))

    def _heading(self, depth: int, markup: str) -> None:
        words, is_title = _plain(markup), depth == 1 and unescape(markup.strip()) == self._title
        self._headings = [level for level in self._headings if level.depth < depth]
        self._paragraph, self._items = "", []
        if binds(words) or re.search(_LIMITS, words):
            self._headings.append(_Level(depth, words, binds(words) and not is_title))


def binds(heading: str) -> bool:
    """Whether no bullet under this heading means what it would mean alone."""
    return heading.endswith((":", "\uff1a")) or denies(heading) or bool(re.search(_REVERSES, heading))


def leads_in(line: str) -> bool:
    """Whether a line that is no list item would bear on a bullet that code put below it."""
    if heading := _HEADING.match(line):
        words = _plain(standing_part(heading[2]))
        return binds(words) or ("~~" in line and not words)
    return bool(_label(standing_part(line)))


def spelled_out(above: tuple[str, ...], text: str) -> str:
    """The bullet as one statement that can stand alone."""
    for words in reversed(above):
        lead = words.rstrip(".:\uff1a ") + ": "
        text = text if lead in text else lead + text
    return text


def is_task(markup: str) -> bool:
    return bool(_TASK.match(markup))


def indent_of(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip("> "))


def _label(paragraph: str) -> str:
    """The last sentence of a paragraph, if it introduces the list below."""
    if not paragraph:
        return ""
    last = re.split(r"(?<=[.!?]) ", _plain(paragraph))[-1]
    is_short = len(last.split()) <= LONGEST_LABEL and not last.endswith(".")
    points_down = re.search(r"(?i)\b(?:these|following|below)\b", last)
    return last if last.endswith((":", "\uff1a")) or ((is_short or points_down) and binds(last)) else ""


def _plain(markup: str) -> str:
    """Without emphasis, or the mark of a callout."""
    return unescape(re.sub(_MARKS, "", one_line(markup)[:600])).strip()
