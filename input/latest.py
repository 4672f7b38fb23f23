"""How the sessions in a file stand now, in a time that does not grow with the file."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from core.files import Json
from core.types import Session, Turn
from input.activity import Activity, activity_in
from input.distill import distill
from input.source import Focus, Source

HEAD = 64 << 10  # Bytes.
END_SHARE = 64  # Of the reach, this part is read whole at a log's end, and as much again of the replies before it.
TURNS, LONGEST = 10, 20_000

_BLOCK = 256 << 10
_LINE_BYTES = 4000  # Of reach, what a line costs at least.
_TELLING = re.compile(
    rb'"(?:(?P<prompt>role":"user","content":(?:"[^<]|\[\{"type":"(?:text|image))|user_message"|UserMessage"'
    rb'|user\.message"|type":"user","content)'
    rb'|name":"(?:TodoWrite|TaskCreate|TaskUpdate|update_plan|ExitPlanMode|write_todos)"|task_started"'
    rb'|content":"(?:Task #|<command-m)|const \w+ ?= ?await tools\.update_plan|thread_rolled_back"'
    rb'|(?P<reply>type":"text"|agent_message"|AgentMessage"|assistant\.message"|name":"(?:Edit|Write|apply_patch)"))'
)
_AIDER = b"\n# aider chat started at "


@dataclass
class _Window(Source):
    held: bytes = b""

    def open(self, buffer: int = 0) -> IO[bytes]:
        return io.BytesIO(self.held)


def latest_in(
    source: Source, here: Callable[[str], bool], reach: int, prompts: int
) -> Iterator[tuple[Session, Activity]]:
    """The last sessions in folders that are `here`, with their opening and their end. Raises Unreadable.

    It looks back through `reach` bytes or so many `prompts`. A large file that has to be read whole is passed over.
    """
    focus = Focus(here, lambda session: _trimmed(session, prompts))
    source = replace(source, focus=focus)
    if source.size > HEAD + reach // END_SHARE and not source.raw_head.startswith(b"SQLite"):
        if held := _ends(source, reach, prompts):
            source = _Window(source.path, tool=source.tool, format=source.format, mappings=source.mappings, held=held)
            source.focus = focus
        elif source.size > reach // 4:
            return
    sessions = [session for session in distill(source) if not session.path]
    for session in sessions:
        alone = len(sessions) == 1 and source.opener
        yield session, activity_in(focus.records.get(session.id) or (_records(source) if alone else ()))


def _records(source: Source) -> Iterator[Json]:
    if source.path.suffix == ".jsonl":
        return source.records()
    return (value for value in source.values() if isinstance(value, dict))


def _ends(source: Source, reach: int, prompts: int) -> bytes:
    """Nothing for a file whose end cannot be understood without its middle."""
    with source.open() as file:
        if source.path.name.endswith("aider.chat.history.md"):
            file.seek(-reach // END_SHARE, io.SEEK_END)
            return b"".join(file.read().partition(_AIDER)[1:])
        if source.path.suffix != ".jsonl" or source.keys == {"kind", "v"} or not source.encoding.startswith("utf-8"):
            return b""
        head = file.read(HEAD) + file.readline()
        return head + b"".join(reversed(list(_telling(_backwards(file, len(head), source.size), reach, prompts))))


def _telling(lines: Iterator[bytes], reach: int, most: int) -> Iterator[bytes]:
    """From the last line back: all of the end, and then prompts, to-do lists and some replies."""
    passed, prompts, replies, end = 0, 0, 0, reach // END_SHARE
    for line in lines:
        found = _TELLING.search(line, 0, 900)
        prompts += bool(found and found["prompt"])
        if passed < end:
            yield line
        elif passed > reach or prompts > most:
            return
        elif found and (not found["reply"] or (replies := replies + len(line)) < end):
            yield line
        passed += len(line) if passed < end else max(len(line), _LINE_BYTES)


def _backwards(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    rest = b""
    while end > start:
        size = min(max(_BLOCK, len(rest)), end - start)
        end = file.seek(end - size)
        lines = io.BytesIO(file.read(size) + rest).readlines()
        rest = lines.pop(0) if end > start and lines else b""
        yield from reversed(lines)


def _trimmed(session: Session, most: int) -> Session:
    """Its opening, its last prompts with the reply before each, and its end. Redacting the rest would take longest."""
    turns = session.turns
    if not all(turn.at for turn in turns):  # Their ids then depend on every turn before.
        return session
    prompts = [number for number, turn in enumerate(turns) if turn.role != "assistant"]
    kept = {0, *prompts[:2], *(n - back for n in prompts[-most:] for back in (0, 1))}
    rewound = {name for pair in session.rewinds for name in pair}
    last = len(turns) - TURNS
    return replace(
        session, turns=[_clipped(t) for n, t in enumerate(turns) if n in kept or n >= last or t.id in rewound]
    )


def _clipped(turn: Turn) -> Turn:
    """At a space, so that no part of a secret is left that redaction would not know."""
    return turn if len(turn.text) <= LONGEST else replace(turn, text=turn.text[:LONGEST].rpartition(" ")[0])
