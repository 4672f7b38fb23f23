"""`check --repair`: sets each damaged file aside, keeps its sound lines, and rebuilds the rest from other stores."""

import math
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from adapters.history import history_files
from core import clock, state_files
from core.atoms import Atoms
from core.evidence import Evidence
from core.files import dumps, parse_line, read_cache, read_lines, write_atomic, write_json
from core.home import FORMAT, Home
from core.inbox import Inbox
from core.lock import locked
from core.repository import normal_folder
from core.runs import Run, run_to_json
from core.text import count
from engine.compile import capture
from engine.compile.refresh.ingest import ingest_files
from engine.progress import Progress
from engine.store.damage.finding import Damage, find_damage
from engine.store.opening import recovered
from engine.store.workspace import Workspace
from engine.upkeep.check import lost_turns, receipts_without_turns
from engine.upkeep.repair_atoms import restore_atoms, restore_fates


def repair(home: Home, progress: Progress) -> Iterator[str]:
    """Says what was done. What is still to be rebuilt is on record, so one that was cut short can be run again."""
    record = home.file(state_files.REPAIRING)
    with locked(home):
        found, earlier = list(find_damage(home)), read_cache(record)
        written = {damage.name: damage.path.stat().st_mtime for damage in found}
        if written := written | ({} if record.name in written else earlier):
            write_json(record, written)
        for path in list(home.cache.glob("*.db*")):  # Not all damage to a cache shows, and each is built again.
            path.unlink(missing_ok=True)
        yield from (_set_aside(home, damage) for damage in found)
        with recovered(home, progress) as workspace:
            yield from _rebuild(workspace, written)
        record.unlink(missing_ok=True)


def _rebuild(workspace: Workspace, written: dict[str, float]) -> Iterator[str]:
    """`written` has each damaged file, and when it last changed."""
    if state_files.PROJECTS.path in written:
        _restore_projects(workspace)
    if any(name.startswith((state_files.CAPTURED.path, "inbox/")) for name in written):
        _queue_again(workspace.home, written)
    yield from restore_atoms(workspace)
    if state_files.FATES.path in written:
        restore_fates(workspace)
    yield from _restore_turns(workspace, {Path(name).stem for name in written if name.startswith("evidence/")})


def _set_aside(home: Home, damage: Damage) -> str:
    if damage.name.startswith("cache/"):
        return f"Deleted state/{damage.name}, which is built again when it is needed."
    aside = home.damaged / f"{clock.now().replace(':', '')}-{damage.name.replace('/', '-')}"
    if damage.name != state_files.FORGETTING.path:
        write_atomic(aside, damage.path.read_bytes())
    _forestall(home, damage)
    if content := _replacement(home, damage):
        write_atomic(damage.path, content)
    else:
        damage.path.unlink()
    what = f"Set state/{damage.name} aside as {aside}." if aside.exists() else f"Deleted state/{damage.name}."
    return f"{what} {state_files.entry_for(damage.name).if_lost}".strip()


def _forestall(home: Home, damage: Damage) -> None:
    if (
        damage.name == state_files.JOURNAL.path
    ):  # The notes may be half written, and a fact in transit is not a deletion.
        home.file(state_files.LEDGER).unlink(missing_ok=True)
    elif damage.name == state_files.FORGETTING.path:  # So that every tombstone is applied again.
        home.file(state_files.FORGOTTEN).unlink(missing_ok=True)


def _replacement(home: Home, damage: Damage) -> str | bytes:
    if damage.name == state_files.FORMAT.path:
        return f"{FORMAT}\n"
    if damage.name == state_files.USAGE.path:  # Or damage would lift the daily cap.
        calls = sum(date.fromtimestamp(path.stat().st_mtime) == date.today() for path in home.answers.glob("*.json"))
        return dumps({date.today().isoformat(): {"calls": calls, "remoteCalls": calls}}) + "\n"
    if damage.path.name == "run.json" and damage.path.parent.name.isdecimal():  # Its number stays taken.
        return dumps(run_to_json(Run(int(damage.path.parent.name), "lost", clock.now(), status="promoted"))) + "\n"
    lines = [line.rstrip(b"\n") + b"\n" for line in damage.sound]
    if damage.name.startswith("evidence/") and lines and not any("session" in (parse_line(x) or {}) for x in lines):
        return b"".join([*_header(home, damage.path), *lines])
    return b"".join(lines)


def _header(home: Home, path: Path) -> Iterator[bytes]:
    """Without its first line a session's file has no name, but the log of what was read has them all."""
    with Evidence(home) as evidence:
        keys = {str(record.get("session")) for record in read_lines(Atoms(home).reads_file)}
        keys.add(f"{path.parent.name}:{path.stem}")
        yield from (dumps({"session": key}).encode() + b"\n" for key in keys if evidence.path(key) == path)


def _restore_projects(workspace: Workspace) -> None:
    """Only a folder that is gone needs its record, and each session names the project that its folder was in."""
    for info in workspace.evidence.sessions():
        if info.cwd and info.project and not os.path.exists(info.cwd) and normal_folder(info.cwd) != info.project:
            workspace.projects.remember(info.cwd, info.project)
    workspace.projects.save()


def _queue_again(home: Home, written: dict[str, float]) -> None:
    """Queue what a lost pointer stood for, and what changed since the last cycle. Older history stays unread."""
    inbox, since = Inbox(home), written.get(state_files.CAPTURED.path, math.inf)
    if since < math.inf:
        capture.capture(home)
        since = min([since, *(path.stat().st_mtime for path in home.state.glob(state_files.HEALTH.path))])
    for entry in history_files(home):
        path = Path(entry.path).resolve()
        if f"inbox/{inbox.file_for(path).name}" in written or entry.stat().st_mtime >= since:
            inbox.put(path)


def _restore_turns(workspace: Workspace, damaged: set[str]) -> Iterator[str]:
    """Read again the transcripts that lost turns came from, and put on record those that are gone for good."""
    home, evidence = workspace.home, workspace.evidence
    missing = receipts_without_turns(home, workspace.reconcile_notes(), evidence)
    names = damaged | {receipt.session.partition(":")[2] for receipt in missing}
    history = (Path(entry.path).resolve() for entry in history_files(home)) if names else ()
    if files := [path for path in history if any(len(name) > 7 and name in str(path) for name in names)]:
        for path in files:
            evidence.save_cursor(path, {})
        if turns := ingest_files(workspace, files).turns:
            yield f"Read {count(turns, 'turn')} again from the agents' own transcripts."
    if gone := {receipt.turn for receipt in missing if not evidence.locate(receipt.turn)}:
        write_json(home.file(state_files.LOST), {"turns": sorted(lost_turns(home) | gone)})
        yield (
            f"Found no copy of {count(len(gone), 'turn')} that facts cite. The facts and their quotes stay. "
            "If you have the transcript, name it to `backfill`."
        )
