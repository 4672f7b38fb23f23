"""What a folder's git files say about it. Git itself is never run, and nothing is written."""

import os
import re
import unicodedata

_WINDOWS = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\")
# These are compiled on first use, which for a search is often never.
_REMOTE = r'(?m)^\s*\[remote "([^"]+)"\][^\[]*?^\s*url\s*=\s*"?([^\n"]+)'
_URL = r"(?i)(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:\\]{2,}):(?!//))(.+)"


def normal_folder(folder: str) -> str:
    """One spelling per folder: composed characters, forward slashes, and lower case on Windows."""
    folder = unicodedata.normalize("NFC", folder)
    if _WINDOWS.match(folder):
        folder = folder.replace("\\", "/").lower()
    return folder.rstrip("/") or "/"


def normal_remote(url: str) -> str:
    """`git@github.com:Acme/api.git` and `https://token@github.com/acme/api` are both `github.com/acme/api`."""
    found = re.fullmatch(_URL, url.strip())
    name = f"{found[1] or found[2]}/{found[3].lstrip('/')}".lower() if found else url.strip().removeprefix("file://")
    return normal_folder(name).removesuffix(".git").rstrip("/")


def find_repository(folder: str) -> tuple[str, str] | None:
    """(the working tree's top folder, the project) for a folder that is, or was, inside a repository."""
    if not os.path.isabs(folder):
        return None
    top, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    while not (common := _common_folder(top)):
        top, below = os.path.dirname(top), top
        if top in (below, home):  # A repository of dotfiles does not own every folder under the home.
            return None
    main = os.path.dirname(common) if os.path.basename(common) == ".git" else common
    return top, _remote(common, main) or normal_folder(main)


def linked_worktrees(top: str) -> list[str]:
    """The worktrees that a repository lists. One that was deleted stays listed until git prunes it."""
    listed = os.path.join(_common_folder(top) or top, "worktrees")
    entries = [os.path.join(listed, name) for name in os.listdir(listed)] if os.access(listed, os.R_OK) else []
    links = ((entry, _read(os.path.join(entry, "gitdir")).strip()) for entry in entries)
    return [os.path.dirname(os.path.realpath(os.path.join(entry, link))) for entry, link in links if link]


def _common_folder(top: str) -> str | None:
    git = os.path.join(top, ".git")
    if os.path.isfile(git):
        git = os.path.join(top, _read(git).removeprefix("gitdir:").strip())
    if not os.path.isdir(git):
        return None
    return os.path.realpath(os.path.join(git, _read(os.path.join(git, "commondir")).strip()))


def _remote(common: str, main: str, hops: int = 3) -> str | None:
    remotes = dict(re.findall(_REMOTE, _read(os.path.join(common, "config"))))
    url = remotes.get("origin") or next(iter(remotes.values()), None)
    if url is None:
        return None
    if re.fullmatch(_URL, url.strip()):
        return normal_remote(url)
    # A clone of a folder is the same project as that folder.
    source = os.path.realpath(os.path.join(main, url.strip().removeprefix("file://")))
    further = _common_folder(source)
    return (further and hops and _remote(further, source, hops - 1)) or normal_remote(source)


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(1 << 20)
    except OSError:
        return ""
