"""What the user deleted or forgot. A tombstone holds anchors and hashes, never text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from core import fingerprints, state_files
from core.errors import MemError
from core.files import Json, dumps, parse_line, read_cache
from core.home import Home
from core.text import text_hash
from core.types import Anchor, Receipt, Turn, anchors_of

FOLDER = ".tombstones"
KEPT = "kept"  # The key of their copies in state/.
ERASED = "█"  # One per erased character, so that the spans of other receipts still fit.
# In place of a scope, these say that `hash` is the fingerprint of a text that is to be erased where it turns up.
ANYWHERE = "*"  # The user named it, so the facts that hold it go too.
ITS_VALUE = "?"  # It was the rare part of a forgotten fact.


@dataclass(frozen=True, slots=True)
class Tombstone:
    id: str  # The fact's id, or a hash for a tombstone that covers no single fact.
    why: str  # "deleted" keeps the fact out of the notes. "forgotten" also erases what it was read from.
    at: str
    hash: str = ""
    scope: str = ""  # Where the hash applies: the same words can be a fact of another project.
    anchors: tuple[Anchor, ...] = ()
    session: str = ""  # A whole session is forgotten.

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.id}.json"

    @property
    def is_of_a_text(self) -> bool:
        return self.scope in (ANYWHERE, ITS_VALUE)

    def is_of(self, wording: str) -> bool:
        """What was only deleted is still in the evidence, so a quick hash does for it."""
        if fingerprints.is_fingerprint(self.hash):
            return fingerprints.is_of(self.hash, wording)
        return self.hash == text_hash(wording)

    def render(self) -> str:
        spans = [[anchor.turn, anchor.start, anchor.end] for anchor in self.anchors]
        fields = {"id": self.id, "why": self.why, "at": self.at, "hash": self.hash, "scope": self.scope}
        return dumps({**fields, "anchors": spans, "session": self.session}) + "\n"


def parse_tombstone(record: Json) -> Tombstone:
    anchors = tuple(Anchor(str(turn), int(start), int(end)) for turn, start, end in record["anchors"])
    name, why, at, hashed, scope, session = (
        str(record[key]) for key in ("id", "why", "at", "hash", "scope", "session")
    )
    return Tombstone(name, why, at, hashed, scope, anchors, session)


def _kept(knowledge: Path) -> list[Tombstone]:
    """state/ has a copy of what was forgotten, since restoring knowledge/ from a backup takes the tombstones away."""
    try:
        return [*map(parse_tombstone, read_cache(Home(knowledge.parent).file(state_files.FORGOTTEN)).get(KEPT, ()))]
    except (KeyError, TypeError, ValueError):
        return []


class Tombstones:
    def __init__(self, knowledge: Path, strict: bool = True) -> None:
        """Readers are not `strict`, and pass over a damaged file."""
        self.by_id: dict[str, Tombstone] = {}
        self.of_texts: list[Tombstone] = []
        self._by_turn: dict[str, list[Tombstone]] = {}
        self._by_text: dict[tuple[str, str], list[Tombstone]] = {}
        self._sessions: set[str] = set()
        for path in sorted((knowledge / FOLDER).glob("[!.]*.json")):  # macOS leaves `._` files on some disks.
            try:
                self.add(parse_tombstone(parse_line(path.read_bytes()) or {}))
            except (KeyError, TypeError, ValueError) as error:
                if not strict:
                    continue
                raise MemError(
                    f"{path} is damaged. Restore it, or delete it and accept that what it covered may come back."
                ) from error
        forgotten = {stone.id for stone in self.by_id.values() if stone.why == "forgotten"}
        self.missing = [stone for stone in _kept(knowledge) if stone.id not in forgotten]
        for stone in self.missing:
            self.add(stone)

    def add(self, tombstone: Tombstone) -> None:
        self.by_id[tombstone.id] = tombstone
        if tombstone.is_of_a_text:
            self.of_texts.append(tombstone)
        slow = fingerprints.is_fingerprint(tombstone.hash)  # These cannot be looked up, and are tried in turn.
        self._by_text.setdefault((tombstone.scope, "" if slow else tombstone.hash), []).append(tombstone)
        if tombstone.session:
            self._sessions.add(tombstone.session)
        for turn in {anchor.whole.turn for anchor in tombstone.anchors}:
            self._by_turn.setdefault(turn, []).append(tombstone)

    def remove(self, stone_id: str) -> None:
        """For a deletion that is taken back."""
        del self.by_id[stone_id]
        for stones in (*self._by_text.values(), *self._by_turn.values()):
            stones[:] = [stone for stone in stones if stone.id != stone_id]

    def of_wording(self, scope: str, text: str) -> list[Tombstone]:
        slow = [stone for stone in self._by_text.get((scope, ""), ()) if stone.is_of(text)]
        return slow + self._by_text.get((scope, text_hash(text)), [])

    def forgot_session(self, session: str) -> bool:
        return session in self._sessions

    def covers(self, anchors: list[Anchor]) -> bool:
        stones = ((anchor, stone) for anchor in anchors for stone in self._by_turn.get(anchor.whole.turn, ()))
        return any(anchor.overlaps(other) for anchor, stone in stones for other in stone.anchors)

    def blocks(self, text: str, scope: str, receipts: tuple[Receipt, ...]) -> bool:
        """Whether a claim is something that was deleted. The user can bring it back by saying it again."""
        if not self.by_id:
            return False
        if self.covers(anchors_of(receipts)) or any(self.forgot_session(receipt.session) for receipt in receipts):
            return True
        at = max((stone.at for stone in self.of_wording(scope, text)), default=None)
        return at is not None and not any(r.role == "user" and (r.at or "") > at for r in receipts)

    def erased_in(self, turn: Turn) -> list[tuple[int, int]]:
        """The forgotten spans of a turn, which may be one part of the message that they were counted in."""
        here = Anchor(turn.id, 0, len(turn.text)).whole
        stones = (stone for stone in self._by_turn.get(here.turn, ()) if stone.why == "forgotten")
        anchors = (anchor.whole for stone in stones for anchor in stone.anchors if anchor.overlaps(here))
        return [(max(anchor.start - here.start, 0), anchor.end - here.start) for anchor in anchors]

    def scrub(self, turn: Turn) -> Turn:
        """The turn without its forgotten spans."""
        text = erased(turn.text, self.erased_in(turn)) if self._by_turn else turn.text
        return turn if text == turn.text else replace(turn, text=text)


def erased(text: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + ERASED * len(text[start:end]) + text[end:]
    return text
