"""The list of projects, and the memory that no folder reaches any more."""

import os
import shlex
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

from core.evidence import Evidence
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import Projects, is_folder, scope_of
from core.projects.links import partners
from core.projects.off_limits import OffLimits
from core.text import count
from engine.store.projects.kinship import closest
from engine.store.projects.profiles import Profile, add_checkouts_on_disk, profiles_of

_NAMED = 5  # Stranded projects that get a line each.


class Listed(NamedTuple):
    project: str
    scope: str
    folders: list[str]  # Those that exist.
    gone: list[str]
    joined: list[str]  # The projects that became part of it.
    sessions: int
    facts: int
    stranded: bool  # It has facts, and no folder or fresh clone would be given them.
    likely: str | None  # The project that it may be part of,
    why: str | None
    command: str | None  # and how to join it.
    linked: list[str]  # The projects whose decisions it sees.


def list_projects(home: Home) -> list[Listed]:
    """Those with most sessions first. It changes nothing."""
    projects, facts = Projects(home), Counter[str]()
    with Evidence(home) as evidence:
        profiles = profiles_of(projects, (info for info in evidence.sessions() if not projects.excludes_session(info)))
    knowledge = Knowledge(home.knowledge)
    for scope, named in knowledge.scopes().items():
        if project := projects.current(named):
            profile = profiles.setdefault(project, Profile(project))
            profile.is_reached |= is_folder(project) and os.path.isdir(project) and projects.resolve(project) == project
            facts[project] += sum(fact.live for _, fact in knowledge.facts(scope))
    shown = [profile for profile in profiles.values() if profile.sessions or facts[profile.project]]
    if strays := [profile for profile in shown if not profile.is_reached]:
        add_checkouts_on_disk(profiles, projects, strays)
    hosts = [profile for profile in profiles.values() if profile.can_host]
    listed = (_listed(home, projects, profile, hosts, facts[profile.project]) for profile in shown)
    return sorted(listed, key=lambda each: (-each.sessions, each.project))


def stranded_memory(home: Home) -> list[str]:
    """Lines that name memory which no session will be given, each with the command that fixes it."""
    stranded = sorted((each for each in list_projects(home) if each.stranded), key=lambda e: (not e.likely, -e.facts))
    lines = [
        f"No folder gets the {count(each.facts, 'fact')} of {each.project}. "
        + (f"If it is {each.likely}: {each.command}" if each.likely else f"If it moved: {_join(home, each.project)}")
        for each in stranded[:_NAMED]
    ]
    more = len(stranded) - _NAMED
    return lines + [f"And {count(more, 'more such project')}: {home.command} projects"] * (more > 0)


def _listed(home: Home, projects: Projects, profile: Profile, hosts: list[Profile], facts: int) -> Listed:
    name = profile.project
    here = {folder for folder in profile.folders if os.path.isdir(folder) and projects.resolve(folder) == name}
    left = any(os.path.isdir(folder) for folder in profile.folders - here)  # Its checkout has another remote now.
    kept_apart = name in projects.joins.apart
    kin = closest(profile, hosts, profile.telling) if (left or not profile.is_reached) and not kept_apart else None
    kin = kin if kin and (kin.other.is_reached or len(kin.other.sessions) >= len(profile.sessions)) else None
    return Listed(
        name,
        scope_of(name),
        sorted(here | profile.checkouts.keys()),
        sorted(profile.folders - here),
        sorted(old for old in projects.joins.joined if projects.current(old) == name),
        len(profile.sessions),
        facts,
        bool(facts and not (profile.is_reached or kept_apart) and (kin or is_folder(name))),
        kin.other.project if kin else None,
        kin.why if kin else None,
        _join(home, name, _known_as(kin.other)) if kin else None,
        [other for other in partners(projects, name) if not OffLimits(home, projects).holds(other)],
    )


def _known_as(profile: Profile) -> str:
    """A checkout that has had no session is known only by its folder."""
    return profile.project if profile.sessions else min(profile.checkouts, default=profile.project)


def _join(home: Home, old: str, new: str = "NEW_FOLDER") -> str:
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f"{home.command} projects join {quoted([old, new])}"
