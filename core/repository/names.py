"""One spelling for each folder and each remote."""

import re
import unicodedata

_WINDOWS = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\")
# These are compiled on first use, which for a search is often never.
_URL = r"(?i)(?:[\w+.-]+::)?(?:[a-z0-9+]+://(?:[^/]*@)?([^/:]+|\[.*?\])(?::\d*)?/|(?:[^/@]+@)?([^/:\\]{2,}):(?!//))(.+)"
# Hosts that serve one repository under several addresses.
_SAME = (
    (r"^(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)/", r"\1/"),
    (r"^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/([^/]+/[^/]+)/", r"dev.azure.com/\1/_git/"),
    (r"^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?", r"dev.azure.com/\1/"),
    (r"^(dev\.azure\.com/[^/]+)/_git/([^/]+)$", r"\1/\2/_git/\2"),
    (r"^([^/]*(?:bitbucket|stash)[^/]*)/scm/(?=[^/]+/[^/]+$)", r"\1/"),
)


def is_folder(name: str) -> bool:
    return name.startswith(("/", "\\\\")) or name[1:2] == ":"


def normal_folder(folder: str) -> str:
    """Composed characters, forward slashes, and lower case on Windows."""
    folder = unicodedata.normalize("NFC", folder)
    if _WINDOWS.match(folder):
        folder = folder.replace("\\", "/").lower()
    return folder.rstrip("/") or "/"


def lineage(name: str) -> list[str]:
    """A folder, then each folder above it. Of a remote: the repository, its owner, its host."""
    parts = normal_folder(name).split("/")
    return [above for n in range(len(parts), 0, -1) if (above := "/".join(parts[:n]))]


def host_and_path(url: str) -> tuple[str, str] | None:
    """None for a folder or a plain name."""
    found = None if url.startswith("file:") else re.fullmatch(_URL, url.strip())
    return (found[1] or found[2], found[3].lstrip("/")) if found else None


def normal_remote(url: str) -> str:
    """`git@github.com:Acme/api.git` and `https://token@github.com/acme/api?key=1` are both `github.com/acme/api`."""
    parts = host_and_path(url)
    name = "/".join(parts).lower() if parts else url.strip().removeprefix("file://")
    return respelled(normal_folder(name)).removesuffix(".git").rstrip("/")


def respelled(name: str) -> str:
    """A project's name as it is written today. Release 0.1.0 kept a remote's query, and a helper's whole URL."""
    if is_folder(name) or "/" not in name:
        return name
    _, helped, url = name.partition("/:")
    if helped and host_and_path(url):
        return normal_remote(url)
    name = name.partition("?")[0].rstrip("/").removesuffix(".git")
    if not name.startswith(("github.com/", "gitlab.com/")):
        for pattern, same in _SAME:
            name = re.sub(pattern, same, name)
    return name
