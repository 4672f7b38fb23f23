"""Which sessions a folder is handed: those of its own worktree and branch first, stored or not."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cache
from pathlib import Path
from typing import NamedTuple

from adapters.history import DATABASES, agent_places, project_places
from core import clock, state_files
from core.errors import Unreadable
from core.evidence import Evidence, SessionInfo
from core.files import read_cache
from core.home import Home
from core.projects import Projects
from core.repository import find_repository
from core.repository.names import normal_folder
from core.repository.reflog import Reflog
from core.tombstones import Tombstones
from core.types import Session
from engine.recall.handoff.transcripts import Transcripts, glance, last_seen
from engine.recall.handoff.work import Citing, Work, work_of
from input.activity import Activity

OLD_DAYS = 14
ELSEWHERE, SAME_TREE, SAME_BRANCH, HERE = range(4)
WATCHED = 12  # Of the project's transcripts, the latest.


class Effort(NamedTuple):
    glances: int  # Files whose first lines are looked at for their folder.
    unknown: int  # Files that are read to learn their folder.
    reach: int  # Bytes, in each file.
    prompts: int


HURRIED, THOROUGH = Effort(150, 4, 8 << 20, 8), Effort(3000, 20, 256 << 20, 40)
STORED = Effort(0, 0, 0, 0)  # No transcript is looked at.


@dataclass
class Lead:
    """A session that has not been read yet. One that is not stored has no key until it is."""

    info: SessionInfo
    file: str = ""
    written: float = 0  # When its file was; else when it last spoke.
    live: tuple[Session, Activity] | None = None
    nearness: int = ELSEWHERE
    is_old: bool = False


class Chooser:
    def __init__(self, home: Home, evidence: Evidence, project: str, folder: str | None, effort: Effort) -> None:
        """Without a folder, every place in the project is as near as any other."""
        self._home, self._evidence, self._project, self._effort = home, evidence, project, effort
        self._projects, self._tombstones = Projects(home), Tombstones(home.knowledge, strict=False)
        self._is_ours = cache(lambda cwd: self._projects.resolve(cwd) == project and not self._projects.excludes(cwd))
        self._top_of = cache(_top_of)
        self._top = folder and self._top_of(folder)
        self.reflog = Reflog(self._top) if self._top else None
        folders = [*dict.fromkeys([folder, self._top])] if folder and self._top else []
        places = [*agent_places(home), *project_places(home, folders)] if effort is not STORED else []
        self.transcripts = Transcripts(places, folders)

    def leads(self) -> list[Lead]:
        """The best first."""
        stored = {info.key: info for info in self._evidence.sessions() if info.cwd and not info.path}
        leads = {key: Lead(info, written=seconds(info.last)) for key, info in stored.items() if self._is_own(info)}
        for number, lead in enumerate(self._in_files(stored, leads)):
            leads[lead.info.key or lead.file] = lead
            if number < WATCHED:
                self.transcripts.watch(lead.file)
        latest = max((min(seconds(lead.info.last), time.time()) for lead in leads.values()), default=0)
        for lead in leads.values():
            lead.info.branch = self._branch(lead.info)
            lead.nearness = self._nearness(lead.info)
            lead.is_old = max(time.time() - lead.written, latest - seconds(lead.info.last)) > OLD_DAYS * 86400
        return sorted(leads.values(), key=_rank, reverse=True)

    def read(self, lead: Lead, citing: Citing) -> Work | None:
        """None if there is nothing in it, or the user has excluded or forgotten it."""
        live = lead.live or (next(self._latest(lead.file), None) if lead.file else None)
        key = live[0].key if live else lead.info.key
        if not key or self._tombstones.forgot_session(key) or (live and self._projects.excludes_session(live[0])):
            return None
        work = work_of(self._evidence, self._tombstones, key, live, citing)
        if lead.info.branch != work.info.branch:
            work.info.branch = work.safe([lead.info.branch or ""])[0] or None
        work.info.last = work.info.last or lead.info.last
        return work

    def commits_since(self, lead: Lead) -> int:
        counts = lead.nearness == HERE and self._effort is not STORED
        return self.reflog.commits_after(lead.written + 1) if self.reflog and counts else 0

    def _is_own(self, info: SessionInfo) -> bool:
        return self._projects.of(info) == self._project and not self._projects.excludes_session(info)

    def _in_files(self, stored: dict[str, SessionInfo], own: dict[str, Lead]) -> Iterator[Lead]:
        by_id = {key.partition(":")[2]: info for key, info in stored.items()}
        glances, unknown, since = self._effort.glances, self._effort.unknown, self._since()
        for file, written in self.transcripts.changed.items():
            if info := next(filter(None, map(by_id.get, _ids_in(file))), None):
                if info.key in own and not own[info.key].file:
                    yield self._logged(info, file, written, refresh=written > since)
            elif written > since and (glances := glances - 1) >= 0:
                cwd, branch, began, is_helper = glance(file)
                if cwd and not is_helper and self._is_ours(cwd):
                    yield self._logged(SessionInfo("", cwd=cwd, branch=branch, first=began), file, written)
                elif not (cwd or is_helper) and (unknown := unknown - 1) >= 0:
                    self.transcripts.watch(file)
                    yield from (_read_lead(file, written, live) for live in self._latest(file))

    def _since(self) -> float:
        """Unasked, nothing is read from before the user's first run: old history is theirs to offer."""
        if self._effort is THOROUGH:
            return 0
        baseline = read_cache(self._home.file(state_files.CAPTURED)).get("since")
        return max(time.time() - OLD_DAYS * 86400, baseline / 1e9 - 1 if isinstance(baseline, int) else 0)

    def _logged(self, info: SessionInfo, file: str, written: float, refresh: bool = True) -> Lead:
        last, branch = last_seen(file) if refresh else ("", "")
        info.last = max(last or (_stamp(written) if refresh else ""), info.last or "")
        info.branch = branch or info.branch
        return Lead(info, file, written)

    def _latest(self, file: str) -> Iterator[tuple[Session, Activity]]:
        from adapters.sources import open_source
        from input.latest import latest_in

        reach, prompts = self._effort.reach, self._effort.prompts
        with contextlib.suppress(Unreadable, OSError):  # A cycle reports it. What is stored of it still serves.
            yield from latest_in(open_source(self._home, Path(file)), self._is_ours, reach, prompts)

    def _branch(self, info: SessionInfo) -> str | None:
        """Most clients record only where a session began, or nothing."""
        recorded = info.branch if info.branch != "HEAD" else None
        if not (self.reflog and self._top_of(info.cwd or "") == self._top):
            return recorded
        start = seconds(info.first) if recorded else 0
        return (self.reflog.moved_to(start, seconds(info.last)) if start or not recorded else "") or recorded

    def _nearness(self, info: SessionInfo) -> int:
        if not self.reflog:
            return HERE
        branch = self.reflog.branch
        if self._top_of(info.cwd or "") == self._top:
            return HERE if not (info.branch and branch) or info.branch == branch else SAME_TREE
        return SAME_BRANCH if info.branch == branch else ELSEWHERE


