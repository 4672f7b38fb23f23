"""What flows through the pipeline: turns become atoms, and atoms become facts."""

from dataclasses import dataclass, field

from core.vocabulary import Role


@dataclass(frozen=True, slots=True)
class Turn:
    role: Role
    text: str
    at: str | None = None
    id: str = ""  # The client's own id, if that is unique across sessions. Distillation fills in a hash otherwise.
    n: int = 0  # Position in the session's evidence, set by the store.
    disowned: tuple[tuple[int, int], ...] = ()  # Spans that were found to be a program's after the turn was stored.


@dataclass(slots=True)
class Session:
    """What a handler read: a whole conversation, or the part after its cursor."""

    agent: str
    id: str
    turns: list[Turn] = field(default_factory=list)
    cwd: str | None = None
    branch: str | None = None
    title: str | None = None
    files: list[str] = field(default_factory=list)  # What the agent edited.
    # (first turn taken back, the turn that replaced it): everything from the one up to the other is retracted.
    rewinds: list[tuple[str, str]] = field(default_factory=list)
    # The place where a document lives, and its line in the index. Conversations have neither.
    path: str | None = None
    summary: str | None = None
    remote: str | None = None  # The URL of its repository, as the transcript records it.
    commit: str | None = None  # What was checked out when it began, if the transcript says.
    headless: bool = False  # The client recorded that a script or an app started it, which a person may be behind.

    @property
    def key(self) -> str:
        return f"{self.agent}:{self.id}"


@dataclass(frozen=True, slots=True)
class Anchor:
    """A span of characters in a turn. It outlives any wording of the fact."""

    turn: str
    start: int
    end: int

    @property
    def whole(self) -> "Anchor":
        """The same characters in the whole message, for a turn that is one part of it: `ID~START-END` and a letter."""
        turn, _, part = self.turn.rpartition("~")
        offset = part.partition("-")[0]
        if not (turn and offset.isdecimal()):
            return self
        return Anchor(turn, self.start + int(offset), self.end + int(offset))

    def overlaps(self, other: "Anchor") -> bool:
        one, two = self.whole, other.whole
        return one.turn == two.turn and one.start < two.end and two.start < one.end


@dataclass(frozen=True, slots=True)
class Receipt:
    role: Role
    at: str | None
    session: str
    quote: str
    turn: str = ""  # Empty when there is no conversation behind it, as with a hand edit.
    start: int = 0
    end: int = 0
    n: int = 0  # The turn's position, which orders turns that share a time.
    context: bool = False  # Shows where a name or number came from, but is not someone stating the fact.
    copy: str = ""  # Hash of a long prompt, so that sending the same prompt again does not count as news.

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.turn, self.start, self.end)


@dataclass(frozen=True, slots=True)
class Atom:
    """A claim with checked receipts, not yet merged."""

    id: str
    text: str
    kind: str
    receipts: tuple[Receipt, ...]
    project: str | None
    general: bool  # The user said it of all their work.
    by: str  # "rules" or "model".
    package: str = ""  # The monorepo package in which it was said. Worked out when it is merged, and not stored.
    about: str = ""  # The ids of the known facts that its reader says it ends or changes, with commas between.


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    text: str
    kind: str
    receipts: tuple[Receipt, ...]
    by: str = "model"  # Who worded it: "model", "rules", "edit" (the user), "agent" (through MCP) or "team".
    topic: str = ""  # Only while unfiled: the note that it will join,
    section: str = ""  # and the heading there.
    superseded_by: str = ""
    superseded_on: str = ""
    disputes: tuple[str, ...] = ()
    pinned: bool = False
    extra: tuple[tuple[str, str], ...] = ()  # Footnote attributes. core/notes/marks.py names them.

    @property
    def live(self) -> bool:
        return not self.superseded_by

    @property
    def status(self) -> str:
        return "superseded" if self.superseded_by else "disputed" if self.disputes else "current"

    @property
    def anchors(self) -> list[Anchor]:
        return anchors_of(self.receipts)


def anchors_of(receipts: tuple[Receipt, ...]) -> list[Anchor]:
    return [receipt.anchor for receipt in receipts if receipt.turn and not receipt.context]
