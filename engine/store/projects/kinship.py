"""Weighs the signs that a project whose folders are gone is part of another. A wrong join leaks, so doubt says no."""

import os
import re
from collections.abc import Iterable
from datetime import datetime, timezone
from typing import NamedTuple

from core.projects import is_folder, project_name
from core.repository.history import has_commit, made_at
from core.text import count
from engine.store.projects.profiles import Profile

# How many telling files must be found in the other project, and what share of those that were edited.
BESIDE_IT, WORKTREE, SAME_BRANCH, LIKE_NAME, FILES_ALONE = (1, 0.5), (2, 0.5), (2, 0.5), (3, 0.75), (8, 0.8)
MANY = 10
WITHOUT_CHECKOUT = 0.4  # Only edited files can be compared then, so this much of the share is asked.


class Kin(NamedTuple):
    other: Profile
    sure: bool
    files: int
    why: str


def closest(stray: Profile, hosts: Iterable[Profile], edited: set[str]) -> Kin | None:
    """The project that it most likely belongs to, which is sure only if no other comes near.

    `edited` has the telling files of the worktrees that were kept with it, and its own.
    """
    found = [kin for other in hosts if other is not stray and (kin := _weighed(stray, other, edited))]
    sure = [kin for kin in found if kin.sure]
    # One that is gone too may itself be part of a checkout, so it must fit far better to come first.
    rank = sorted(sure or found, key=lambda kin: (-kin.files * (1 if kin.other.is_lost else 2), kin.other.is_lost))
    if not rank:
        return None
    best, rivals = rank[0], rank[1:]
    near = [kin for kin in rivals if not best.files or (kin.files * 2 > best.files and _rival(kin, best))]
    if near and best.sure:
        placed = [kin for kin in (best, *near) if _lies_by(stray, kin.other)]
        return placed[0] if len(placed) == 1 else best._replace(sure=False)
    return best


def _rival(kin: Kin, best: Kin) -> bool:
    return best.other.is_lost or not kin.other.is_lost


def _weighed(stray: Profile, other: Profile, edited: set[str]) -> Kin | None:
    shared = sum(map(other.has, stray.telling))
    laid_out = bool({tree.repository for tree in stray.worktrees} & other.names)
    same_folder = bool(stray.folders & {*other.folders, *other.checkouts})
    alike = laid_out or same_folder or _are_named_alike(stray, other)
    if not (alike or shared or any(info.commit for info in stray.sessions)):
        return None
    branch = any(
        name in other.branches or name in other.git_branches for name in stray.branches if _is_telling_branch(name)
    )
    own_signs = _of_a_folder if is_folder(stray.project) else _of_a_remote
    why = own_signs(stray, other, laid_out, same_folder)
    if not why and branch and (same_folder or (stray.worktrees and alike)) and is_folder(stray.project):
        why = "it was on one of its branches"
    needs = _files_needed(stray, other, alike, branch, laid_out or same_folder)
    files = f"it edited {count(shared, 'file')} of it"
    if (why and not _contradict(edited, other)) or any(_are_enough(stray, other, shared, need) for need in needs):
        return Kin(other, True, shared, why or files)
    if same_folder or laid_out or stray.names & other.names:
        return Kin(other, False, shared, "it was in the same folder" if same_folder else "it has the same name")
    likely = shared and (alike or branch or _are_enough(stray, other, shared, WORKTREE))
    return Kin(other, False, shared, files) if likely else None


def _of_a_folder(stray: Profile, other: Profile, laid_out: bool, same_folder: bool) -> str:
    if laid_out:
        return "it was one of its worktrees"
    if same_folder and not other.checkouts and (stray.worktrees or _days(stray) & _days(other)):
        return "it was in the same folder at the same time"
    return "it was at one of its commits" if _has_its_commits(stray, other) else ""


def _of_a_remote(stray: Profile, other: Profile, laid_out: bool, same_folder: bool) -> str:
    """Another remote is another project, unless the very same checkout has had both."""
    for top, checkout in other.checkouts.items() if laid_out or same_folder else ():
        made = datetime.fromtimestamp(made_at(checkout.git_folder), timezone.utc).isoformat()
        there = [info for info in stray.sessions if f"{info.cwd}/".startswith(f"{top}/")]
        if stray.project in checkout.remotes or any((info.first or "") > made for info in there):
            return "it is another remote of the same checkout"
    return ""


def _files_needed(stray: Profile, other: Profile, alike: bool, branch: bool, placed: bool) -> list[tuple[int, float]]:
    if not is_folder(stray.project):
        at_its_commit = _has_its_commits(stray, other)
        return [WORKTREE if branch or at_its_commit else LIKE_NAME] if placed and other.checkouts else []
    beside = {os.path.dirname(tree.top) for tree in stray.worktrees} & set(map(os.path.dirname, other.folders))
    is_worktree = stray.is_only_worktrees
    named = any(tree.repository for tree in stray.worktrees)  # Its path names a repository, which is not this one.
    signs = {
        BESIDE_IT: is_worktree and beside and not named,
        WORKTREE: is_worktree and (alike or not named),
        LIKE_NAME: alike,
        FILES_ALONE: other.checkouts,
    }
    return [need for need, holds in signs.items() if holds] + [SAME_BRANCH] * branch


def _are_enough(stray: Profile, other: Profile, shared: int, need: tuple[int, float]) -> bool:
    least, share = need
    if other.top_level:
        return shared >= max(least, share * len(stray.telling))
    return shared >= max(least, WITHOUT_CHECKOUT * share * min(len(stray.telling), len(other.telling)))


def _contradict(telling: set[str], other: Profile) -> bool:
    """The checkout has next to none of many files, or not even the folders of a few."""
    if len(telling) < 2 or not other.top_level:
        return False
    if len(telling) >= MANY:
        return sum(map(other.has, telling)) * MANY < len(telling)
    return not any(other.has(path) or ("/" in path and other.has(os.path.dirname(path))) for path in telling)


def _are_named_alike(stray: Profile, other: Profile) -> bool:
    """`api-2` or `api_old` for `api`, or a folder in one that is called `api`."""
    tops = {project_name(folder).lower() for folder in stray.folders}
    parents = {project_name(os.path.dirname(folder)).lower() for folder in stray.folders}
    if parents & other.names or stray.names & other.names:
        return True
    pairs = ((own, name) for own in stray.names | tops for name in other.names)
    return any(own.startswith(name) and not own[len(name) : len(name) + 1].isalpha() for own, name in pairs)


def _lies_by(stray: Profile, other: Profile) -> bool:
    """Its worktrees were kept beside that checkout, or in one folder with that project's."""
    beside = {f"{os.path.dirname(tree.family)}/{tree.repository}".lower() for tree in stray.worktrees}
    folders = {folder.lower() for folder in (*other.folders, *other.checkouts)}
    return bool(beside & folders or stray.families & other.families)


def _has_its_commits(stray: Profile, other: Profile) -> bool:
    commits = {info.commit for info in stray.sessions if info.commit}
    folders = {checkout.git_folder for checkout in other.checkouts.values()}
    return bool(commits) and all(any(has_commit(git, commit) for git in folders) for commit in commits)


def _is_telling_branch(branch: str) -> bool:
    """`fix/login` could be anywhere, and bots open the same branch in every repository."""
    return len(re.findall(r"[^\W_]+", branch)) >= 3 and not branch.startswith(("dependabot/", "renovate/", "release"))


def _days(profile: Profile) -> set[str]:
    return {at[:10] for info in profile.sessions for at in (info.first, info.last) if at}
