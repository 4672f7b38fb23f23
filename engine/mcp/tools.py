"""What each tool does. Answers are short text for a model, bounded, and fenced so that they never become memory."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from core import sentinels
from core.errors import MemError
from core.evidence import Evidence
from core.files import Json
from core.held_back import HeldBack
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.listing import note_paths
from core.notes.note import scope_of_path
from core.packages import package_at
from core.projects import Projects, scope_of
from core.projects.off_limits import OffLimits
from core.text import clean, count, shorten
from engine.mcp import tasks
from engine.mcp.writing import write
from engine.recall.answers.path import path_record, path_text
from engine.recall.answers.user import is_the_user, user_record, user_text
from engine.recall.answers.why import is_an_id, matches_for
from engine.recall.brief import brief, hit_line
from engine.recall.handoff.asking import handoff, handoff_of
from engine.recall.handoff.wording import whole
from engine.recall.search import places, reading, wording
from engine.recall.search.corpus import Filters
from engine.recall.search.dates import time_bound
from engine.recall.search.find import search
from engine.recall.search.holds import for_an_agent, mark_held_back
from engine.recall.search.names import note_named
from engine.recall.search.opening import with_index
from input.redact import redact

LONGEST = 12_000  # Characters in one answer.
RECEIPTS = 4
_LABELS = re.compile(r"(?m)( \(\w{8}, [^()\n]*\)$)")  # The id and date that end a bullet.


class Tools:
    def __init__(self, home: Home, folder: str) -> None:
        self._home, self._folder = home, folder
        self.client = "agent"

    def call(self, name: str, arguments: Json) -> str:
        self._home = Home(self._home.root, self._home.origin)  # The server outlives changes to config.json.
        self._home.check_format()
        if Projects(self._home).excludes(self._folder):
            raise MemError("The user has excluded this folder from memory.")
        return str(getattr(self, name)(**arguments))

    def search(
        self, query: str, only: str | None = None, since: str | None = None, limit: int = 8, all_projects: bool = False
    ) -> str:
        found = search(self._home, query, self._filters(all_projects, since)._replace(only=only), limit * 2)
        hits = for_an_agent(self._home, found, self._scope())[:limit]
        lines = [hit_line(hit) + (f" [{hit['project'] or hit['scope']}]" if all_projects else "") for hit in hits]
        return _fenced(lines) if hits else "Nothing matches. Try other words."

    def context(self, task: str) -> str:
        found = with_index(self._home, lambda index: brief(self._home, index, task, self._filters(), self._folder))
        return found["text"] or "Nothing in memory bears on that task."

    def read_note(self, note: str = "", path: str = "") -> str:
        if path.strip():
            return self._about_path(path)
        if is_the_user(note):
            record = user_record(self._home, self._folder, for_an_agent=True)
            return _fenced(user_text(_redacted(record), "`search` finds them.").split("\n"))
        scopes = self._filters().scopes or ()
        held = HeldBack(self._home, self._scope())
        if not note.strip():
            notes = Knowledge(self._home.knowledge, scopes).notes.values()
            summaries = [(n, reading.note_record(n, held)["summary"] or "") for n in notes if n.live]
            lines = [f"- {n.path} ({count(len(n.live), 'fact')}) {shorten(redact(text), 200)}" for n, text in summaries]
            return _fenced(lines) if lines else "There are no notes for this project yet."
        # Another project's note is read only by its whole path, as a search of all projects gives it.
        others = {scope_of_path(each) for each in note_paths(self._home.knowledge) if each in note} - set(scopes)
        knowledge = Knowledge(self._home.knowledge, [*scopes, *others])
        paths = [each for each in knowledge.paths() if scope_of_path(each) not in others or each in note]
        record = reading.read_note(knowledge, note_named(paths, note, scopes), held)
        self._refuse_if_excluded(record)
        parts = _LABELS.split(record["text"])
        parts[::2] = map(redact, parts[::2])
        return _fenced("".join(parts).split("\n"))

    def why(self, id: str) -> str:
        with Evidence(self._home) as evidence:
            whole = Knowledge(self._home.knowledge)
            exact = whole.fact(id)  # Suggestions must not show another project's facts.
            knowledge = whole if exact else Knowledge(self._home.knowledge, self._filters().scopes)
            if not is_an_id(knowledge, evidence, id):
                id = with_index(self._home, lambda index: matches_for(index, id, self._filters()))[0]["id"]
                knowledge = whole
            record = reading.why_record(knowledge, evidence, id)
        self._refuse_if_excluded(record)
        mark_held_back(self._home, [record], self._scope())
        return _fenced(text for text, _ in wording.why_lines(_redacted(record), RECEIPTS))

    def recent_sessions(self, since: str | None = None, limit: int = 10, all_projects: bool = False) -> str:
        filters = self._filters(all_projects, since)
        own = filters._replace(scopes=filters.scopes and filters.scopes[:1])
        with Evidence(self._home) as evidence:
            records = list(islice(reading.session_records(self._home, evidence, own), limit))
        lines = [f"- {' · '.join(wording.session_row(r))} {wording.outcome_line(r)}".rstrip() for r in records]
        return _fenced(lines) if lines else "No session is stored for this project."

    def handoff(self, session: str = "") -> str:
        home, folder = self._home, self._folder
        record = (
            handoff_of(home, session, folder)
            if session.strip()
            else handoff(home, Projects(home).resolve(folder), folder, self.client)
        )
        return _fenced(whole(record)) if record else "No earlier session has worked in this project."

    def remember(self, text: str, kind: str | None = None, replaces: str = "", scope: str = "") -> str:
        return write(self._home, self._folder, self.client, text, kind, replaces.strip(), scope)

    def retire(self, id: str) -> str:
        return write(self._home, self._folder, self.client, "", None, id, "")

    def read_task(self, id: str = "", part: int = 1) -> str:
        return tasks.read_task(self._home, id, part)

    def answer_task(self, id: str, answer: str) -> str:
        return tasks.answer_task(self._home, id, answer)

    def _about_path(self, path: str) -> str:
        record = _redacted(path_record(self._home, path, self._folder))
        if scope_of(record["project"]) != self._scope():
            raise MemError("That path is outside this project.")
        text = path_text(record | {"facts": [fact for fact in record["facts"] if not fact["held_back"]]})
        return _fenced(text.split("\n")) if text else "No fact names that path, and no stored session changed it."

    def _refuse_if_excluded(self, record: Json) -> None:
        """A whole id or path reaches any note, fact or turn."""
        excluded, sessions = (
            OffLimits(self._home),
            (each.get("session") for each in (record, *record.get("receipts", ()))),
        )
        scope = record.get("scope", "")
        is_theirs = scope != self._scope() and excluded.holds_notes(scope, record.get("project"))
        if is_theirs or any(session in excluded.sessions for session in sessions):
            raise MemError("That comes from a place that the user has excluded from memory.")

    def _scope(self) -> str:
        return places.scope_at(self._home, self._folder)

    def _filters(self, all_projects: bool = False, since: str | None = None) -> Filters:
        scopes = None if all_projects else places.seen_from(self._scope())
        linked = () if all_projects else places.linked_at(self._home, self._folder)
        return Filters(scopes, since=time_bound(since), package=package_at(self._folder), linked=linked)


def _redacted(value: Any, key: str = "") -> Any:
    """A secret may have been typed into a note. Only wording is looked at: next to it, an id would pass for one."""
    if isinstance(value, dict):
        return {name: _redacted(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) and key in ("text", "quote") else value


def _fenced(lines: Iterable[str]) -> str:
    text = sentinels.defuse(clean("\n".join(lines)))
    if len(text) > LONGEST:
        text = text[:LONGEST].rpartition("\n")[0] + "\n(The rest is left out. Search for what you need.)"
    return f"{sentinels.BEGIN}\n{text}\n{sentinels.END}"
