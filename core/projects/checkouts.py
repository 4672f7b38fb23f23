"""The repositories that have been seen, so that each is known again after a rename, and never taken for another."""

import os
from itertools import count
from typing import NamedTuple

from core import state_files
from core.files import read_json, write_json
from core.home import Home
from core.projects.joins import Joins
from core.repository import Repository, repository_at
from core.repository.history import has_commit, head_commit, stamp_of, was_cloned
from core.repository.names import is_folder


class Checkout(NamedTuple):
    folder: str
    name: str  # Its remote, else its folder, when it was last seen.
    project: str  # The same, with a number if another repository had that name first.
    stamp: str = ""  # Empty if it was gone before we saw it.
    commit: str = ""


class Checkouts:
    def __init__(self, home: Home, joins: Joins) -> None:
        self._file, self._joins = home.file(state_files.CHECKOUTS), joins
        self.seen = [Checkout(*row) for row in read_json(self._file).get("seen", ())]
        self._saved = list(self.seen)

    def project_of(self, repository: Repository, earlier: str | None = None) -> str:
        """One whose name has changed keeps its project until `catch_up`. `earlier` is its folder's last project."""
        known = self._recognised(repository)
        if not known:
            self.seen.append(known := self._first_sight(repository, earlier))
        elif (known.folder, known.name) == (repository.main, repository.name):
            self.seen[self.seen.index(known)] = self._as_now(repository, known.project)
        elif known.folder != repository.main:
            self.seen[self.seen.index(known)] = known._replace(folder=repository.main)
        return known.project

    def peek(self, repository: Repository) -> str:
        """Its project, without putting it on record."""
        return (self._recognised(repository) or self._first_sight(repository, None)).project

    def catch_up(self) -> None:
        """Join the project of each checkout that has a new remote or folder to the one of that name."""
        for number, known in enumerate(self.seen):
            repository = repository_at(known.folder) if known.stamp else None
            if repository and repository.name != known.name and self._recognised(repository) == known:
                new = self.project_of(repository.source) if repository.source else self._renamed(known, repository)
                self.seen[number] = self._as_now(repository, new)
                self._carry_over(known, repository, new)

    def note_lost(self, folder: str) -> None:
        if not any(known.folder == folder for known in self.seen):
            self.seen.append(Checkout(folder, folder, folder))

    def unused(self, name: str) -> str:
        """A folder's name is one repository's alone. Any clone may take a remote's, unless that is retired."""
        taken = self._joins.retired
        if is_folder(name):
            taken = {known.project for known in self.seen} | self._joins.joined.keys()
        return next(new for n in count(1) if (new := f"{name} ({n})" if n > 1 else name) not in taken)

    def save(self) -> None:
        if self.seen != self._saved:
            write_json(self._file, {"seen": self.seen})
            self._saved = list(self.seen)

    def _first_sight(self, repository: Repository, earlier: str | None) -> Checkout:
        """Release 0.1.0 recorded only the project of its folder."""
        by_folder = earlier == repository.main == self.unused(repository.main) and not was_cloned(repository.git_folder)
        same = by_folder or earlier in repository.remotes
        if earlier and same and not any(known.folder == repository.main for known in self.seen):
            return self._as_now(repository, earlier)._replace(name=earlier)
        project = self.project_of(repository.source) if repository.source else self.unused(repository.name)
        return self._as_now(repository, project)

    def _recognised(self, repository: Repository) -> Checkout | None:
        stamp = stamp_of(repository.git_folder)
        here = [known for known in reversed(self.seen) if known.folder == repository.main]
        if same := next((known for known in (*here, *self.seen) if known.stamp == stamp and _left(known, here)), None):
            return same
        # Restored, cloned afresh or moved to another disk. Projects from one template share commits, but no remote.
        for known in (*here, *self.seen):
            if not is_folder(known.name):
                if known in here and known.name == repository.name and known.name not in self._joins.retired:
                    return known
            elif _left(known, here) and has_commit(repository.git_folder, known.commit):
                return known
        return None

    def _renamed(self, known: Checkout, repository: Repository) -> str:
        is_back = repository.name != known.project and known.project in self._joins.chain(repository.name)
        return repository.name if is_back else self.unused(repository.name)

    def _carry_over(self, known: Checkout, repository: Repository, new: str) -> None:
        """A remote that was not just transferred or forked may be a template, which other clones still follow."""
        old = known.project
        last_names = {name.rpartition("/")[2] for name in (known.name, repository.name)}
        forked = len(last_names) == 1 and not (is_folder(old) or is_folder(new))
        others = (other for other in self.seen if other.project == old and other.folder != known.folder)
        if old == new or (not forked and any(_is_there(other) for other in others)):
            return
        chain = self._joins.chain(old)
        if chain == [old]:
            self._joins.unite(old, new)
            self._joins.retired.update([] if forked or is_folder(old) else [old])
        elif new not in chain:  # It was joined to another, and stays so.
            self._joins.unite(new, chain[-1])

    @staticmethod
    def _as_now(repository: Repository, project: str) -> Checkout:
        git = repository.git_folder
        return Checkout(repository.main, repository.name, project, stamp_of(git), head_commit(git))


def _left(known: Checkout, here: list[Checkout]) -> bool:
    """Whether it was in this folder, or is no longer in its own."""
    git = os.path.join(known.folder, ".git")
    return known in here or not os.path.isdir(git) or stamp_of(git) != known.stamp


def _is_there(known: Checkout) -> bool:
    repository = repository_at(known.folder)
    return bool(repository and repository.name == known.name)
