"""Cuts turns into numbered sentences, and packs those into chunks that fit a model."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from core.text import digest, one_line
from core.tombstones import ERASED
from core.types import Receipt, Turn
from core.vocabulary import Role
from input.speech.attribution import foreign_spans
from input.speech.span import Span

MAX_LINE = 500
CODE_LINES = 3  # Of a code block, enough to keep a command.
PASTE_CHARS = 3000
CONTEXT_LINES = 4

_SPEAKERS: tuple[Role | None, ...] = ("user", "pasted", None)
_SAME_SPEAKER = re.compile(rb"\x00+|\x01+|\x02+")
_SENTENCE_END = re.compile(r"""(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)(?<!\.\.)["')*]*\s+|(?<=[。！？])\s*""")
_LINE = re.compile(rf"[^\n{ERASED}]+")
_LIST_MARK = re.compile(r"\s*(?:(?:[-*+•]|\d{1,2}[.)]|#{1,6})\s+)*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(\w?)")
_LETTER = re.compile(r"[^\W_]")
_NARRATION = re.compile(
    r"(?i)(?:(?:now|next|first|ok(?:ay)?|good|great|perfect|then|finally)[,.!]? )*"
    r"(?:let me|let['’]s|i['’]ll|i will|i['’]m going to|now i|checking|running|looking at|reading)\b"
    r"|(?:now|next),? (?:add|update|run|fix|check|verify|remove|the)\b|(?:good|great|perfect|done|excellent)\W*$"
)
_SAYS_SOMETHING = re.compile(r"(?i)\b(?:because|since|instead|rather than|always|never|must|so that|requires?)\b|`")


@dataclass(frozen=True, slots=True)
class Line:
    session: str
    turn: Turn
    start: int
    end: int
    role: Role  # The turn's, except for what a user did not type.
    earlier: bool = False  # Read before, and shown again as context.

    @property
    def text(self) -> str:
        return one_line(self.turn.text[self.start : self.end])

    def receipt(self, context: bool = False) -> Receipt:
        turn = self.turn
        is_long = self.role == "user" and len(_SENTENCE_END.findall(turn.text[:2000])) >= 2
        copy = digest(turn.text) if is_long else ""
        return Receipt(
            self.role, turn.at, self.session, self.text, turn.id, self.start, self.end, turn.n, context, copy
        )


