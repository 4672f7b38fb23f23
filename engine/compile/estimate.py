"""What a backfill would cost, worked out without storing or sending anything."""

import math
from dataclasses import dataclass
from pathlib import Path

from adapters.model import LARGE_INPUT, Model
from core.atoms import Atoms
from core.errors import Unreadable
from core.evidence import Evidence, SessionInfo
from core.home import Home
from core.projects import Projects
from core.text import count
from core.tombstones import Tombstones
from engine.compile.models.gateway import BYTES_PER_TOKEN
from engine.compile.refresh.extract import extraction_task
from engine.compile.refresh.sources import open_source, permitted
from engine.compile.refresh.unread import chunks_of
from engine.compile.refresh.worktrees import link_lost_worktrees
from engine.progress import Progress
from input.chunker import Line, lines_of
from input.distill import live_turns
from input.source import NotHistory

MERGE_SHARE = 0.7  # Routing and merging add about this much to the calls and tokens of extraction.


@dataclass(frozen=True)
class Estimate:
    files: int
    unreadable: int
    sessions: int
    projects: int
    turns: int
    calls: int
    tokens: int


def estimate(home: Home, paths: list[Path], model: Model | None, progress: Progress) -> Estimate:
    """Counts only turns that no model has read. With no model given, the figures are those of a strong one."""
    projects, tombstones, read = Projects(home), Tombstones(home.knowledge), Atoms(home).reads()["model"]
    folders: list[SessionInfo] = []
    spoken: list[list[Line]] = []
    seen: set[str] = set()
    unreadable = aside = 0
    with Evidence(home) as evidence:
        for done, path in enumerate(paths, 1):
            sessions = []
            try:
                for session in permitted(open_source(home, path), projects, tombstones):
                    sessions.append(session)  # One by one: what comes before any damage is read too.
            except NotHistory:
                aside += 1
            except Unreadable as error:
                unreadable += 1
                progress.warn(f"Skipped {path}: {error}.")
            for session in sessions:
                placed = ((turn, evidence.locate(turn.id)) for turn in live_turns(session) if turn.id not in seen)
                if turns := [turn for turn, place in placed if not place or place[1] not in read.get(place[0], ())]:
                    seen.update(turn.id for turn in turns)
                    lines = [line for turn in turns for line in lines_of(session.key, turn)]
                    folders.append(
                        SessionInfo(session.key, cwd=session.cwd, branch=session.branch, files=session.files)
                    )
                    spoken.append(lines)
            progress.step("Reading files", done, len(paths))
    link_lost_worktrees(projects, folders)
    passages = [(projects.resolve(info.cwd), lines) for info, lines in zip(folders, spoken, strict=True)]
    chunks = chunks_of(passages, model.input_budget if model else LARGE_INPUT, None)
    size = sum(extraction_task(chunk, bool(model and model.small)).size for chunk in chunks)
    scopes = len({project for project, _ in passages})
    calls = len(chunks) + max(math.ceil(len(chunks) * MERGE_SHARE), scopes + bool(scopes))
    tokens = int(size * (1 + MERGE_SHARE) / BYTES_PER_TOKEN)
    return Estimate(len(paths) - unreadable - aside, unreadable, len(passages), scopes, len(seen), calls, tokens)


def calls_to_allow(found: Estimate) -> int:
    return found.calls * 3 // 2 + 2


def cost(found: Estimate) -> str:
    return f"about {count(found.calls, 'call')} and {count(found.tokens, 'token')}"
