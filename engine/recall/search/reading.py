"""A note without its quotes, a fact with its conversation, and the list of sessions: as records."""

import contextlib
from collections.abc import Iterator
from dataclasses import asdict

from core import clock
from core.errors import MemError
from core.evidence import Evidence, SessionInfo
from core.files import Json
from core.held_back import HeldBack
from core.home import Home
from core.notes import marks
from core.notes.body import REFERENCE
from core.notes.knowledge import Knowledge
from core.notes.lineage import chain_from, successor
from core.notes.markdown import commented, fenced, standing_part, unescape
from core.notes.marks import author_of
from core.notes.note import Bullet, Note, Summary
from core.notes.packages import package_of
from core.projects import Projects, scope_of
from core.standing import last_said, order, user_statements
from core.text import one_line, shorten
from core.types import Fact, Receipt, Turn
from engine.recall.export import fact_record
from engine.recall.handoff.replies import outcome_of
from engine.recall.handoff.requests import opening_of
from engine.recall.search.corpus import Filters
from engine.recall.search.names import fact_named

AROUND = 300  # Characters of conversation on each side of a quote.


def note_record(note: Note, without: HeldBack | None = None) -> Json:
    """`text` is the note as markdown, each bullet with its id and date in place of a footnote."""
    note = _without(note, without) if without else note
    typed = [line if isinstance(line, str) else "" for line in note.body]
    shown = zip(note.body, commented(typed), fenced(typed), strict=True)
    found = (str(line) if is_code else _note_line(note, line) for line, hidden, is_code in shown if not hidden)
    lines = [line for line in found if line is not None]
    facts = [{"id": fact.id, "text": fact.text, "kind": fact.kind, "status": fact.status} for fact in note.live]
    head = {"note": f"knowledge/{note.path}", "title": note.title, "scope": note.scope, "project": note.project}
    return {
        **head,
        "summary": note.summary,
        "keywords": note.keywords,
        "facts": facts,
        "text": "\n".join(lines).strip(),
    }


def read_note(knowledge: Knowledge, path: str, without: HeldBack | None = None) -> Json:
    """Of a note that cannot be parsed, the sound facts, under a line that says so."""
    note, cause = knowledge.notes.get(path) or knowledge.copies.get(path), knowledge.unreadable.get(path)
    if not note:
        raise MemError(f"{knowledge.root / path} cannot be read: {cause}.")
    record = note_record(note, without)
    return record | {"text": f"Some facts may be missing, since {cause}.\n\n{record['text']}"} if cause else record


def why_record(knowledge: Knowledge, evidence: Evidence, given: str) -> Json:
    """For a fact. For the id of a turn, as search gives it, the conversation around that turn."""
    if place := evidence.locate(given):
        turns = evidence.turns(place[0], max(place[1] - 2, 0), place[1] + 3)
        return {"type": "turn", "id": given, "session": place[0], "turns": list(map(turn_record, turns))}
    fact = fact_named(knowledge, given)
    replaced = [past for _, past in knowledge.facts() if fact.id in chain_from(knowledge, past.id)[1:]]
    heir = None if fact.live else successor(knowledge, fact.id)
    later = filter(None, map(knowledge.fact, chain_from(knowledge, fact.id)[1:]))
    ending = next((link for link in later if marks.mark(link, marks.ENDING)), None)
    return {
        "type": "fact",
        **fact_record(knowledge.note_of(fact.id), fact),
        "receipts": [receipt_record(evidence, receipt) for receipt in sorted(fact.receipts, key=order)],
        "replaced": sorted(map(_brief, replaced), key=lambda past: past["superseded_on"] or "", reverse=True),
        "replaced_by": heir and _brief(heir),
        "ended_by": ending and {**_brief(ending), "receipts": [receipt_record(evidence, r) for r in ending.receipts]},
        "disputed_by": [_brief(other) for other in map(knowledge.fact, fact.disputes) if other],
    }


