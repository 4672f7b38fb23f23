"""Reads git's and ssh's configuration, to say where a remote really points."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from core.repository.names import host_and_path, is_folder, normal_folder, normal_remote

Settings = list[tuple[str, str, str, str]]  # Section, subsection, key and value, in the order read.

_MAX_INCLUDES = 5
_LINE = r'\s*(?:\[\s*([\w.-]+)(?:\s+"(.*?)")?\s*\])?\s*(?:([\w-]+)\s*=((?:[^"#;]|"[^"]*")*))?'


def read_small(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(1 << 20).decode("utf-8", "replace").removeprefix("\ufeff")
    except (OSError, ValueError):
        return ""


def git_settings(git_folder: str | None) -> Settings:
    """The system's and the user's settings, then those of a repository."""
    xdg = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    users = [named] if (named := os.environ.get("GIT_CONFIG_GLOBAL")) else [f"{xdg}/git/config", "~/.gitconfig"]
    system = [] if os.environ.get("GIT_CONFIG_NOSYSTEM") else [os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")]
    paths = [*map(os.path.expanduser, system + users), *([os.path.join(git_folder, "config")] if git_folder else [])]
    return [setting for path in paths for setting in _settings(path, git_folder, _MAX_INCLUDES)]


def remote_urls(settings: Settings) -> list[str]:
    """As they are written, `origin` first. Of a remote's several URLs, git fetches from the first."""
    urls: dict[str, str] = {}
    for section, name, key, value in settings:
        if (section, key) == ("remote", "url") and value:
            urls.setdefault(name, value)
    return [urls[name] for name in sorted(urls, key=lambda name: name != "origin")]


def rewritten(url: str, settings: Settings) -> str:
    """After the longest `insteadOf` that fits."""
    rules = [(short, full) for section, full, key, short in settings if (section, key) == ("url", "insteadof")]
    short, full = max((rule for rule in rules if url.startswith(rule[0])), key=lambda r: len(r[0]), default=("", ""))
    return full + url.removeprefix(short)


def remote_name(url: str) -> str:
    """With the host that an alias in ~/.ssh/config stands for."""
    parts = host_and_path(url)
    if parts and ("://" not in url or "ssh" in url.partition("://")[0]):
        url = f"ssh://{_ssh_host(parts[0])}/{parts[1]}"
    return normal_remote(url)


def recorded_remote(url: str | None) -> str | None:
    """None for a folder, or for an owner and a name without their host."""
    url = url and rewritten(url.strip(), git_settings(None))
    if not url or is_folder(url) or url.startswith((".", "file:")):
        return None
    if host_and_path(url):
        return remote_name(url)
    return normal_remote(url.lower()) if "." in url.partition("/")[0] and "/" in url else None


def _settings(path: str, git_folder: str | None, depth: int) -> Iterator[tuple[str, str, str, str]]:
    section = subsection = ""
    for line in read_small(path).replace("\r\n", "\n").replace("\\\n", "").split("\n"):
        wanted = "[" in line or section in ("remote", "url", "include", "includeif")
        if not (found := wanted and re.match(_LINE, line)):
            continue
        if found[1]:
            section, _, dotted = found[1].lower().partition(".")
            subsection = found[2] or dotted
        key, value = (found[3] or "").lower(), (found[4] or "").strip().replace('"', "").replace("\\\\", "\\")
        if key == "path" and depth and (section == "include" or _holds(subsection, path, git_folder)):
            yield from _settings(os.path.join(os.path.dirname(path), os.path.expanduser(value)), git_folder, depth - 1)
        elif key:
            yield section, subsection, key, value


def _holds(condition: str, config: str, git_folder: str | None) -> bool:
    """The condition of an `includeIf`. Only those on the repository's place are known."""
    kind, _, pattern = condition.partition(":")
    if kind not in ("gitdir", "gitdir/i") or not git_folder:
        return False
    pattern = os.path.expanduser(os.path.dirname(config) + pattern[1:] if pattern.startswith("./") else pattern)
    whole = normal_folder(os.path.realpath(pattern)) if os.path.isabs(pattern) else f"*/{pattern.rstrip('/')}"
    folder, whole = normal_folder(git_folder), whole + "/*" * pattern.endswith("/")
    return fnmatchcase(folder.lower(), whole.lower()) if kind == "gitdir/i" else fnmatchcase(folder, whole)


def _ssh_host(alias: str) -> str:
    names = _host_names(os.path.expanduser("~/.ssh/config"), alias.lower(), _MAX_INCLUDES)
    host = next(names, alias).replace("%h", alias)
    # A tunnel's end can stand for any server, and an address says less than the name that HTTPS uses too.
    is_address = not host.strip("0123456789.") or ":" in host
    return alias if host in ("localhost", "127.0.0.1") or (is_address and ("." in alias or ":" in host)) else host


def _host_names(path: str, alias: str, depth: int) -> Iterator[str]:
    applies = True
    for line in read_small(path).splitlines():
        keyword, *values = line.partition("#")[0].replace("=", " ").replace('"', "").split() or [""]
        if (keyword := keyword.lower()) in ("host", "match"):
            fitting = [value for value in values if fnmatchcase(alias, value.lower().lstrip("!"))]
            applies = keyword == "host" and bool(fitting) and not any(value[0] == "!" for value in fitting)
        elif applies and keyword == "hostname":
            yield from values
        elif applies and keyword == "include" and depth:
            import glob  # Few have such a line, and every search would pay for it.

            patterns = (os.path.join(os.path.expanduser("~/.ssh"), os.path.expanduser(value)) for value in values)
            for included in (name for pattern in patterns for name in sorted(glob.glob(pattern))):
                yield from _host_names(included, alias, depth - 1)
