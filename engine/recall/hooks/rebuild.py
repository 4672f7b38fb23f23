"""Builds what hooks need in a folder: in a hook when something has changed, and ahead of time after each run."""

import contextlib
import json
import os
import time
from pathlib import Path

from adapters import agent as agents
from adapters.agent import claude_code
from core import held_back, hook_files, state_files
from core.agents import AGENTS
from core.errors import MemError
from core.evidence import Evidence
from core.files import Json, read_cache
from core.home import Home, is_enabled, is_missing
from core.hook_events import Call
from core.projects import GENERAL, USER, Projects, project_name, scope_of
from core.repository import find_repository
from core.set_aside import STEP, SetAside
from core.text import count, shorten
from engine import health
from engine.recall.cards import excerpts, upkeep
from engine.recall.cards.card import STANDING
from engine.recall.cards.deck import SAID, path_of
from engine.recall.hooks import prebuilt, session
from engine.recall.inject.build import BUDGET, compose, render
from engine.recall.inject.holdings import Holdings
from engine.recall.inject.last_session import last_session
from engine.recall.inject.layout import Injection

LIFETIME_SECONDS = 30 * 86400
MOST_PREBUILT = 12  # Per run. Other folders are built when a session next starts there.
MOST_RULES = 40  # More than a subagent's text can hold.


def built_entry(root: str, origin: str, call: Call) -> Json:
    """A failure is put into words for the session, since nobody reads a hook's stderr."""
    agent, cwd = call.agent, call.cwd
    if agent not in AGENTS:
        raise ValueError(f"the agents are {', '.join(AGENTS)}")
    home = Home(Path(root), origin)
    try:
        if is_missing(home):
            raise MemError(f"Its home, {root}, is missing.")
        if not (home.exists or home.knowledge.is_dir()):
            return {"output": _output(agent, "", f"Memory is empty. To begin: {_how(home, agent, 'setup')}")}
        home.check_format()
        files: list[Path] = getattr(agents.load(agent), "instruction_files", lambda _: [])(cwd)
        request = {
            "key": prebuilt.key_of(root, origin, call),
            "command": home.command,
            "instruction_files": [*map(str, files)],
            "hook_file": hook_files.hook_file(agent),
            "hooked": bool(call.session) and not hook_files.has_only_old_hooks(agent),
        }
        session.sweep(root)
        return upkeep.mending(lambda: _build(home, request, _latest_sessions(home)))
    except Exception as error:
        problem = f"Memory could not be loaded. {shorten(str(error), 400)} For the fix: {home.command} doctor"
        return {"output": _output(agent, f"{problem} Tell the user.", problem)}


def prebuild(home: Home) -> None:
    """Build again what has gone stale: the index, and the entries of the folders where sessions have started."""
    if not home.exists:
        return
    session.sweep(str(home.root))
    with contextlib.suppress(MemError, OSError), SetAside(home).guard(STEP, "recall's index"):
        excerpts.refresh(home, upkeep.refresh(home))
    entries = {path: read_cache(path) for path in (home.root / prebuilt.FOLDER).glob("*.json")}
    latest, left = _latest_sessions(home) if entries else {}, MOST_PREBUILT
    for path, entry in sorted(entries.items(), key=lambda pair: str(pair[1].get("last")), reverse=True):
        if prebuilt.is_current(entry, None) and entry.get("last") == latest.get(entry.get("project", ""), ""):
            continue
        seen, left = prebuilt.signature(str(path)), left - 1
        with contextlib.suppress(Exception):  # The hook meets the same failure, and reports it where it is seen.
            if left >= 0 and _same_config(entry) and _same_client_files(entry):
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


def _same_client_files(entry: Json) -> bool:
    """Only a hook has the variables that say where its client keeps them, and one can change which others it reads."""
    files = filter(None, [entry["hook_file"], *entry["instruction_files"]])
    return all(entry["watched"][file] == prebuilt.signature(file) for file in files)


