"""The ways in: the hand-off for a folder or a project, for one session, and for a session's start."""

import re
import time
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from core.errors import MemError
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.projects import USER, Projects, scope_of
from engine.recall.handoff import wording
from engine.recall.handoff.choosing import (
    ELSEWHERE,
    HURRIED,
    OLD_DAYS,
    SAME_BRANCH,
    SAME_TREE,
    THOROUGH,
    Chooser,
    Effort,
    Lead,
)
from engine.recall.handoff.report import FINISHED, UNANSWERED, WAITING, is_all_facts, report_of
from engine.recall.handoff.work import Citing, Work
from engine.recall.hooks.prebuilt import signature
from input.activity import WORKING

JUST_NOW = 120  # Seconds, within which a session may be the one that is asking.
OUTDATING_COMMITS = 5
START_BYTES = 1100
_ASKS_US = re.compile(r"(?:\bmem(?:\.py)?['\"]? (?:--home \S+ )?|^[\w-]*)handoff\b")


class Start(NamedTuple):
    lines: list[str]
    watched: dict[str, str]  # The files that it was made from, with their signatures.
    expires: float
    made: int = 0  # In nanoseconds.

    def record(self, spare: int) -> Json:
        """For the cache. `spare` is how many more bytes the start's text could hold."""
        return {
            "lines": self.lines,
            "watched": self.watched,
            "expires": int(self.expires),
            "spare": spare,
            "made": self.made,
        }


def handoff(home: Home, project: str | None, folder: str | None = None, caller: str = "") -> Json | None:
    """`caller` is the agent, or the id of the session, that asks: it is not handed its own work."""
    if not project or Projects(home).excludes(folder):
        return None
    with Evidence(home) as evidence:
        chooser = Chooser(home, evidence, project, folder, THOROUGH)
        found = [*islice(_read(chooser, chooser.leads()[:12], _notes(home, project)), 5)]
    own = next((record for lead, _, record in found if _is_asking(lead, record, caller)), None)
    records = [record for _, _, record in found if record is not own][:4]
    if not records:
        return None
    chosen = _chosen(records)
    shown = (chosen["session"], chosen["continues"])
    return {**chosen, "project": project, "others": [record for record in records if record["session"] not in shown]}


def handoff_of(home: Home, given: str, folder: str) -> Json:
    """For a session by any start of its id: a stored one, or one of this folder's project that is not stored yet."""
    projects, name = Projects(home), given.strip().rpartition(":")[2]
    with Evidence(home) as evidence:
        stored = [info for info in evidence.sessions() if _is_named(info.key, given)]
        project = projects.of(stored[0]) if stored else projects.resolve(folder)
        chooser = Chooser(home, evidence, project or "", folder, THOROUGH)
        leads = [lead for lead in chooser.leads() if name in (lead.info.key or lead.file)]
        leads += [Lead(info) for info in stored if not (info.cwd or info.path)]
        found = {record["session"]: record for _, _, record in _read(chooser, leads[:12], _notes(home, project))}
    keys = {key for key in (*found, *(info.key for info in stored)) if _is_named(key, given)}
    if len(keys) > 1:
        raise MemError(f"{given} could be any of {len(keys)} sessions. Give more of its name.")
    if not keys & found.keys():
        raise MemError(f"There is no session {given[:80]} with work to hand off. `mem sessions` lists the stored ones.")
    return {**found[keys.pop()], "project": project, "others": []}