def receipt_record(evidence: Evidence, receipt: Receipt, around: int = AROUND) -> Json:
    """`verified` is null where the conversation is not on this machine, or there was none."""
    record = {"role": receipt.role, "at": receipt.at, "session": receipt.session, "quote": receipt.quote}
    record_of: Json = {**record, "context": receipt.context, "verified": None}
    place = evidence.locate(receipt.turn) if receipt.turn else None
    turns = {t.n - place[1]: t for t in evidence.turns(place[0], max(place[1] - 1, 0), place[1] + 2)} if place else {}
    if 0 not in turns:
        return record_of
    text = turns[0].text
    record_of["verified"] = one_line(text[receipt.start : receipt.end]) == receipt.quote
    if not around:
        return record_of
    return record_of | {
        "before": _tail(text[: receipt.start], around),
        "after": shorten(text[receipt.end : receipt.end + 2 * around], around),
        "previous": {"role": turns[-1].role, "text": _tail(turns[-1].text, around)} if -1 in turns else None,
        "next": {"role": turns[1].role, "text": shorten(turns[1].text[: 2 * around], around)} if 1 in turns else None,
    }


def turn_record(turn: Turn) -> Json:
    return {"id": turn.id, "role": turn.role, "at": turn.at, "text": turn.text}


def session_records(home: Home, evidence: Evidence, filters: Filters) -> Iterator[Json]:
    """Latest first."""
    projects = Projects(home)
    for info in sorted(evidence.sessions(), key=lambda info: info.last or "", reverse=True):
        project = projects.of(info)
        here = filters.scopes is None or scope_of(project) in filters.scopes
        dated = (info.last or "") >= (filters.since or "") and (
            not filters.until or (info.first or "~") < filters.until
        )
        if here and dated and filters.agent in (None, info.agent) and not projects.excludes_session(info):
            yield session_record(evidence, info, project)


def session_record(evidence: Evidence, info: SessionInfo, project: str | None) -> Json:
    opening = opening_of([*evidence.turns(info.key, 0, 30)])
    outcome = outcome_of([*evidence.turns(info.key, max(info.turns - 8, 0))])
    minutes = None
    with contextlib.suppress(ValueError):
        minutes = round(clock.days_between(info.first or "", info.last or "") * 1440)
    about = {name: asdict(info)[name] for name in ("cwd", "branch", "turns", "files", "first", "last")}
    head = {"session": info.key, "agent": info.agent, "at": info.last, "project": project}
    return {**head, "title": info.title or shorten(opening[:400], 100), "minutes": minutes, **about, "outcome": outcome}


def with_reasons(record: Json, note: Note, held: HeldBack) -> Json:
    """For the user: a note's record, with a word beside each fact that is held back."""
    for fact in note.live:
        if hold := held.of(fact):
            record["text"] = record["text"].replace(f" ({fact.id}, ", f" (held back, {hold.reason}) ({fact.id}, ")
    return record


def _without(note: Note, held: HeldBack) -> Note:
    """The generated summary goes with them, since it may say the same."""
    if left_out := [fact.id for fact in note.live if held.of(fact)]:
        note = note.copy()
        note.set_summary("")
        for fact_id in left_out:
            note.remove(fact_id)
    return note


def _note_line(note: Note, line: str | Bullet | Summary) -> str | None:
    """None for a line that is commented out or struck through."""
    if isinstance(line, Bullet):
        fact = note.facts.get(line.id) or note.doubles[line.id]
        labels = [fact.id, (last_said(fact) or "undated")[:10], *["reported"] * (not user_statements(fact))]
        labels += [f"from teammate {author}"] if (author := author_of(fact)) else []
        labels += [f"said in {package}"] if (package := package_of(fact, note.scope)) else []
        labels += ["disputed"] * bool(fact.disputes) + ["pinned"] * fact.pinned
        own = one_line(unescape(standing_part(line.typed))) if line.text == fact.text else fact.text
        return f"{line.lead}{own} ({', '.join(labels)})"
    if isinstance(line, Summary):
        return line.text
    text = standing_part(line)
    if text != line and not REFERENCE.sub("", text).strip("-*+> \t"):
        return None
    return unescape(text) if line.startswith("#") else text


def _brief(fact: Fact) -> Json:
    return {"id": fact.id, "text": fact.text, "at": last_said(fact), "superseded_on": fact.superseded_on or None}


def _tail(text: str, limit: int) -> str:
    text = one_line(text[-2 * limit :])
    return text if len(text) <= limit else "…" + text[1 - limit :].split(" ", 1)[-1]
