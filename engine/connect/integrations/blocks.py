"""The memory that stands in other tools' instruction files, and keeping it current."""

from pathlib import Path

from adapters.agent.wiring import Part
from adapters.history import configured_path
from core import sentinels, state_files
from core.agents import GENERIC
from core.files import read_cache
from core.home import Home
from core.repository import find_repository
from engine.connect import edits
from engine.connect.integrations import tool_files
from engine.recall.inject.build import build

_LEAST_ROOM = 1200


def record_file(home: Home) -> Path:
    return home.file(state_files.INTEGRATIONS)


def block_for(home: Home, part: Part, text: str) -> str:
    """A global file gets only what holds in every project. `text` is the file as it is, which a limit also counts."""
    injection = build(home, part.get("folder"), [Path(part["file"])])
    pointer = (
        f"For what is known about the project at hand, run `{home.command} inject --full`, or the MCP tool `context`."
    )
    room = part["limit"] - len(edits.without_block(text)) if part.get("limit") else None
    if not injection or (room is not None and room < _LEAST_ROOM):
        return f"{sentinels.BEGIN}\n{sentinels.defuse(pointer)}\n{sentinels.END}\n"
    if not part.get("folder"):
        injection.footer += f" {pointer}"
    if room is not None and len(injection.markdown()) > room:
        injection.fit(room - 200)  # CRLF adds a character to each line.
    return injection.markdown()


def generic_parts(home: Home) -> list[Part]:
    """The user named these files, so they are written wherever they are. One in a repository gets its memory."""
    parts = []
    for entry in home.config["agents"]:
        if entry["inject"]["file"] and entry["enabled"]:
            file = configured_path(home, entry["inject"]["file"])
            repository = find_repository(str(file.parent))
            inside = repository and not file.is_relative_to(home.root)
            folder = repository[0] if repository and inside else None
            parts.append({"name": entry["name"] or GENERIC, "file": str(file), "folder": folder, "named": True})
    return parts


def refresh_files(home: Home) -> list[str]:
    """Rewrite each block that is out of date, and return what went wrong. A block that the user deleted stays so."""
    records = read_cache(record_file(home)).values()
    set_up = [part for record in records for part in record["parts"] if part["kind"] == "memory"]
    problems = []
    for part in set_up + generic_parts(home):
        file = Path(part["file"])
        try:
            text = tool_files.read(file)
            if part.get("named") or edits.is_in(text, part):
                fresh = edits.with_block(text, block_for(home, part, text))
                if fresh != text and not (part.get("named") or part.get("tracked")) and tool_files.is_tracked(file):
                    raise edits.Refused("git now tracks it. Run `integrations setup --tracked` to allow that")
                tool_files.write(file, fresh)
        except (OSError, UnicodeError, edits.Refused) as error:
            problems.append(f"The memory in {file} was not updated: {getattr(error, 'strerror', None) or error}.")
    return problems
