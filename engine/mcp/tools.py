"""What each tool does. Answers are short text for a model, bounded, and fenced so that they never become memory."""

from collections.abc import Iterable
from itertools import islice

from core import sentinels
from core.errors import MemError
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.notes.listing import note_paths
from core.notes.note import scope_of_path
from core.packages import package_at
from core.projects import GENERAL, Projects
from core.text import clean, count, shorten
from engine.correct.placing import place_at
from engine.correct.remember import Statement, remember
from engine.cycle.publish import changing
from engine.progress import Progress
from engine.recall.brief import brief, hit_line
from engine.recall.freshness import flag_lost_files
from engine.recall.search import places, reading, wording
from engine.recall.search.corpus import Filters
from engine.recall.search.find import search
from engine.recall.search.names import note_named
from engine.recall.search.opening import with_index

LONGEST = 12_000  # Characters in one answer.
RECEIPTS = 4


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
        hits = search(self._home, query, self._filters(all_projects, since)._replace(only=only), limit)
        flag_lost_files(self._home, hits, self._folder)
        lines = [hit_line(hit) + (f" [{hit['project'] or hit['scope']}]" if all_projects else "") for hit in hits]
        return _fenced(lines) if hits else "Nothing matches. Try other words."

    def context(self, task: str) -> str:
        found = with_index(self._home, lambda index: brief(self._home, index, task, self._filters(), self._folder))
        return found["text"] or "Nothing in memory bears on that task."

    def read_note(self, note: str = "") -> str:
        scopes = self._filters().scopes or ()
        if not note.strip():
            notes = Knowledge(self._home.knowledge, scopes).notes.values()
            lines = [f"- {n.path} ({count(len(n.live), 'fact')}) {shorten(n.summary, 200)}" for n in notes if n.live]
            return _fenced(lines) if lines else "There are no notes for this project yet."
        # Another project's note is read only by its whole path, as a search of all projects gives it.
        others = {scope_of_path(path) for path in note_paths(self._home.knowledge) if path in note} - set(scopes)
        knowledge = Knowledge(self._home.knowledge, [*scopes, *others])
        paths = [path for path in knowledge.paths() if scope_of_path(path) not in others or path in note]
        path = note_named(paths, note, scopes)
        return _fenced(reading.read_note(knowledge, path)["text"].split("\n"))

    def why(self, id: str) -> str:
        with Evidence(self._home) as evidence:
            whole = Knowledge(self._home.knowledge)
            exact = whole.fact(id)  # Suggestions must not show another project's facts.
            knowledge = whole if exact else Knowledge(self._home.knowledge, self._filters().scopes)
            record = reading.why_record(knowledge, evidence, id)
        return _fenced(text for text, _ in wording.why_lines(record, RECEIPTS))

    def recent_sessions(self, since: str | None = None, limit: int = 10, all_projects: bool = False) -> str:
        filters = self._filters(all_projects, since)
        own = filters._replace(scopes=filters.scopes and filters.scopes[:1])
        with Evidence(self._home) as evidence:
            records = list(islice(reading.session_records(self._home, evidence, own), limit))
        lines = ["- " + " · ".join(wording.session_row(record)) for record in records]
        return _fenced(lines) if lines else "No session is stored for this project."

    def remember(self, text: str, kind: str | None = None) -> str:
        with changing(self._home, Progress()) as workspace:
            scope, project = place_at(workspace, self._folder, GENERAL)  # Only the user speaks for every project.
            said = Statement(text, scope, project, kind, self.client, package=package_at(self._folder))
            fact, run = remember(workspace, workspace.reconcile_notes(), said)
        if run.status == "staged":
            return f"Staged as run {run.id}. It waits for the user's review."
        if fact.disputes:
            return (
                f"Stored as {fact.id}, but it conflicts with {', '.join(fact.disputes)}. The user decides which holds."
            )
        if not fact.live:
            return f"The user has replaced that with {fact.superseded_by}, which stays current."
        return (
            f"Stored as {fact.id}, marked as reported by an agent."
            if fact.by == "agent"
            else f"Known already: {fact.id}."
        )

    def _filters(self, all_projects: bool = False, since: str | None = None) -> Filters:
        scopes = None if all_projects else places.seen_from(places.scope_at(self._home, self._folder))
        return Filters(scopes, since=places.time_bound(since), package=package_at(self._folder))


def _fenced(lines: Iterable[str]) -> str:
    text = sentinels.defuse(clean("\n".join(lines)))
    if len(text) > LONGEST:
        text = text[:LONGEST].rpartition("\n")[0] + "\n(The rest is left out. Search for what you need.)"
    return f"{sentinels.BEGIN}\n{text}\n{sentinels.END}"
