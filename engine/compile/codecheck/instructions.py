"""What a repository's instruction files tell every agent, sentence by sentence."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from core import sentinels
from core.files import decode
from core.text import one_line

MAX_BYTES = 256 * 1024
_FILES = (
    "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md",
    ".cursorrules", ".windsurfrules", ".clinerules",
)  # fmt: skip
_FOLDERS = (".claude/rules", ".cursor/rules", ".windsurf/rules", ".clinerules")

_UNSAID = re.compile(rf"(?s){sentinels.BEGIN}.*?(?:{sentinels.END}|\Z)|<!--.*?(?:-->|\Z)|~~[^\n~]+~~")
_FRONTMATTER = re.compile(r"(?s)\A---\s*\n.*?\n---")
_FOR_SOME_FILES = re.compile(r"(?m)^(?:paths:|globs: *\S|alwaysApply: *false|trigger: *(?!always_on)\w)")
_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(?:\[[ x]\] )?")
# Under such a heading or lead-in, a line does not mean what it says alone.
_COLOURS = re.compile(
    r"(?i)\b(?:not|never|avoid|bad|wrong|incorrect|anti-?patterns?|mistakes?|forbidden|prohibited|old|legacy"
    r"|deprecated|examples?|if|when|while|during|unless|only|inside"
    r"|(?:for|in)(?! (?:claude|codex|gemini|ai|agents?|coding|contributors|this (?:repo|project))))\b"
    r"|n['’]ts?\b|\w/|❌|🚫"
)


class Instruction(NamedTuple):
    place: str  # `CLAUDE.md:12`
    text: str  # A line of code starts with three backticks.
    is_general: bool  # No heading or lead-in narrows it, or turns it round.


def instruction_files(top: str) -> list[Path]:
    """Those in subfolders hold only there, so they outrank no fact about the whole project."""
    rules = (path for folder in _FOLDERS for path in sorted(Path(top, folder).glob("*.md*")))
    return [path for path in (*(Path(top, name) for name in _FILES), *rules) if path.is_file()]


def instructions_in(top: str) -> list[Instruction]:
    found: list[Instruction] = []
    for path in instruction_files(top):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            found += _read(path.relative_to(top).as_posix(), decode(file.read(MAX_BYTES)))
    return found


def _read(name: str, text: str) -> Iterator[Instruction]:
    head = _FRONTMATTER.match(text)
    is_scoped = bool(head and _FOR_SOME_FILES.search(head[0]))
    for pattern in (_FRONTMATTER, _UNSAID):
        text = pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
    above: dict[int, str] = {}  # The headings and lead-ins in force, by depth.
    for number, depth, block in _blocks(text):
        above = {level: words for level, words in above.items() if level < depth}
        is_general = not (is_scoped or any(map(_COLOURS.search, above.values())))
        words = one_line(block.replace("**", ""))
        for sentence in re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ", words):
            yield Instruction(f"{name}:{number}", sentence, is_general)
        if block.startswith("#") or words.endswith(":") or re.fullmatch(r"\*\*[^*]+\*\*", block):
            above[depth] = "" if depth == 1 and number < 5 else words  # The title says whom the file is for.


def _blocks(text: str) -> list[tuple[int, int, str]]:
    """Headings, paragraphs, list items and lines of code, each with its line number and how deep it lies."""
    blocks: list[tuple[int, int, str]] = []
    in_code = is_open = False
    for number, line in enumerate(text.split("\n"), 1):
        words, marker = line.strip(), _MARKER.match(line)
        is_fence = words.startswith(("```", "~~~"))
        in_code ^= is_fence
        if in_code or is_fence:
            blocks.append((number, 1000, f"``` {words}"))
        elif words.startswith("#"):
            blocks.append((number, len(words) - len(words.lstrip("#")), words))
        elif marker:
            blocks.append((number, 20 + len(line) - len(line.lstrip()), line[marker.end() :].strip()))
        elif words and is_open and len(blocks[-1][2]) < 2000 and (words[0].islower() or line[0] == " "):
            blocks[-1] = (*blocks[-1][:2], f"{blocks[-1][2]} {words}")
        elif words:
            blocks.append((number, 10, words))
        is_open = bool(words) and not (in_code or is_fence or words.startswith("#"))
    return blocks
