"""Builds a session start's output: in the hook when something has changed, and ahead of time after each run."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from adapters import agent as agents
from adapters.agent import claude_code
from core import state_files
from core.agents import AGENTS
from core.errors import MemError
from core.evidence import Evidence
from core.files import Json, read_cache, write_atomic
from core.home import Home, is_enabled, is_missing
from core.projects import GENERAL, USER, Projects, project_name, scope_of
from core.text import count, shorten
from engine import health
from engine.recall.hooks import prebuilt
from engine.recall.inject.build import build, render
from engine.recall.inject.layout import Injection

LIFETIME_SECONDS = 30 * 86400
LARGE_BYTES = 500_000  # Of notes. Past this, building takes long enough to be felt.
MOST_PREBUILT = 12  # Per run. Other folders are built when a session next starts there.


def session_started(root: str, origin: str, agent: str, cwd: str) -> str:
    """A failure is put into words for the session, since nobody reads a hook's stderr."""
    if agent not in AGENTS:
        raise ValueError(f"the agents are {', '.join(AGENTS)}")
    home = Home(Path(root), origin)
    try:
        if is_missing(home):
            raise MemError(f"Its home, {root}, is missing.")
        if not (home.exists or home.knowledge.is_dir()):
            return _output(agent, "", f"Memory is empty. To begin: {_how(home, agent, 'setup')}")
        home.check_format()
        files: list[Path] = getattr(agents.load(agent), "instruction_files", lambda _: [])(cwd)
        request = {
            "key": prebuilt.key_of(root, origin, agent, cwd),
            "command": home.command,
            "instruction_files": [*map(str, files)],
        }
        return _build(home, request, _latest_sessions(home))
    except Exception as error:
        problem = f"Memory could not be loaded. {shorten(str(error), 400)} For the fix: {home.command} doctor"
        return _output(agent, f"{problem} Tell the user.", problem)


@contextlib.contextmanager
def marked_busy(home: Home) -> Iterator[None]:
    """While a run changes the notes, a large project starts on its last text, and does not build it again."""
    busy = home.root / prebuilt.FOLDER / prebuilt.BUSY
    with contextlib.suppress(OSError):
        busy.touch()
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            busy.unlink()


def prebuild(home: Home) -> None:
    """Build again what has gone stale, for the folders where sessions have started."""
    entries = {path: read_cache(path) for path in (home.root / prebuilt.FOLDER).glob("*.json")}
    if not entries:
        return
    latest, left = _latest_sessions(home), MOST_PREBUILT
    for path, entry in sorted(entries.items(), key=lambda pair: str(pair[1].get("last")), reverse=True):
        if prebuilt.is_current(entry) and entry.get("last") == latest.get(entry.get("project", ""), ""):
            continue
        seen, left = prebuilt.signature(str(path)), left - 1
        with contextlib.suppress(Exception):  # The hook meets the same failure, and reports it where it is seen.
            if left >= 0 and _same_config(entry):
                _build(_AsTheHookSawIt(home, entry["command"]), entry, latest)
        if prebuilt.signature(str(path)) == seen:
            path.unlink(missing_ok=True)


class _AsTheHookSawIt(Home):
    """A scheduled run may be another copy of the program than the one that the session should call."""

    def __init__(self, home: Home, command: str) -> None:
        super().__init__(home.root, home.origin)
        self._command = command

    @property
    def command(self) -> str:
        return self._command


def _same_config(entry: Json) -> bool:
    folders = {entry["key"][5], os.environ.get("CLAUDE_PLUGIN_DATA", "")}
    return len(folders) == 1 or not any(folder and Path(folder, "config.json").exists() for folder in folders)


