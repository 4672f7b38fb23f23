"""The signs that a project whose folders are gone is part of another."""

import os
import re
from datetime import datetime, timezone
from functools import cached_property

from core.projects import is_folder, project_name
from core.projects.layouts import below_home
from core.repository.history import has_commit, made_at
from core.repository.names import normal_folder
from engine.store.projects.profiles import Profile


class Signs:
    """Each is worked out when it is first asked for: most pairs are settled by the first two."""

    def __init__(self, stray: Profile, host: Profile) -> None:
        self.stray, self.host = stray, host
        self.files = sum(map(host.has, stray.telling))
        self.laid_out = any(tree.repository in host.names for tree in stray.worktrees)
        self.same_folder = not stray.folders.isdisjoint(host.places)
        self.same_name = not stray.names.isdisjoint(host.names)

    @cached_property
    def named_alike(self) -> bool:
        """`api-2` or `api_old` for `api`, or a folder in one that is called `api`."""
        folders, names = self.stray.folders, self.host.names
        if (
            self.same_name
            or self.same_folder
            or any(project_name(os.path.dirname(f)).lower() in names for f in folders)
        ):
            return True
        pairs = ((own, name) for own in self.stray.names | {project_name(f).lower() for f in folders} for name in names)
        return any(own.startswith(name) and not own[len(name) : len(name) + 1].isalpha() for own, name in pairs)

    @cached_property
    def branch(self) -> bool:
        own = filter(_is_telling, self.stray.branches)
        return any(name in self.host.branches or name in self.host.git_branches for name in own)

    @cached_property
    def commits(self) -> int:
        """How many of those that its sessions began at are in the checkout; none, unless that is half or more."""
        own = {info.commit for info in self.stray.sessions if info.commit}
        folders = {checkout.git_folder for checkout in self.host.checkouts.values()}
        found = sum(any(has_commit(folder, commit) for folder in folders) for commit in own)
        return found if found * 2 >= len(own) else 0

    @property
    def beside(self) -> bool:
        return not {os.path.dirname(tree.top) for tree in self.stray.worktrees}.isdisjoint(
            map(os.path.dirname, self.host.places)
        )

    @property
    def kept_with_it(self) -> bool:
        """Its worktrees lay beside that very checkout under its name, or in one folder with that project's."""
        checkouts = {f"{os.path.dirname(tree.family)}/{tree.repository}".lower() for tree in self.stray.worktrees}
        return bool(checkouts & set(map(str.lower, self.host.places)) or self.stray.families & self.host.families)

    @property
    def on_another_machine(self) -> bool:
        """Not even the second folder of its path is here, such as /Users/me."""
        return not any(os.path.exists("/".join(folder.split("/")[:3])) for folder in self.stray.folders)

    @property
    def same_place_in_another_home(self) -> bool:
        places = set(map(below_home, self.stray.folders)) & set(map(below_home, self.host.checkouts))
        return bool(places - {None}) and self.on_another_machine

    @property
    def same_folder_and_time(self) -> bool:
        """One agent records the remote, and another in the same folder does not."""
        gone = tuple(f"{folder}/" for folder in self.stray.folders - self.host.checkouts.keys())
        own, theirs = (_days(profile, gone) for profile in (self.stray, self.host))
        return bool(own and theirs) and own[0] <= theirs[-1] and theirs[0] <= own[-1]

    @property
    def same_checkout(self) -> bool:
        """The checkout still has that remote, or was already there when a session in it recorded that one."""
        for top, checkout in self.host.checkouts.items():
            made = datetime.fromtimestamp(made_at(checkout.git_folder), timezone.utc).isoformat()
            there = (info for info in self.stray.sessions if f"{info.cwd}/".startswith(f"{top}/"))
            if self.stray.project in checkout.remotes or any((info.first or "") > made for info in there):
                return True
        return False

    @property
    def has_a_remote(self) -> bool:
        return not is_folder(self.stray.project)


def _is_telling(branch: str) -> bool:
    """`fix/login` could be anywhere, and bots open the same branch in every repository."""
    return len(re.findall(r"[^\W_]+", branch)) >= 3 and not branch.startswith(("dependabot/", "renovate/", "release"))


def _days(profile: Profile, folders: tuple[str, ...]) -> list[str]:
    there = (info for info in profile.sessions if f"{normal_folder(info.cwd or '')}/".startswith(folders))
    return sorted(at[:10] for info in there for at in (info.first, info.last) if at)
