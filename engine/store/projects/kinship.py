"""Decides which project a stray belongs to. A wrong join leaks, so what is in doubt is only suggested."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from core.projects import project_name
from core.text import count
from engine.store.projects.profiles import Profile
from engine.store.projects.signs import Signs

Need = tuple[int, float]  # How many of its telling files the other project must have, and what share of them.
ONE, FEW, SEVERAL, ALONE = (1, 0.5), (2, 0.5), (3, 0.75), (8, 0.8)
WITHOUT_CHECKOUT = 0.4  # Only edited files can be compared then, so this much of the share is asked.
MANY = 10


class Kin(NamedTuple):
    other: Profile
    sure: bool
    signs: Signs
    why: str


def closest(stray: Profile, hosts: Iterable[Profile], edited: set[str]) -> Kin | None:
    """The project that it most likely belongs to, which is sure only if no other comes near.

    `edited` has its telling files, and those of the worktrees that were kept with it.
    """
    found = [kin for host in hosts if host is not stray and (kin := _weighed(Signs(stray, host), edited))]
    if not found:
        return None
    best, *rivals = sorted([kin for kin in found if kin.sure] or found, key=_rank)
    if best.other.is_lost and not best.signs.files:  # Nothing can speak against it, so any namesake is a rival.
        rivals = [kin for kin in found if kin is not best and (kin.sure or kin.signs.laid_out)]
    near = [kin for kin in rivals if _comes_near(kin, best)]
    if not (near and best.sure):
        return best
    placed = [kin for kin in (best, *near) if kin.signs.kept_with_it]
    return placed[0] if len(placed) == 1 else best._replace(sure=False)


def _rank(kin: Kin) -> tuple[int, bool, str]:
    """One that is gone too may itself be part of a checkout, so it must fit far better to come first."""
    return -kin.signs.files * (1 if kin.other.is_lost else 2), kin.other.is_lost, kin.other.project


def _comes_near(kin: Kin, best: Kin) -> bool:
    may_be_part_of_it = kin.other.is_lost and not best.other.is_lost
    return not best.signs.files or (kin.signs.files * 2 > best.signs.files and not may_be_part_of_it)


def _weighed(signs: Signs, edited: set[str]) -> Kin | None:
    if not (signs.files or signs.named_alike or signs.commits):
        return None
    why = _proof_for_a_remote(signs) if signs.has_a_remote else _proof_for_a_folder(signs)
    by_files = f"it edited {count(signs.files, 'file')} of it"
    if why and not _contradict(edited, signs.host):
        return Kin(signs.host, True, signs, why)
    if any(_has_enough(signs, need) for need in _needs(signs)):
        return Kin(signs.host, True, signs, by_files)
    if signs.same_folder or signs.same_name:
        return Kin(signs.host, False, signs, "it was in its folder" if signs.same_folder else "it has the same name")
    likely = signs.files and (signs.named_alike or signs.branch or _has_enough(signs, FEW))
    return Kin(signs.host, False, signs, by_files) if likely else None


def _proof_for_a_folder(signs: Signs) -> str:
    is_worktree = signs.stray.is_only_worktrees
    if signs.laid_out:
        return "it was one of its worktrees"
    if signs.same_folder and (is_worktree or signs.same_folder_and_time):
        return "it was in its folder"
    if signs.same_name and signs.same_place_in_another_home:
        return "it was in the same place on another machine"
    if signs.branch and (signs.same_folder or (is_worktree and signs.named_alike)):
        return "it was on one of its branches"
    # Projects from one template share its commits.
    return "it was at one of its commits" if signs.commits >= (1 if is_worktree or signs.same_name else 2) else ""


def _proof_for_a_remote(signs: Signs) -> str:
    """Another remote is another project, unless one checkout has had both."""
    if not (signs.laid_out or signs.same_folder):
        return ""
    transferred = project_name(signs.stray.project) == project_name(signs.host.project)
    return "it is its earlier remote" if signs.same_checkout or signs.commits >= (1 if transferred else 2) else ""


def _needs(signs: Signs) -> list[Need]:
    """The more else speaks for it, the fewer files it takes."""
    if signs.has_a_remote:
        placed = (signs.laid_out or signs.same_folder) and signs.host.checkouts
        return [FEW if signs.branch or signs.commits else SEVERAL] if placed else []
    is_worktree = signs.stray.is_only_worktrees
    of_any = is_worktree and not any(tree.repository for tree in signs.stray.worktrees)  # Its path names no other.
    holds = {
        ONE: (of_any and signs.beside) or (signs.same_name and signs.on_another_machine),
        FEW: of_any or (is_worktree and signs.named_alike) or signs.branch,
        SEVERAL: signs.named_alike,
        ALONE: signs.host.checkouts,
    }
    return [need for need in holds if holds[need]]


def _has_enough(signs: Signs, need: Need) -> bool:
    (least, share), edited = need, len(signs.stray.telling)
    comparable = edited if signs.host.top_level else WITHOUT_CHECKOUT * min(edited, len(signs.host.telling))
    return signs.files >= max(least, share * comparable)


def _contradict(edited: set[str], host: Profile) -> bool:
    """The checkout has next to none of many files, or not even the folders of a few."""
    if len(edited) < 2 or not host.top_level:
        return False
    if len(edited) >= MANY:
        return sum(map(host.has, edited)) * MANY < len(edited)
    return not any(host.has(path) or ("/" in path and host.has(os.path.dirname(path))) for path in edited)
