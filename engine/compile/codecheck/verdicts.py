"""Writes state/held_back.json, and knows which of its verdicts still stand."""

import contextlib
from pathlib import Path

from core import held_back, state_files
from core.files import Json, dumps, read_cache, write_json
from core.held_back import Hold
from core.home import Home
from core.notes.listing import note_paths
from core.text import digest
from engine.recall.search.index import file_stamp

GONE, CLASH = "gone", "clash"


class Verdicts:
    """Those of one kind in one project."""

    def __init__(self, home: Home, kind: str, scope: str) -> None:
        self._home, self._kind, self._scope = home, kind, scope
        self._file = Path(str(home.file(state_files.CODE_CHECKED)).replace("*", f"{kind}-{digest(scope)}"))
        self._cache = read_cache(self._file)
        self.memo: Json = self._cache.get("memo", {})

    @property
    def any(self) -> bool:
        return bool(self._split()[0])

    def stand(self, inputs: object) -> bool:
        """The stamp covers the verdicts too, so any that were lost or overwritten are reached again."""
        return self._cache.get("stamp") == digest(inputs, dumps(self._split()[0]))

    def replace(self, holds: dict[str, Hold], inputs: object) -> None:
        """With `inputs` None, the work is to be taken up again."""
        before, others = self._split()
        own = {key: {**hold._asdict(), "scope": self._scope} for key, hold in sorted(holds.items())}
        if dumps(own) != dumps(before):
            write_json(held_back.file_of(self._home), others | own)
        self.keep_memo("" if inputs is None else digest(inputs, dumps(own)))

    def keep_memo(self, stamp: str = "") -> None:
        with contextlib.suppress(OSError):
            write_json(self._file, {"stamp": stamp, "memo": self.memo})

    def _split(self) -> tuple[Json, Json]:
        """Its own records, and all others."""
        found = read_cache(held_back.file_of(self._home)).items()
        records = {key: record for key, record in found if isinstance(record, dict)}
        own = {key: r for key, r in records.items() if r.get("scope") == self._scope and r.get(self._kind)}
        return own, {key: record for key, record in records.items() if key not in own}


def notes_stamp(home: Home, scope: str) -> list[str]:
    return [file_stamp(str(home.knowledge / path)) for path in note_paths(home.knowledge, [scope])]