def seconds(at: str | None) -> float:
    return clock.days_between("1970-01-01", at) * 86400 if at and clock.parse_time(at) else 0


def _rank(lead: Lead) -> tuple[bool, int, str, float]:
    return not lead.is_old, lead.nearness, lead.info.last or "", lead.written


def _read_lead(file: str, written: float, live: tuple[Session, Activity]) -> Lead:
    session, activity = live
    times = [*filter(None, [activity.at, *(turn.at for turn in session.turns)])] or [_stamp(written)]
    info = SessionInfo(session.key, cwd=session.cwd, branch=session.branch, first=min(times), last=max(times))
    is_shared = file.endswith(DATABASES)
    return Lead(info, file, seconds(info.last) if is_shared else written, live)


def _ids_in(file: str) -> tuple[str, ...]:
    """What a session in this file may be called."""
    folder, _, name = file.rpartition(os.sep)
    stem = name.partition(".")[0]
    return stem, stem[-36:], folder.rpartition(os.sep)[2]


def _top_of(folder: str) -> str:
    """A folder that is gone may have been a worktree inside the checkout."""
    if not os.path.isdir(folder):
        return normal_folder(folder)
    return (find_repository(folder) or [os.path.realpath(folder)])[0]


def _stamp(moment: float) -> str:
    return clock.stamp(datetime.fromtimestamp(moment, timezone.utc))
