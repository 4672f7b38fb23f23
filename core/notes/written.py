"""What code last wrote to the notes, against which everything that people and sync tools do there is told."""

from functools import cached_property
from pathlib import Path

from core import state_files
from core.files import Json, read_cache, read_json
from core.home import Home
from core.text import digest


def read_ledger(home: Home) -> Json:
    """For each note, the hash and anchors of the facts last written there."""
    return read_json(home.file(state_files.LEDGER))


def last_written(home: Home, path: str) -> Path:
    """Where the text of a note is kept, since a deletion leaves no other trace of it."""
    return home.file(state_files.WRITTEN).with_name(f"{digest(path, length=16)}.md")


def read_last_written(home: Home, path: str) -> str | None:
    try:
        return last_written(home, path).read_bytes().decode("utf-8", "replace")
    except OSError:
        return None


class Places:
    """The note that each fact was written to. The ledger is read only if something is out of the ordinary."""

    def __init__(self, root: Path) -> None:
        self.home = Home(root.parent)

    @cached_property
    def of(self) -> dict[str, str]:
        ledger = read_cache(self.home.file(state_files.LEDGER))
        return {fact_id: path for path, facts in ledger.items() if isinstance(facts, dict) for fact_id in facts}
