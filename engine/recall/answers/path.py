"""The map of a file or folder: the facts that name it, and the sessions that changed it."""

import os
import re
from collections import Counter

from core.evidence import Evidence, SessionInfo
from core.files import Json
from core.held_back import HeldBack
from core.home import Home
from core.notes.knowledge import Knowledge
from core.projects import USER, Projects, project_name, scope_of
from core.projects.layouts import worktree_at
from core.repository import find_repository
from core.repository.names import lineage, normal_folder
from core.text import count, shorten
from engine.recall.answers.facts import fact_line, section, short_record
from engine.recall.cards import anchors
from engine.recall.search import reading
from engine.recall.search.labels import short_session

ITSELF, INSIDE, BY_NAME, ABOVE = "itself", "inside", "name", "above"
_HEADINGS = {
    ITSELF: "About it",
    INSIDE: "About what is in it",
    BY_NAME: "Mentioning its name",
    ABOVE: "About a folder above it, or its kind of file",
}
_NESTED_WORKTREES = r"(?:\.claude/worktrees|\.?worktrees|\.conductor)"
FACTS_SHOWN, ABOVE_SHOWN, SESSIONS_SHOWN, FILES_SHOWN = 25, 6, 12, 8


def path_record(home: Home, path: str, cwd: str) -> Json:
    """The path need not exist any more. One that leads nowhere from `cwd` is tried from the top, then as an ending."""
    projects, path = Projects(home), re.sub(r"(?::\d+){1,2}$", "", path.strip()).replace("\\", "/")  # As `app.py:12`.
    top, inside = _place(path, cwd)
    project = projects.resolve(top)
    with Evidence(home) as evidence:
        own = [info for info in evidence.sessions() if projects.of(info) == project]
        changed = [(info, _files_of(info, projects)) for info in own if not projects.excludes_session(info)]
        known = {file for _, files in changed for file in files}
        names = [inside] if os.path.exists(os.path.join(top, inside)) else _meant(inside, path, known)
        sessions = [
            reading.session_record(evidence, info, project) | {"files": here}
            for info, files in sorted(changed, key=lambda pair: pair[0].last or "", reverse=True)
            if (here := [file for file in files if any(_is_within(file, name) for name in names)])
        ]
    facts = _facts(home, scope_of(project), names, _only_within(known, names))
    return {"type": "path", "paths": names, "project": project, "facts": facts, "sessions": sessions}


def path_text(record: Json) -> str:
    """Empty if nothing is known."""
    lines, sessions = list[str](), record["sessions"]
    for relation, heading in _HEADINGS.items():
        found = [each for each in record["facts"] if each["relation"] == relation]
        listed = [fact_line(each, f"held back, {each['held_back']}" * bool(each["held_back"])) for each in found]
        lines += section(heading, _cut(listed, ABOVE_SHOWN if relation == ABOVE else FACTS_SHOWN))
    changes = Counter(file for each in sessions for file in each["files"])
    if set(changes) - set(record["paths"]) or len(changes) > 1:
        most = [f"- {file} ({count(times, 'session')})" for file, times in changes.most_common()]
        lines += section("Changed most often", _cut(most, FILES_SHOWN))
    lines += section("Sessions that changed it", _cut(list(map(_session_line, sessions)), SESSIONS_SHOWN))
    title = f"# {shorten(', '.join(record['paths']), 200) or '.'} in {project_name(record['project'] or '')}"
    return "\n".join([title, *lines]) if lines else ""


def _place(path: str, cwd: str) -> tuple[str, str]:
    """The project's top folder, and the path from there with forward slashes."""
    given = os.path.expanduser(path)
    full = os.path.realpath(os.path.join(cwd, given))
    top = (find_repository(full) or [os.path.realpath(cwd)])[0]
    if not _is_within(normal_folder(full), normal_folder(top)):
        top = full if os.path.isdir(full) else os.path.dirname(full)
    if not (os.path.exists(full) or os.path.isabs(given)) and os.path.exists(os.path.join(top, given)):
        full = os.path.realpath(os.path.join(top, given))
    return top, "" if full == top else os.path.relpath(full, top).replace("\\", "/")


def _meant(inside: str, given: str, known: set[str]) -> list[str]:
    """For a path that is not there: itself if a session changed it, else each changed one that ends the same."""
    if any(_is_within(file, inside) for file in known):
        return [inside]
    ending = "/" + given.strip("/")
    places = {place for file in known for place in lineage(f"/{file}") if place.endswith(ending)}
    return sorted(place[1:] for place in places) or [inside]


