"""Which lines of code define a name. One that the repository only used belongs to somebody else."""

import re

_SOURCE = """c cc cjs clj cpp cs dart ex exs go h hpp hs java js jsx kt lua m mjs php pl proto py rb rs scala sh
    sql svelte swift ts tsx vue zig"""
SOURCE_FILES = [f"*.{extension}" for extension in _SOURCE.split()]
SCRIPT_FILES = ["*package.json", "*composer.json", "*deno.json", "*[Mm]akefile", "*.mk", "*[Jj]ustfile", "*mise.toml"]

_MODIFIERS = r"(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|static|final|async)\s+)"
_SYMBOL = re.compile(
    rf"""(?x)
      \s*{_MODIFIERS}*(?:(?:abstract|data|sealed|unsafe|const|local)\s+)?
        (?:def|defp|defmodule|class|function\*?|fn|fun|func|struct|enum|trait|interface|module|message|macro_rules!)
        \s+(?:\([^()]*\)\s*|self\.)?(\w+)
    | (?:\s*{_MODIFIERS}+|)(?:const|let|var|val|type|static|\#define)\s+(\w+)\b(?!.*\brequire\()
    | (?:\s*self\.)?(\w+)\s*(?::[^=]+)?=(?!=)                      # A constant at the top level, or an attribute.
    | \s*{_MODIFIERS}+(?:[\w<>\[\],.?]+\s+){{0,3}}(\w+)\s*[(:=;]    # A member.
    | \s*(\w+)\([^()]*\)\s*(?::[^=;()]+)?\{{\s*$                   # A method, or a shell function.
    | (?:\w+[\s*]+){{1,4}}(?:\w+::)?(\w+)\([^;]*$                   # A function in C.
    | (?i:create\s+table\s+(?:if\s+not\s+exists\s+)?)"?(\w+)
    """,
    re.ASCII,
)
_SCRIPT = re.compile(r'\s*"([\w:-]+)"\s*:\s*"(?![\^~]?\d)|\[tasks\."?([\w:-]+)|@?([\w-]+)(?: [^:=]*)?:(?!=)', re.ASCII)
_COMMAND = re.compile(r'\s*"[\w:-]+"\s*:\s*"([^"]+)",?\s*$')
_LONGEST_LINE = 400  # Longer ones are generated.


def symbol_defined(line: str) -> str | None:
    return _named(_SYMBOL, line)


def script_defined(line: str) -> str | None:
    return _named(_SCRIPT, line)


def command_defined(line: str) -> str | None:
    """What a script in a JSON manifest runs."""
    return _named(_COMMAND, line)


def _named(pattern: re.Pattern[str], line: str) -> str | None:
    found = pattern.match(line) if len(line) <= _LONGEST_LINE else None
    return next(filter(None, found.groups())) if found else None
