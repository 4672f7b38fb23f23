"""Two things that an editor does look like a deletion and are none: being in mid-save, and saving an older copy."""

import contextlib
import time
from pathlib import Path

from core.errors import BadNote
from core.files import Json
from core.home import Home
from core.notes import frontmatter
from core.notes.knowledge import Change, Knowledge, read_note_text
from core.notes.note import Note
from core.promotion import SAVING_SECONDS, is_being_saved
from core.runs import Runs
from core.types import Fact

MAX_READINGS = 20


def read_between_saves(home: Home, ledger: Json) -> Knowledge:
    """A fact counts as missing only if its note is still the same after a pause."""
    knowledge = Knowledge(home.knowledge)
    for _ in range(MAX_READINGS):
        if not (missing := _missing(knowledge, ledger)):
            break
        time.sleep(SAVING_SECONDS)
        if not any(is_being_saved(home, path, knowledge.as_read.get(path)) for path in missing):
            break
        knowledge = Knowledge(home.knowledge)
    return knowledge


def catch_up_stale_saves(home: Home, knowledge: Knowledge, ledger: Json) -> list[str]:
    """Make again the changes that an open editor never saw, and return the notes concerned."""
    stale = []
    for path, missing in _missing(knowledge, ledger).items():
        note = knowledge.notes.get(path)
        lost = missing - note.orphans.keys() - knowledge.tombstones.by_id.keys() if note else set()
        if note and lost and (unseen := _unseen(home, path, knowledge.as_read[path], lost)):
            for change in unseen:
                _make_again(knowledge, note, change, lost)
            stale.append(path)
    return stale


def _missing(knowledge: Knowledge, ledger: Json) -> dict[str, set[str]]:
    gone = {path: {name for name in facts if not knowledge.fact(name)} for path, facts in ledger.items()}
    return {path: names for path, names in gone.items() if names and path not in knowledge.unreadable}


def _text(path: Path) -> str | None:
    with contextlib.suppress(OSError):
        return read_note_text(path)
    return None


def _unseen(home: Home, path: str, text: str, lost: set[str]) -> list[Change]:
    """Someone who deletes a fact leaves the frontmatter as it is. An older copy has the frontmatter of its day."""
    runs, since, unseen, vintage = Runs(home), list[Change](), list[Change](), _vintage(text)
    for number in sorted((int(f.name) for f in home.backups.glob("*") if f.name.isdecimal()), reverse=True):
        earlier = _text(home.backups / f"{number:06}" / path)
        if earlier == text:
            return []  # Put back on purpose, as with `git restore`.
        if earlier and (run := runs.get(number)):
            own = [change for change in run.changes if change.path_after == path]
            since = own + since
            brought = (change.after for change in own if change.after and change.after.id in lost)
            if _vintage(earlier) == vintage and any(_would_show(fact, *vintage) for fact in brought):
                unseen = since
    return unseen


def _vintage(text: str) -> tuple[str, list[str]]:
    try:
        keys = frontmatter.split(text.removeprefix("\ufeff").splitlines())[0]
    except BadNote:
        keys = {}
    return frontmatter.scalar(keys.get("updated", []))[:10], frontmatter.strings(keys.get("sources", []))


def _would_show(fact: Fact, updated: str, sources: list[str]) -> bool:
    return any(receipt.session not in sources or (receipt.at or "")[:10] > updated for receipt in fact.receipts)


def _make_again(knowledge: Knowledge, note: Note, change: Change, lost: set[str]) -> None:
    """A fact that the user changed in the older copy stays as they left it."""
    assert change.after
    current = knowledge.fact(change.after.id)
    if current == change.before if current else change.after.id in lost:
        knowledge.put(change.after, knowledge.note_of(current.id) if current else note)
