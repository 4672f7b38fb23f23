"""Files as the config and the tombstones let them be read. It stores nothing, so it loads none of the stores."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from core import state_files
from core.files import Json, read_cache
from core.home import Home
from core.projects import Projects
from core.text import count
from core.tombstones import Tombstones
from core.types import Anchor, Session
from engine.compile.capture import document_places, generic_folders
from input.distill import distill
from input.source import Source


def aside_line(aside: Counter[str]) -> str:
    kinds = "; ".join(f"{reason} ({number:,})" for reason, number in aside.most_common())
    return f"Passed over {count(aside.total(), 'file')} with no history: {kinds}."


def open_source(home: Home, path: Path) -> Source:
    """A file, with what the config says of the folder that holds it."""
    tool = next((name for name, folder in generic_folders(home) if path.is_relative_to(folder.resolve())), None)
    folders = (folder.resolve() for folder, _ in document_places(home))
    watched = next((folder for folder in folders if path.is_relative_to(folder)), None)
    return Source(path, tool=tool, watched=watched, mappings=_stored_mappings(home, tool) if tool else [])


def permitted(source: Source, projects: Projects, tombstones: Tombstones) -> Iterator[Session]:
    """A file's sessions, without what the user excluded or forgot."""
    for session in distill(source):
        if projects.excludes(session.cwd) or projects.excludes(session.path):
            source.cursor["excluded"] = True
        elif not tombstones.forgot_session(session.key):
            if tombstones.covers([Anchor(session.key, 0, 1)]):  # Its title was forgotten.
                session = replace(session, title=None, summary=None, branch=None, files=[])
            yield replace(session, turns=[tombstones.scrub(turn) for turn in session.turns])


def _stored_mappings(home: Home, tool: str) -> list[Json]:
    """A layout whose proposal failed the check is stored as null, so that it is not paid for again."""
    return [mapping for mapping in read_cache(home.file(state_files.MAPPINGS)).get(tool, {}).values() if mapping]
