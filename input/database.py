"""Another program's SQLite database: read-only, and only the tables that hold conversation."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator

from core.errors import Unreadable
from input.source import Source

_CATALOGUE = ("sqlite_master", "sqlite_schema")


@contextlib.contextmanager
def opened(source: Source, allowed: tuple[str, ...] = ()) -> Iterator[sqlite3.Connection]:
    def authorise(action: int, table: str | None, *_: object) -> int:
        reads = action == sqlite3.SQLITE_READ and table in allowed + _CATALOGUE
        permitted = reads or action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
        return sqlite3.SQLITE_OK if permitted else sqlite3.SQLITE_DENY

    with source.on_disk() as path:
        # Even read-only, SQLite would leave -wal and -shm files beside a closed WAL database.
        closed_wal = source.raw_head[18:19] == b"\2" and not os.path.exists(f"{path}-wal")
        uri = f"{path.absolute().as_uri()}?mode=ro" + "&immutable=1" * closed_wal
        try:
            with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=5)) as db:
                db.text_factory = lambda data: data.decode("utf-8", "replace")
                db.set_authorizer(authorise)
                yield db
        except sqlite3.Error as error:
            raise Unreadable(f"the database is damaged, in use or in an unknown layout ({error})") from error


def has_tables(source: Source, *names: str) -> bool:
    with opened(source) as db:
        return set(names) <= {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
