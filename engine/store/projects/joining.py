"""Joins each project whose folders are gone to the repository that the evidence points to."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from core.evidence import SessionInfo
from core.notes.knowledge import Knowledge
from core.projects import Projects, is_folder, scope_of
from core.projects.placing import place_session
from core.runs import Operation
from engine.store.project_moves import follow_names, move_notes
from engine.store.projects.kinship import closest
from engine.store.projects.profiles import Profile, add_checkouts_on_disk, profiles_of
from engine.store.workspace import Workspace

UNITE, SEPARATE = "unite", "separate"  # Operations. `project` is the old name, and `text` the one that it joins.


def join_strays(workspace: Workspace, knowledge: Knowledge) -> list[Operation]:
    """From stored evidence alone. The notes move in memory; put the operations in the run that promotes them."""
    sessions = workspace.evidence.sessions()
    operations = _join(workspace.projects, sessions)
    workspace.projects.save()  # If the run is never promoted, the notes follow all the same.
    move_notes(knowledge, workspace.projects, compare=False, stored={info.project or "" for info in sessions})
    return operations


def join_after_reading(workspace: Workspace, keys: set[str]) -> None:
    """It is a run only if notes move. A stray is weighed again only when these sessions tell something new of it."""
    projects, sessions = workspace.projects, workspace.evidence.sessions()
    follow_names(projects, (info.project for info in sessions if info.project))
    projects.save()
    if not any(_is_news(info, projects, workspace) for info in sessions if info.key in keys):
        return
    joined = Projects(workspace.home)  # Apart from the workspace's, whose reading of the notes would move them.
    operations = _join(joined, sessions)
    has_notes = any((workspace.home.knowledge / scope_of(operation.project)).is_dir() for operation in operations)
    knowledge = workspace.reconcile_notes() if has_notes else None
    joined.save()
    workspace.projects = joined
    if knowledge:
        move_notes(knowledge, joined)
        workspace.promote(knowledge, workspace.runs.new("join", operations))


def projects_if_read(projects: Projects, sessions: list[SessionInfo]) -> list[str | None]:
    """The project that each of these would be in, once stored. Nothing is saved."""
    placed = [replace(info, project=place_session(projects, info)) for info in sessions]
    _join(projects, placed)
    return [projects.of(info) for info in placed]


def strays_among(profiles: dict[str, Profile], projects: Projects) -> list[Profile]:
    """Worktrees first, and then the smallest, so that the larger of two keeps its name."""
    strays = [each for each in profiles.values() if each.folders and _is_stray(each, projects)]
    return sorted(strays, key=lambda each: (not each.worktrees, len(each.sessions), each.project))


def _is_news(info: SessionInfo, projects: Projects, workspace: Workspace) -> bool:
    """Most sessions are in a checkout whose project already has notes."""
    project = projects.of(info)
    in_place = info.cwd and os.path.isdir(info.cwd) and projects.resolve(info.cwd) == project
    return bool(project) and not (in_place and (workspace.home.knowledge / scope_of(project)).is_dir())


def _is_stray(profile: Profile, projects: Projects) -> bool:
    """Removing a worktree can leave its folder behind, with ignored files in it."""
    left_behind = is_folder(profile.project) and profile.is_repository and not profile.checkouts
    return (not profile.is_reached or left_behind) and profile.project not in projects.joins.apart


def _join(projects: Projects, sessions: list[SessionInfo]) -> list[Operation]:
    follow_names(projects, (info.project for info in sessions if info.project))
    profiles = profiles_of(projects, sessions)
    # A repository that was seen would have been known again, and an alias is the user's word.
    certain = {known.project for known in projects.checkouts.seen if known.stamp} | projects.alias_targets()
    strays = [stray for stray in strays_among(profiles, projects) if stray.project not in certain]
    if strays:
        add_checkouts_on_disk(profiles, projects, strays)
    for name in projects.joins.apart:
        if name in profiles and not profiles[name].checkouts:
            del profiles[name]
    operations: list[Operation] = []
    while found := list(_round(projects, profiles, strays)):  # Each join is evidence for the next.
        operations += found
    return operations


def _round(projects: Projects, profiles: dict[str, Profile], strays: list[Profile]) -> Iterator[Operation]:
    """Worktrees that were kept in one folder, and fit no repository singly, become one and are weighed again."""
    strays = [stray for stray in strays if stray.project in profiles and not stray.checkouts]
    hosts = {name: profile for name, profile in profiles.items() if profile.can_host}
    edited: dict[str, set[str]] = defaultdict(set)
    for stray in strays:
        for family in stray.families:
            edited[family] |= stray.telling
    eldest: dict[str, Profile] = {}
    for stray in strays:
        kin = closest(stray, hosts.values(), stray.telling.union(*(edited[family] for family in stray.families)))
        host = kin.other if kin and kin.sure else stray
        if host is stray and not stray.can_host and stray.families:
            host = eldest.setdefault(min(stray.families), stray)
        if host is not stray:
            hosts.pop(stray.project, None)
            yield _absorb(projects, host, profiles.pop(stray.project))


def _absorb(projects: Projects, host: Profile, stray: Profile) -> Operation:
    host.absorb(stray)
    projects.joins.unite(stray.project, host.project)
    for top in host.checkouts:  # One that was found on the disk goes on record.
        projects.resolve(top)
    return Operation(UNITE, project=stray.project, text=host.project)
