"""A guard's glob, which reads like a line of .gitignore."""

import os
from fnmatch import fnmatch

from core.repository import repository_at


def covers(glob: str, path: str, top: str) -> bool:
    """`top` is the folder at which a relative glob starts. A folder covers all that is in it."""
    glob = os.path.expanduser(glob).replace("\\", "/").rstrip("/")
    if os.path.isabs(glob):
        return _begins(_parts(glob), _parts(path))
    above, parts = _parts(top), _parts(path)
    if parts[: len(above)] != above:
        return "/" not in glob and fnmatch(parts[-1], glob)
    return _begins(_parts(glob if "/" in glob else f"**/{glob}"), parts[len(above) :])


def from_top(glob: str, cwd: str) -> str:
    """As typed in some folder of a repository, to a glob that holds in each of its checkouts."""
    repository = repository_at(cwd)
    top, first = repository.top if repository else cwd, glob.partition("/")[0]
    is_here = os.path.exists(os.path.join(cwd, first)) and not os.path.exists(os.path.join(top, first))
    if not (os.path.isabs(glob) or first in (".", "..") or (is_here and "/" in glob.rstrip("/"))):
        return glob
    whole = os.path.normpath(os.path.join(cwd, glob))
    if not whole.startswith(os.path.join(top, "")):
        return whole
    inside = os.path.relpath(whole, top).replace("\\", "/")
    return inside if "/" in inside else f"./{inside}"


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]


def _begins(glob: list[str], parts: list[str]) -> bool:
    if not glob:
        return True
    if glob[0] == "**":
        return any(_begins(glob[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    # `[id].tsx` is a file's name more often than a choice of letters.
    return bool(parts) and fnmatch(parts[0], glob[0].replace("[", "[[]")) and _begins(glob[1:], parts[1:])
