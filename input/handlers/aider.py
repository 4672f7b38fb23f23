"""Aider's chat history: every session of a repository in one markdown file, with nothing escaped."""

import re
from collections.abc import Iterator
from itertools import groupby

from core.text import digest
from core.types import Session, Turn
from input.dates import local_time
from input.source import Source

_START = re.compile(r"^# aider chat started at (.*)$", re.MULTILINE)
_SPOKEN_COMMAND = re.compile(r"/(?:ask|code|architect|context)\s+")
_COMMAND = re.compile(r"/[\w-]+(?:\s|\Z)|!")
_FROM_AIDER = ("# Fix any errors below", "I ran this command:", "## Running: ", "What's wrong? Fix")
_EDIT = re.compile(
    r"(?:^\S+\n)?^```.*\n(?:\S+\n)?<{5,9} SEARCH\n(?s:.*?)(?:^>{5,9} REPLACE\n?(?:```)?|\Z)", re.MULTILINE
)


def claims(source: Source) -> bool:
    head = source.head.replace("\r", "")
    if source.path.name.endswith("aider.chat.history.md") or _START.match(head.lstrip()):
        return True
    return bool(_START.search(head) and re.search(r"(?m)^> Aider v\d.*  $", head)) and "SpecStory" not in head[:200]


def read(source: Source) -> Iterator[Session]:
    text = source.text()
    folder = str(source.path.parent) if source.path.name.startswith(".aider") and not source.archive else None
    pieces = ["", *_START.split(text)]
    for started, body in zip(pieces[::2], pieces[1::2], strict=True):
        if said := list(_speech(body)):
            name = f"{re.sub(r'[^0-9]', '', started) or 'undated'}-{digest(said[0].text)}"
            at = local_time(started)
            yield Session("aider", name, [Turn(turn.role, turn.text, at) for turn in said], folder)


def _speech(body: str) -> Iterator[Turn]:
    prompted, command = False, ""
    for kind, group in groupby(_labelled(body), key=lambda pair: pair[0]):
        text = "\n".join(line for _, line in group).strip()
        if kind == "user":
            # A command that calls the model logs its argument again, and `/help` the pages that it looked up.
            if command and (text == command.split(None, 1)[-1] or text.startswith("# Question:")):
                command = ""
                continue
            spoken, command = _SPOKEN_COMMAND.match(text), text if _COMMAND.match(text) and " " in text else ""
            prompted = bool(spoken or not _COMMAND.match(text))
            if prompted and text != "<blank>" and not text.startswith(_FROM_AIDER):
                yield Turn("user", text[spoken.end() :] if spoken else text)
        elif kind == "assistant" and prompted and (prose := re.sub(r"\n{3,}", "\n\n", _EDIT.sub("", text)).strip()):
            yield Turn("assistant", prose)


def _labelled(body: str) -> Iterator[tuple[str, str]]:
    """Two spaces tell a prompt from a reply's heading. Some versions wrote none, and editors trim them."""
    kind, ending = "tool", "  " if re.search(r"(?m)^####.*  $", body) else ""
    for line in body.split("\n"):
        if line.startswith("####") and not line[4:5].strip() and line.endswith(ending):
            kind, line = "user", line[5:].rstrip()
        elif line.startswith(">") and line[1:2] in ("", " ") and (line.endswith(ending) or kind != "assistant"):
            kind = "tool"
        elif kind != "tool" or not line:  # A notice can run on without its mark; a reply follows an empty line.
            kind = "assistant"
        yield kind, line
