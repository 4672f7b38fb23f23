"""What is said about a hit beside its text, in the same words for people and for agents."""

from core.files import Json
from core.projects import project_name

FILES_SHOWN = 4


def about(hit: Json) -> tuple[list[str], list[str]]:
    """Plain details, and warnings."""
    date = (hit["at"] or "undated")[:10]
    package = [f"said in {hit['package']}"] if hit.get("package") else []
    if hit["type"] == "turn":
        details = [date, *package, short_session(hit["session"]), *filter(None, [hit["path"], touched(hit["files"])])]
        return details, [f"since replaced by {hit['superseded_by']}"] if hit["superseded_by"] else []
    details = [hit["kind"], date, *package, *[f"{hit['times']}x"] * (hit["times"] > 1), *["pinned"] * hit["pinned"]]
    if hit.get("linked"):
        details.append(f"decided in the linked project {project_name(hit['project'] or hit['scope'])}")
    if hit["author"]:
        details.append(f"from teammate {hit['author']}")
    elif hit["standing"] == "reported":
        details.append("remembered by an agent" if hit["by"] == "agent" else "reported, not said by the user")
    warnings = ["disputed"] * (hit["status"] == "disputed")
    if hit["superseded_by"]:
        how = "retired" if hit["superseded_by"] == "retired" else f"superseded by {hit['superseded_by']}"
        warnings.append(f"{how} on {hit['superseded_on']}" if hit["superseded_on"] else how)
    if hit.get("held_back"):
        warnings.append(f"held back, {hit['held_back']}")
    return [*details, hit["note"].rpartition("/")[2]], warnings


def short_session(key: str) -> str:
    """Enough of a UUID to tell it from others. Commands take any start of a session's id."""
    agent, _, name = key.partition(":")
    return f"{agent}:{name[:13]}" if len(name) == 36 and name.count("-") == 4 else key


def touched(files: list[str]) -> str:
    names = [path.replace("\\", "/").rpartition("/")[2] for path in files[-FILES_SHOWN:]]
    more = f" and {len(files) - len(names)} more" if len(files) > len(names) else ""
    return f"touched {', '.join(names)}{more}" if names else ""
