"""Prints markdown, and lines that come with a style."""

from collections.abc import Iterable

from engine.cli.output import say, wrapped
from engine.recall.search import wording


def say_markdown(text: str) -> None:
    for line in text.split("\n"):
        say(line, "bold" if line.startswith("#") else "dim" if line.startswith("<!--") else "")


def say_lines(lines: Iterable[wording.Line]) -> None:
    for text, style in lines:
        for line in text.split("\n"):
            for number, part in enumerate(wrapped(line, 2)):
                say("  " * bool(number and line[0] in " >") + part, style)
