"""Everything that the page shows, as one record."""

from itertools import islice

from core import __version__, clock
from core.evidence import Evidence
from core.files import Json
from core.home import Home
from core.notes.index import scope_title
from core.notes.knowledge import Knowledge
from core.notes.markdown import unescape
from core.notes.marks import author_of
from core.notes.note import Note
from core.projects import GENERAL, USER
from core.runs import Runs
from core.standing import last_said, order, standing, statements, times_said
from core.types import Fact
from engine.compile.models.choice import Chooser
from engine.correct.changes import change_records, run_record
from engine.correct.review import staged_changes
from engine.recall.search.reading import receipt_record
from engine.upkeep.status import status

# These keep the file small enough to open at once, whatever the memory's size.
RECEIPTS = 5
WITH_CONVERSATION = 3000  # Of the facts, the latest so many show the turns around their quotes.
AROUND = 180
RUNS = 40
CHANGES = 60


def snapshot(home: Home) -> Json:
    knowledge = Knowledge(home.knowledge)
    latest = sorted((fact for _, fact in knowledge.facts()), key=lambda fact: last_said(fact) or "", reverse=True)
    recent = {fact.id for fact in latest[:WITH_CONVERSATION]}
    with Evidence(home) as evidence:
        notes = [_note(note, evidence, recent) for _, note in sorted(knowledge.notes.items())]
    scopes = sorted(knowledge.scopes().items(), key=lambda item: (item[0] != USER, item[0] == GENERAL))
    health = status(home, Chooser(home, "rules"))  # Named, so that no model server is looked for.
    return {
        "at": clock.now(),
        "version": __version__,
        "scopes": [
            {"id": scope, "title": scope_title(scope, project), "project": project} for scope, project in scopes
        ],
        "notes": notes,
        "runs": _runs(home),
        "health": {name: value for name, value in health.items() if name not in ("backends", "home_from")},
    }


def _note(note: Note, evidence: Evidence, recent: set[str]) -> Json:
    headings = {fact.id: unescape(heading) for heading, facts in note.sections().items() for fact in facts}
    ordered = note.live + [fact for fact in note.facts.values() if not fact.live]
    return {
        "path": note.path,
        "scope": note.scope,
        "title": note.title,
        "summary": note.summary,
        "keywords": note.keywords,
        "facts": [
            {**_fact(fact, evidence, fact.id in recent), "section": headings.get(fact.id, "")} for fact in ordered
        ],
    }


def _fact(fact: Fact, evidence: Evidence, with_conversation: bool) -> Json:
    receipts = sorted(fact.receipts, key=lambda receipt: (not receipt.context, order(receipt)), reverse=True)
    return {
        "id": fact.id,
        "text": fact.text,
        "kind": fact.kind,
        "status": fact.status,
        "standing": standing(fact),
        "author": author_of(fact),
        "pinned": fact.pinned,
        "times": times_said(fact),
        "first": min((receipt.at for receipt in statements(fact) if receipt.at), default=None),
        "at": last_said(fact),
        "supersededBy": fact.superseded_by,
        "supersededOn": fact.superseded_on,
        "disputes": fact.disputes,
        "receiptCount": len(receipts),
        "receipts": [receipt_record(evidence, r, AROUND if with_conversation else 0) for r in receipts[:RECEIPTS]],
    }


def _runs(home: Home) -> list[Json]:
    runs, staged = Runs(home), {run.id: changes for run, changes in staged_changes(home)}
    latest = islice(filter(None, map(runs.get, reversed(runs.ids()))), RUNS)
    pairs = ((run, staged.get(run.id, run.changes)) for run in latest)
    return [{**run_record(run, changes), "changes": change_records(changes)[:CHANGES]} for run, changes in pairs]
