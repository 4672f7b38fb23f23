"""Files as the config and the tombstones let them be read. It stores nothing, so it loads none of the stores."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from adapters.history import configured_path, document_places, generic_folders
from core import state_files
from core.files import Json, read_cache
from core.home import Home
from core.projects import Projects
from core.text import count
from core.tombstones import Tombstones
from core.types import Session
from input.distill import distill
from input.forgotten import without_forgotten
from input.source import Source
from input.speech.templates import Templates


def aside_line(aside: Counter[str]) -> str:
    kinds = "; ".join(f"{reason} ({number:,})" for reason, number in aside.most_common())
    return f"Passed over {count(aside.total(), 'file')} with no history: {kinds}."


def open_source(home: Home, path: Path) -> Source:
    """A file, with what the config says of the folder that holds it."""
    tool = next((name for name, folder in generic_folders(home) if path.is_relative_to(folder.resolve())), None)
    folders = (folder.resolve() for folder, _ in document_places(home))
    watched = next((folder for folder in folders if path.is_relative_to(folder)), None)
    mappings = _stored_mappings(home, tool) if tool else []
    return Source(path, tool=tool, format=_chosen_format(home, path), watched=watched, mappings=mappings)


def permitted(source: Source, projects: Projects, tombstones: Tombstones) -> Iterator[Session]:
    """A file's sessions, without what the user excluded or forgot."""
    for session in distill(source):
        if projects.excludes_session(session) or projects.excludes(session.path):
            source.cursor["excluded"] = True
        elif not tombstones.forgot_session(session.key):
            yield without_forgotten(session, tombstones)


def learned_templates(home: Home) -> Templates | None:
    """None if the cache is missing or damaged."""
    try:
        record = read_cache(home.file(state_files.TEMPLATES))
        return Templates(record) if record else None
    except (KeyError, TypeError):
        return None


def _chosen_format(home: Home, path: Path) -> str | None:
    for entry in home.config["agents"]:
        folder, name = entry["transcripts"]["dir"], entry["transcripts"]["format"]
        if entry["enabled"] and folder and path.is_relative_to(configured_path(home, folder).resolve()):
            return None if name == "auto" else str(name).lower().replace("-", "_").replace("roo", "cline")
    return None


def _stored_mappings(home: Home, tool: str) -> list[Json]:
    """A layout whose proposal failed the check is stored as null, so that it is not paid for again."""
    return [mapping for mapping in read_cache(home.file(state_files.MAPPINGS)).get(tool, {}).values() if mapping]