def _build(home: Home, request: Json, latest: dict[str, str]) -> str:
    agent, cwd = request["key"][:2]
    project = Projects(home).resolve(cwd)
    sources, notes = _sources(home, request, project)
    watched = {str(path): prebuilt.signature(str(path)) for path in [*sources, *notes]}
    output, injection = "", None
    if is_enabled(home, agent) and not Projects(home).excludes(cwd):
        injection = build(home, cwd, [*map(Path, request["instruction_files"])])
        output = _output(agent, render(injection, "markdown") if injection else "", _notice(home, agent, injection))
    strays = (str(home.knowledge / path) for path in (injection.read if injection else ()))
    watched.update({path: prebuilt.signature(path) for path in strays if path not in watched})
    if injection and len(watched) > prebuilt.WATCHED_AT_START:
        watched = {**{str(path): "" for path in [*sources, *_quoted(notes, injection)]}, **watched}
    entry = {
        **request,
        "output": output,
        "project": project,
        "last": latest.get(project or "", ""),
        "large": sum(int(watched[str(note)].partition(":")[0] or 0) for note in notes) > LARGE_BYTES,
        "expires": int(min(time.time() + LIFETIME_SECONDS, health.patience_ends(home))),
        "watched": watched,
    }
    if home.exists:
        _store(Path(prebuilt.path_of(str(home.root), request["key"])), entry)
    return output


def _store(path: Path, entry: Json) -> None:
    with contextlib.suppress(OSError):  # A read-only home is only slower.
        write_atomic(path, json.dumps(entry, ensure_ascii=False).encode("utf-8", "backslashreplace"))
        if not prebuilt.is_current(entry):  # `forget` may have swept the cache while this was being built.
            path.unlink()


def _sources(home: Home, request: Json, project: str | None) -> tuple[list[Path], list[Path]]:
    """Each file that can change the output, whether or not it exists; and apart from those, the notes."""
    _, cwd, _, code, _, plugin_data, _ = request["key"]
    own = home.knowledge / scope_of(project)
    scopes = [own, home.knowledge / USER, *([] if own.is_dir() else [home.knowledge / GENERAL])]
    tombstones = home.knowledge / ".tombstones"
    sources = [
        *(Path(folder, "config.json") for folder in (home.root, plugin_data) if folder),
        *map(home.file, (state_files.FORMAT, state_files.PROJECTS, state_files.JOINS)),
        *health.files(home),
        Path(code, "core", "__init__.py"),
        *map(Path, request["instruction_files"]),
        *(folder / ".git" / "config" for folder in (Path(cwd), *Path(cwd).parents)),
        *scopes,
        tombstones,
        *home.runs.glob("*/staged.json"),
        *sorted(tombstones.glob("*"))[:32],
    ]
    return sources, [path for scope in scopes for path in sorted(scope.rglob("*.md"))]


def _quoted(notes: list[Path], injection: Injection) -> list[Path]:
    """The notes whose facts are shown. In a project too large to watch whole, an edit to one of these shows at once."""
    shown = {item.id.encode() for section in injection.sections for item in section.shown}
    return [note for note in notes if shown.intersection(re.findall(rb"\[\^(\w+)\]", note.read_bytes()))]


def _latest_sessions(home: Home) -> dict[str, str]:
    projects, latest = Projects(home), dict[str, str]()
    with Evidence(home) as evidence:
        for info in evidence.sessions():
            if info.cwd and (project := projects.of(info)):
                latest[project] = max(latest.get(project, ""), f"{info.last or ''} {info.key} {info.turns}")
    return latest


def _notice(home: Home, agent: str, injection: Injection | None) -> str:
    """The one line that the person sees."""
    shown = {section.name: section.shown for section in injection.sections} if injection else {}
    facts = sum(bool(item.id) for items in shown.values() for item in items)
    parts = [count(facts, "fact")] * bool(facts) + ["the last session"] * bool(shown.get("last"))
    where = f" for {project_name(injection.project)}" if injection and injection.project else ""
    loaded = f"Memory: loaded {' and '.join(parts)}{where}." if parts else "Memory: nothing for this folder yet."
    waiting = f"Some sessions are still queued: {_how(home, agent, 'refresh')}" if health.is_waiting(home) else ""
    return shorten(f"{loaded} {' '.join(injection.problems if injection else ()) or waiting}", 600)


def _how(home: Home, agent: str, action: str) -> str:
    if agent == "claude-code":
        return f"/memory-{action}"
    return f"{home.command} {'cycle' if action == 'refresh' else action}"


def _output(agent: str, context: str, notice: str) -> str:
    return str(getattr(agents.load(agent), "hook_output", claude_code.hook_output)(context, notice))