def _files_of(info: SessionInfo, projects: Projects) -> list[str]:
    """From the top of the checkout or worktree that the session ran in, which may be gone."""
    if not (info.cwd and info.files):
        return []
    cwd = normal_folder(info.cwd)
    top = _top_of(cwd, info, projects)
    files = (normal_folder(file if re.match(r"[/\\]|\w:", file) else f"{cwd}/{file}") for file in info.files)
    nested = rf"^{_NESTED_WORKTREES}/(?:{re.escape(info.branch or '.')}|[^/]+)/"
    inside = (file.removeprefix(f"{top}/") for file in files if file.startswith(f"{top}/"))
    return list(dict.fromkeys(re.sub(nested, "", file) for file in inside))


def _top_of(cwd: str, info: SessionInfo, projects: Projects) -> str:
    """The nearest repository on record, else what the layout says, else the outermost folder of the project."""
    own = [folder for folder in lineage(cwd) if projects.current(projects.known.get(folder)) == projects.of(info)]
    if repositories := [folder for folder in own if projects.known[folder] != folder]:
        return repositories[0]
    own = [folder for folder in lineage(cwd) if folder in own or folder == info.project]
    tree = None if own and own[-1] != cwd else worktree_at(cwd, {info.branch} if info.branch else set())
    return tree.top if tree else own[-1] if own else cwd


def _only_within(known: set[str], paths: list[str]) -> set[str]:
    """The shorter names, such as `planner.ts`, that can only mean a file in these folders."""
    endings: dict[bool, set[str]] = {True: set(), False: set()}
    for file in known:
        parts = file.lower().split("/")
        endings[any(_is_within(file, path) for path in paths)].update("/".join(parts[n:]) for n in range(1, len(parts)))
    return endings[True] - endings[False] - {file.lower() for file in known}


def _facts(home: Home, scope: str, paths: list[str], short_names: set[str]) -> list[Json]:
    held, found = HeldBack(home, scope), []
    for note, fact in Knowledge(home.knowledge, [scope, USER]).facts():
        named = anchors.paths_named(fact.text) if fact.live else set()
        relations = {_relation(name, path.lower()) for name in named for path in paths}
        relations |= {
            BY_NAME for path in paths if fact.live and not _names_a_namesake(named, path) and _mentions(fact.text, path)
        }
        relations |= {INSIDE} if named & short_names else set()
        if relation := next((each for each in _HEADINGS if each in relations), None):
            hold = held.of(fact)
            found.append(short_record(note, fact) | {"relation": relation, "held_back": hold and hold.reason})
    found.sort(key=lambda each: (each["standing"] != "reported", each["at"] or ""), reverse=True)
    return sorted(found, key=lambda each: [*_HEADINGS].index(each["relation"]))


def _relation(named: str, path: str) -> str:
    if f"/{path}".endswith(f"/{named.rstrip('/')}"):
        return ITSELF
    if (not path and anchors.is_a_file(named)) or named.startswith(f"{path}/"):
        return INSIDE
    return ABOVE if anchors.covers(named, path) else ""


def _names_a_namesake(named: set[str], path: str) -> bool:
    """Whether a fact names another file that is called the same, or that but for a short ending."""
    own = anchors.key_of(path.lower())
    namesake = rf"{re.escape(own)}|{re.escape(own.partition('.')[0])}\.\w{{1,3}}"
    return any(re.fullmatch(namesake, anchors.key_of(name)) for name in named)


def _mentions(text: str, path: str) -> bool:
    """`useFolder` for `useFolder.ts`, and `SyncManager` for `sync_manager.py`. A plain word counts only as code."""
    words = re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+|[^\W_]+", path.rpartition("/")[2].lstrip(".").partition(".")[0])
    name = r"[-_]?".join(map(re.escape, words))
    return bool(words and re.search(rf"(?i)(?<![a-z\d]){name}(?![a-z\d])" if words[1:] else rf"(?i)`{name}[`.(]", text))


def _is_within(file: str, folder: str) -> bool:
    return not folder or f"{file}/".startswith(f"{folder}/")


def _session_line(record: Json) -> str:
    labels = [short_session(record["session"]), *filter(None, [record["branch"]])]
    labels += [count(len(record["files"]), "file")] * (len(record["files"]) > 1)
    about = " → ".join(shorten(text, 90) for text in (record["title"], record["outcome"]) if text) or "Untitled"
    return f"- {(record['at'] or 'undated')[:10]} {about} ({', '.join(labels)})"


def _cut(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most + 1 else [*lines[:most], f"And {len(lines) - most:,} more."]