@dataclass(slots=True)
class Chunk:
    """Lines of one project, from one or more sessions."""

    project: str | None
    lines: list[Line] = field(default_factory=list)
    size: int = 0

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.size += _cost(line)

    def render(self) -> str:
        """Every spoken line starts with its number, so none can pass for a heading."""
        out: list[str] = []
        session, speaker = None, None
        for number, line in enumerate(self.lines, 1):
            if line.session != session:
                session, speaker = line.session, None
                out.append(f"=== SESSION ({(line.turn.at or 'undated')[:10]})")
            if (line.role, line.earlier) != speaker:
                speaker = (line.role, line.earlier)
                out.append(line.role.upper() + (" (already read)" if line.earlier else ""))
            out.append(f"{number} {line.text}")
        return "\n".join(out)

    def halves(self) -> list["Chunk"]:
        middle = len(self.lines) // 2
        return [Chunk(self.project, part, self.size // 2) for part in (self.lines[:middle], self.lines[middle:])]


def lines_of(session: str, turn: Turn) -> Iterator[Line]:
    """The sentences worth reading: no narration, and only the start of code blocks and pastes."""
    text, fence, code_lines, pasted = turn.text, "", 0, 0
    foreign = _foreign(turn)
    for found in _LINE.finditer(text):
        start, end = found.span()
        if (mark := _FENCE.match(found[0])) and "```" not in found[0][mark.end(1) :]:
            if not fence or (mark[1].startswith(fence) and not mark[2]):  # A block can hold fences of other kinds.
                fence, code_lines = "" if fence else mark[1], 0
            continue
        in_code = bool(fence)
        code_lines += in_code
        if in_code and code_lines > CODE_LINES:
            continue
        quoted = in_code or found[0].lstrip().startswith(">")
        for left, right, role in _spoken(turn, start, end, foreign):
            role = "pasted" if quoted and role == "user" else role
            pasted += right - left if turn.role == "pasted" or (in_code and role == "pasted") else 0
            if not (role == "pasted" and pasted > PASTE_CHARS) and not _is_narration(role, text[left:right]):
                yield Line(session, turn, left, right, role)


def context_lines(session: str, turns: Iterable[Turn]) -> list[Line]:
    """The end of what came before, since a bare "yes" means nothing without it."""
    return _as_context([line for turn in turns for line in lines_of(session, turn)])


def pack(project: str | None, passages: Iterable[list[Line]], budget: int) -> Iterator[Chunk]:
    """A session stays in one chunk if it can, so that a reversal is read together with what it reverses."""
    chunk = Chunk(project)
    for passage in passages:
        size = sum(map(_cost, passage))
        if chunk.lines and chunk.size + size > budget and (size <= budget or chunk.size > budget / 2):
            yield chunk
            chunk = Chunk(project)
        for index, line in enumerate(passage):
            if chunk.size + _cost(line) > budget and not chunk.lines[-1].earlier:
                yield chunk
                chunk = Chunk(project)
                for earlier in _as_context(passage[max(index - CONTEXT_LINES, 0) : index], budget // 8):
                    chunk.add(earlier)
            chunk.add(line)
    if chunk.lines:
        yield chunk


def _as_context(lines: list[Line], budget: int = 600) -> list[Line]:
    kept = lines[-CONTEXT_LINES:]
    while sum(map(_cost, kept)) > budget:
        kept.pop(0)
    return [Line(line.session, line.turn, line.start, line.end, line.role, earlier=True) for line in kept]


def _cost(line: Line) -> int:
    """In bytes, which track tokens across scripts better than characters do."""
    return len(line.turn.text[line.start : line.end].encode()) + 8


def _foreign(turn: Turn) -> bytearray:
    """For each character of a user's turn, its speaker's place in _SPEAKERS. Empty if the person typed it all."""
    spans = foreign_spans(turn.text) if turn.role == "user" else []
    spans += [Span(start, end, None) for start, end in turn.disowned]
    speakers = bytearray(len(turn.text) if spans else 0)
    for start, end, role in spans:
        speakers[start:end] = bytes([_SPEAKERS.index(role and "pasted")]) * (end - start)
    return speakers


def _spoken(turn: Turn, start: int, end: int, foreign: bytearray) -> Iterator[tuple[int, int, Role]]:
    """The sentences of a line, which also end where the speaker changes."""
    if not foreign:
        yield from ((left, right, turn.role) for left, right in _sentences(turn.text, start, end))
    for run in _SAME_SPEAKER.finditer(foreign, start, end):
        if role := _SPEAKERS[foreign[run.start()]]:
            yield from ((left, right, role) for left, right in _sentences(turn.text, *run.span()))


def _is_narration(role: Role, text: str) -> bool:
    return role == "assistant" and len(text) < 100 and bool(_NARRATION.match(text)) and not _SAYS_SOMETHING.search(text)


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    mark = _LIST_MARK.match(text, start, end)
    start = mark.end() if mark else start
    for stop in [*(found.end() for found in _SENTENCE_END.finditer(text, start, end)), end]:
        if stop < end and text.count("`", start, stop) % 2 and stop - start < MAX_LINE:
            continue  # Inside a code span.
        while start < stop:
            cut = stop if stop - start <= MAX_LINE else text.rfind(" ", start + 100, start + MAX_LINE) + 1
            cut = cut or start + MAX_LINE
            if _LETTER.search(text, start, cut):
                yield start, start + len(text[start:cut].rstrip())
            start = cut
