"""The folders, remotes and globs that `projects.exclude` and `projects.aliases` name."""

import os
import re
import sys
from fnmatch import fnmatchcase
from functools import cached_property

from core.repository.names import host_and_path, is_folder, normal_folder, normal_remote
from core.repository.remotes import git_settings, remote_name, rewritten

_VARIABLE = r"\$\{(\w+)\}|\$(?:env:)?([A-Za-z_]\w*)|%([A-Za-z_]\w+)%"
_DEEPEST = 3  # Levels that `**` is followed on disk, which cannot be walked whole on each run.
_HOST = r"[\w*-]+(?:\.[\w*-]+)+(?:/|$)"


class Pattern:
    """Raises ValueError, with what to write instead, for text that could match nothing."""

    def __init__(self, text: str, names: tuple[str, ...] = ()) -> None:
        """`names` are the plain names that aliases give to projects."""
        given = expanded(text)
        if host_and_path(given) or (re.match(_HOST, given) and given[0] != "*"):
            given = re.sub(r"(?i)^(https?://[^/]+/[^/]+/.+?)/(?:tree|blob|-)/.*", r"\1", given)  # A page of it.
            spellings = [normal_remote(given).lower(), remote_name(rewritten(given, git_settings(None))).lower()]
            spellings.append(f"*/{normal_folder(given)}")  # It may be a folder with a dot in its name.
        elif is_folder(given) or given.startswith("*"):
            spellings = ["/*" if given == "/" else normal_folder(given).replace("\\", "/")]
        elif given in names:
            spellings = [given]
        else:
            raise ValueError("must be a whole path, such as ~/code/app, a remote, or a pattern that starts with *")
        if re.search(r"\{.*,.*\}", given) and not os.path.exists(given):
            raise ValueError("has a {list}. Write one rule for each")
        # All that is in a folder stands for the folder too: sessions start at its top.
        self._written = [re.sub(r"(?<=[^*])(?:/\*+)+$", "", spelling) for spelling in spellings]
        self.text = self._written[0]

    def matches(self, name: str) -> bool:
        """Whether it names this very folder or remote."""
        name = _folded(name)
        return any(name == spelling or fnmatchcase(name, spelling) for spelling in self._spellings)

    @cached_property
    def folders(self) -> list[str]:
        """Those on this disk that it names, with links followed."""
        written = self._written[0]
        if not os.path.isabs(written):
            return []
        found = [written]
        if re.search(r"[*?[]", written):
            import glob

            for spelling in {written.replace("/**/", "/" + "*/" * depth) for depth in range(_DEEPEST + 1)}:
                found += glob.glob(spelling)
        return [normal_folder(folder) for folder in map(os.path.realpath, found) if os.path.isdir(folder)]

    @cached_property
    def _spellings(self) -> set[str]:
        """Agents record real paths, so a link in the pattern is followed whether or not its end still exists."""
        written = [*self._written, *(name.replace("/**/", "/") for name in self._written)]
        real = [normal_folder(os.path.realpath(name)) for name in written if os.path.isabs(name)]
        return set(map(_folded, written + real + self.folders))


def expanded(text: str) -> str:
    """With `~` and variables replaced."""
    given = os.path.expanduser(re.sub(_VARIABLE, _value, text.strip().removeprefix("file://")))
    if given.startswith("~"):
        raise ValueError("starts with a ~ that names no home folder. Write ~/ or the whole path")
    return given


def _value(found: re.Match[str]) -> str:
    name = found[1] or found[2] or found[3]
    value = os.environ.get(name) or (os.path.expanduser("~") if name in ("HOME", "USERPROFILE") else "")
    if not value and os.path.exists(os.path.expanduser(found.string)):
        return found[0]  # The folder has such a name.
    if not value:
        raise ValueError(f"uses the variable {name}, which is not set. Write the folder out")
    return value


def _folded(name: str) -> str:
    return name.lower() if sys.platform in ("darwin", "win32") else name
