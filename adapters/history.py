"""Where history is on this machine, by the agents' adapters and the config."""

import os
from collections.abc import Iterator
from pathlib import Path

from adapters import agent
from adapters.agent.places import Place
from core import state_files
from core.agents import AGENTS, GENERIC
from core.files import read_cache
from core.home import Home
from input.folders import entries_of, leaves

IMAGE_PATTERNS = ("*.[pP][nN][gG]", "*.[jJ][pP][gG]", "*.[jJ][pP][eE][gG]", "*.[gG][iI][fF]", "*.[wW][eE][bB][pP]")
DATABASES = (".db", ".vscdb")


def places(home: Home) -> list[Place]:
    """Each folder to watch, apart from project folders."""
    return agent_places(home) + document_places(home) + _image_places(home)


def history_files(home: Home) -> Iterator[os.DirEntry[str]]:
    for folder, matches in leaves(places(home) + project_places(home, project_folders(home))):
        yield from (entry for entry in entries_of(folder) if matches(entry.name) and entry.is_file())


def generic_folders(home: Home) -> list[tuple[str, Path]]:
    """The name and the folder of each generic adapter that is turned on."""
    entries = (entry for entry in home.config["agents"] if entry["adapter"] == GENERIC and entry["enabled"])
    named = ((entry["name"] or GENERIC, entry["transcripts"]["dir"]) for entry in entries)
    return [(name, configured_path(home, folder)) for name, folder in named if folder]


def configured_path(home: Home, path: str) -> Path:
    return home.root / os.path.expanduser(path)


def _watched(home: Home) -> Iterator[agent.Agent]:
    """An agent is watched in its usual place unless the config turns it off or names another."""
    for name in AGENTS:
        own = [entry for entry in home.config["agents"] if entry["adapter"] == name]
        if not own or any(entry["enabled"] and not entry["transcripts"]["dir"] for entry in own):
            yield agent.load(name)


def agent_places(home: Home) -> list[Place]:
    found = [place for tool in _watched(home) for place in tool.history()]
    named = (entry["transcripts"]["dir"] for entry in home.config["agents"] if entry["enabled"])
    return found + [(configured_path(home, folder), "**") for folder in named if folder]


def document_places(home: Home) -> list[Place]:
    return [(configured_path(home, folder), "**") for folder in home.config["documents.folders"] if folder]


def image_folders(home: Home) -> list[Path]:
    return [configured_path(home, folder) for folder in home.config["documents.describeImages"] if folder]


def _image_places(home: Home) -> list[Place]:
    """Allowing a folder's images is not asking for its other files to be read."""
    return [(folder, f"**/{pattern}") for folder in image_folders(home) for pattern in IMAGE_PATTERNS]


def project_folders(home: Home, earlier: list[str] | None = None) -> list[str]:
    """Some tools write into the project and keep no list of projects: these are the ones that we know of."""
    folders = [*read_cache(home.file(state_files.PROJECTS)), *home.config["projects.aliases"], *(earlier or ())]
    try:
        here = Path.cwd()
        folders += [str(here), *(str(above) for above in here.parents if os.path.exists(above / ".git"))]
    except OSError:
        pass  # The folder that we were started in is gone.
    return sorted(
        {str(Path(folder).expanduser()) for folder in folders if folder.startswith(("/", "~")) or ":" in folder}
    )


def project_places(home: Home, folders: list[str]) -> list[Place]:
    inside = [place for tool in _watched(home) for place in getattr(tool, "IN_PROJECT", ())]
    return [(Path(folder, below), pattern) for folder in folders for below, pattern in inside]