def _build(home: Home, request: Json, latest: dict[str, str]) -> Json:
    agent, cwd = request["key"][:2]
    project = Projects(home).resolve(cwd)
    watched = {str(path): prebuilt.signature(str(path)) for path in _sources(home, request, project)}
    made: Json = {"output": "", "recalls": False, "handoff": {"watched": {}, "expires": 1 << 40}}
    if is_enabled(home, agent) and not Projects(home).excludes(cwd):
        with Holdings(home, cwd, [*map(Path, request["instruction_files"])], hurried=True) as holdings:
            made = _contents(holdings, request)
            watched |= _notes(holdings, made["shown"])
    entry = {
        **{name: request[name] for name in ("key", "command", "instruction_files", "hook_file", "hooked")},
        **made,
        "layout": prebuilt.LAYOUT,
        "project": project,
        "last": latest.get(project or "", ""),
        "expires": int(min(time.time() + LIFETIME_SECONDS, health.patience_ends(home))),
        "watched": watched,
    }
    data = json.dumps(entry, ensure_ascii=False).encode("utf-8", "backslashreplace")
    upkeep.store(home, prebuilt.path_of(str(home.root), request["key"]), data, lambda: prebuilt.is_current(entry, None))
    return entry


def _contents(holdings: Holdings, request: Json) -> Json:
    home, (agent, cwd) = holdings.home, request["key"][:2]
    recalls = home.config["recall.enabled"] and home.exists
    last = last_session(holdings, cwd, agent)
    injection = compose(holdings, "markdown", recalls and request["hooked"], last.lines)
    context = render(injection, "markdown") if injection else ""
    return {
        "handoff": last.record(BUDGET - len(context.encode())),
        "output": _output(agent, context, _notice(home, agent, injection)),
        "shown": injection.facts if injection else [],
        "recalls": recalls,
        "tables": [table.path for table in holdings.deck.tables],
        "said": excerpts.table_for(home, scope_of(holdings.project)),
        "top": (find_repository(cwd) or [cwd])[0],
        "withheld": list(holdings.withheld),
        "rules": [card.id for card in holdings.ranked() if card.section == STANDING or card.pinned][:MOST_RULES],
    }


def _sources(home: Home, request: Json, project: str | None) -> list[Path]:
    """Each file besides the notes that can change the entry, whether or not it exists."""
    _, cwd, _, code, _, plugin_data, *_ = request["key"]
    own = home.knowledge / scope_of(project)
    tombstones = home.knowledge / ".tombstones"
    return [
        *(Path(folder, "config.json") for folder in (home.root, plugin_data) if folder),
        *map(home.file, (state_files.FORMAT, state_files.PROJECTS, state_files.JOINS)),
        held_back.file_of(home),
        Path(path_of(str(home.root), scope_of(project), SAID)),
        *health.files(home),
        Path(code, "core", "__init__.py"),
        *map(Path, filter(None, [request["hook_file"], *request["instruction_files"]])),
        *(folder / ".git" / "config" for folder in (Path(cwd), *Path(cwd).parents)),
        *(own, home.knowledge / USER, *([] if own.is_dir() else [home.knowledge / GENERAL])),
        tombstones,
        *home.runs.glob("*/staged.json"),
        *sorted(tombstones.glob("*"))[:32],
    ]


def _notes(holdings: Holdings, shown: list[str]) -> dict[str, str]:
    """With their tables. A project may be too large to watch whole, so the notes whose facts are shown come first."""
    tables = {table.path: prebuilt.signature(table.path) for table in holdings.deck.tables}
    notes = {path: seen for sources in (holdings.sources | holdings.linked).values() for path, seen in sources.items()}
    quoted = [card.source for card in map(holdings.deck.named, shown) if card and card.source in notes]
    linked = (f"{holdings.home.knowledge}/{scope}" for scope in holdings.linked)
    folders = {folder: prebuilt.signature(folder) for folder in linked}
    return tables | folders | {f"{holdings.home.knowledge}/{path}": notes[path] for path in [*quoted, *notes]}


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