def at_start(
    home: Home, project: str, folder: str, agent: str, citing: Citing, room: int = START_BYTES, effort: Effort = HURRIED
) -> Start:
    records, made, expires = list[Json](), time.time_ns(), time.time() + OLD_DAYS * 86400
    with Evidence(home) as evidence:
        chooser = Chooser(home, evidence, project, folder, effort)
        watched = {path: signature(path) for path in (chooser.reflog.files if chooser.reflog else ())}
        for lead, work, record in _read(chooser, chooser.leads()[:4], citing):
            if record["state"] == UNANSWERED and record["agent"] == agent and _is_just_now(lead) and _is_new(work):
                expires = min(expires, lead.written + JUST_NOW)  # It is the session that is starting.
            elif not (is_all_facts(work) and record["state"] in (FINISHED, UNANSWERED) and not record["files"]):
                records.append(record)
                expires = expires if lead.is_old else min(expires, lead.written + OLD_DAYS * 86400)
                if record["names_its_task"] and (len(records) > 1 or not _is_aside(record)):
                    break
    lines = wording.short(_chosen(records), home.command, min(room, START_BYTES)) if records else []
    return Start(lines, watched | chooser.transcripts.watched, expires, made)


def _read(chooser: Chooser, leads: list[Lead], citing: Citing) -> Iterator[tuple[Lead, Work, Json]]:
    reflog = chooser.reflog
    for lead in leads:
        if (work := chooser.read(lead, citing)) and (record := report_of(work)):
            commits = chooser.commits_since(lead)
            is_old = lead.is_old or commits >= OUTDATING_COMMITS
            is_ours = lead.nearness > SAME_TREE or (lead.nearness == SAME_TREE and record["state"] != WAITING)
            record.update(
                elsewhere=lead.nearness in (ELSEWHERE, SAME_BRANCH),
                branch_here=reflog.branch
                if reflog and lead.nearness == SAME_TREE and reflog.branch != record["branch"]
                else None,
                commits_since=commits,
                old=is_old,
                faded=is_old or record["state"] == FINISHED or not is_ours,
            )
            yield lead, work, record


def _chosen(records: list[Json]) -> Json:
    """A question on the side does not hide the work that was left before it."""
    first = records[0]
    left = next((record for record in records[1:] if record["names_its_task"]), None)
    if not left or left["elsewhere"] or left["faded"]:
        return first
    if not first["names_its_task"] and not (_is_aside(first) and first["state"] == WAITING):
        return _continued(first, left)
    return left if _is_aside(first) and left["state"] != WAITING else first


def _continued(record: Json, before: Json) -> Json:
    """A session that began with "go on" has the task of the one that it was handed."""
    taken = {key: before[key] for key in ("task", "task_answers", "earlier")}
    own = {key: record[key] or record[key.replace("latest", "task")] for key in ("latest", "latest_answers")}
    is_early = not (record["remaining"] or record["done"]) and record["state"] != FINISHED
    kept = {key: before[key] for key in ("remaining", "done", "failed") if is_early}
    files = [*dict.fromkeys(record["files"] + before["files"])]
    return {**record, **taken, **own, **kept, "files": files, "continues": before["session"]}


def _is_aside(record: Json) -> bool:
    return record["state"] in (FINISHED, WAITING) and not (
        record["files"] or record["earlier"] or record["commands"] > 5
    )


def _is_asking(lead: Lead, record: Json, caller: str) -> bool:
    if caller and record["session"].endswith(f":{caller}"):
        return True
    is_busy = record["state"] in (WORKING, UNANSWERED) and _is_just_now(lead)
    return is_busy and bool(_ASKS_US.search(record["last_action"] or "") or (caller.startswith(record["agent"])))


def _is_just_now(lead: Lead) -> bool:
    return time.time() - lead.written < JUST_NOW


def _is_new(work: Work) -> bool:
    return all(turn.role != "assistant" for turn in work.turns)


def _is_named(key: str, given: str) -> bool:
    name = given.strip()
    return len(name.rpartition(":")[2]) >= 3 and (key if ":" in name else key.partition(":")[2]).startswith(name)


def _notes(home: Home, project: str | None) -> Citing:
    from core.notes.knowledge import Knowledge  # A start has a quicker way.

    read = cache(lambda: Knowledge(home.knowledge, [scope_of(project), USER]))
    return lambda _: read()
