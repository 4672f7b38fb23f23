"""One fact, or one excerpt, as an agent is handed it."""

from core import sentinels

STANDING, ONCE, STATED, FOUND, EXCERPT = "standing", "once", "stated", "found", "excerpt"
LINKED = "linked"  # A decision of a project that the user has linked.
LONGEST = 500  # Characters of a text that are shown.

_WHOSE = {STANDING: "the user's rule", ONCE: "the user asked once", STATED: "the user said", FOUND: "unverified"}
_WHOSE[LINKED] = "a linked project"


class Card:
    """Not a dataclass, which takes longer to import than a hook may run."""

    def __init__(self, id: str, text: str, section: str, labels: str, source: str) -> None:
        self.id = id
        self.text = text
        self.section = section
        self.labels = labels  # Its date, and what else must be said with it.
        self.source = source  # Its note, under knowledge/. Of an excerpt, the session.
        self.signature = ""  # Of the note, when it was read.
        self.group = ""  # What it is listed under at a session's start.
        self.package = ""
        self.pinned = False
        self.score = 0.0  # How much it matters to a session whose task is not known.

    @property
    def is_instruction(self) -> bool:
        return self.section in (STANDING, ONCE)

    @property
    def listed(self) -> str:
        """For under a heading that says whose word it is."""
        return f"{self._shown} ({self.id}, {self.labels})"

    @property
    def line(self) -> str:
        if self.section == EXCERPT:
            return f'- Excerpt, perhaps out of date. On {self.labels} the user wrote: "{self._shown}" ({self.id})\n'
        return f"- {self._shown} ({self.id}, {sentinels.defuse(self.labels)}, {_WHOSE[self.section]})\n"

    @property
    def _shown(self) -> str:
        return sentinels.defuse(self.text if len(self.text) <= LONGEST else f"{self.text[: LONGEST - 1]}…")

    def packed(self) -> bytes:
        fields = (self.id, self.text, self.section, self.labels, self.source, self.signature, self.group, self.package)
        return "\0".join([*fields, "1" * self.pinned, f"{self.score:.4f}"]).encode("utf-8", "surrogatepass")


def unpacked(record: str) -> Card:
    fields = record.split("\0")
    card = Card(*fields[:5])
    card.signature, card.group, card.package = fields[5:8]
    card.pinned, card.score = bool(fields[8]), float(fields[9])
    return card
