"""What a folder's path says of the repository that it was a worktree of."""

import os
import re
from typing import NamedTuple

from core.repository.names import lineage, normal_folder

_TREES = r"(?:git[-_]?)?(?:work[-_]?trees?|wts?)"
_BESIDE = rf"(?i)([^.].*?)[-_.]+(?:{_TREES}|trees)"  # api.worktrees/NAME
_SHARED = rf"(?i)\.?(?:[\w-]+-)?{_TREES}"  # worktrees/api/NAME
_TOOLS = ("conductor", "orca")  # Theirs is called `workspaces`, which anywhere else is just a folder of projects.
_AN_ID = r"(?i)[0-9a-f]{4}(?:-.*)?|[0-9a-f-]{6,}"
_NESTED = r"/(?:\.claude/worktrees|\.worktrees|\.conductor)/.*"
_A_HOME = r"(?i)(?:[a-z]:)?(?:/?|/root|/(?:home|users)/[^/]+)"


class Worktree(NamedTuple):
    top: str
    repository: str  # The name that the path gives it, in lower case. Empty if it gives none.
    family: str  # The folder of that repository's worktrees.


def is_a_home(folder: str) -> bool:
    return bool(re.fullmatch(_A_HOME, folder))


def below_home(folder: str) -> str | None:
    """`code/api` for that folder in anyone's home, on any system."""
    own = os.path.realpath(os.path.expanduser("~"))
    home = next((above for above in lineage(folder) if above == normal_folder(own) or is_a_home(above)), None)
    return folder[len(home) + 1 :].lower() if home else None


def around_nested(folder: str) -> str:
    """The repository that holds a worktree, for one that is kept inside it. Otherwise the folder itself."""
    outer = re.sub(_NESTED, "", folder)
    return folder if is_a_home(outer) else outer


def worktree_at(folder: str, branches: set[str]) -> Worktree | None:
    """For a folder at or below a worktree's top. `branches` are those that sessions there were on."""
    parts = folder.split("/")
    for n in range(len(parts) - 2, 0, -1):
        above, name, below = "/".join(parts[: n + 1]), parts[n], parts[n + 1 :]
        in_a_tool = parts[n - 1].startswith(".") or parts[n - 1] in _TOOLS
        if (beside := re.fullmatch(_BESIDE, name)) and beside[1].lower() not in ("claude", "codex", "git"):
            return Worktree(f"{above}/{below[0]}", beside[1].lower(), above)
        if re.fullmatch(_SHARED, name) or (name == "workspaces" and in_a_tool):
            return _in_shared_folder(above, below, branches)
    return _named_for_its_branch(folder, branches)


def _in_shared_folder(above: str, below: list[str], branches: set[str]) -> Worktree:
    first = f"{above}/{below[0]}"
    if len(below) == 1 or _is_branch(below[0], branches):
        return _named_for_its_branch(first, branches) or Worktree(first, "", first)
    if re.fullmatch(_AN_ID, below[0]):
        return Worktree(f"{first}/{below[1]}", below[1].lower(), f"{above}/{below[1]}")
    return Worktree(f"{first}/{below[1]}", below[0].lower().partition("__workspace")[0], first)


def _named_for_its_branch(folder: str, branches: set[str]) -> Worktree | None:
    """`api-fix-login` on the branch `fix/login`, or just `fix-login`."""
    if branches & {"main", "master"}:  # Git lets only one working tree have a branch, and the checkout has these.
        return None
    parent, _, name = folder.rpartition("/")
    for ending in sorted(_folder_names(branches), key=len, reverse=True):
        if _dashed(name) == ending:
            return Worktree(folder, "", folder)
        if _dashed(name).endswith(f"-{ending}") and (repository := name[: -len(ending)].rstrip("-_.=+@")):
            return Worktree(folder, repository.lower(), f"{parent}/{repository}")
    return None


def _is_branch(name: str, branches: set[str]) -> bool:
    """Or the start of one: the branch `fix/login` can be the folder `fix/login`."""
    return _dashed(name) in _folder_names(branches) or any(branch.startswith(f"{name}/") for branch in branches)


def _folder_names(branches: set[str]) -> set[str]:
    return {_dashed(name) for branch in branches for name in (branch, branch.rpartition("/")[2])}


def _dashed(name: str) -> str:
    return re.sub(r"[\W_]", "-", name.lower())
