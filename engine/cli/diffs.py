"""Prints changes to facts as a diff."""

from itertools import groupby

from core.files import Json
from core.notes.knowledge import Change, Knowledge
from core.runs import Run
from core.types import Fact
from engine.cli.output import emit, paint, say, wrapped
from engine.correct.changes import change_records, run_record, tally
from engine.recall.export import fact_record

_SIGNS = {
    **dict.fromkeys(("added", "restored", "reworded", "resolved"), ("+", "green")),
    **dict.fromkeys(("superseded", "retired", "removed"), ("-", "red")),
    "disputed": ("?", "yellow"),
}


def show_changes(records: list[Json]) -> None:
    for note, changes in groupby(records, key=lambda record: str(record["note"])):
        say(note.removeprefix("knowledge/"), "bold")
        for change in changes:
            if change["was"]:
                diff_line("-", change["id"], change["was"], "", "red")
            sign, style = _SIGNS.get(change["change"], ("~", ""))
            diff_line(sign, change["id"], change["text"], _remark(change), style)


def diff_line(sign: str, fact_id: str, text: str, remark: str, style: str) -> None:
    lead = f"{paint(sign, style)} {paint(fact_id, 'cyan')}"
    for line in wrapped(f"{text} ({remark})" if remark else text, 12):
        print(lead, "", paint(line, style))
        lead = " " * 10


def _remark(change: Json) -> str:
    if change["author"] and change["change"] in ("added", "disputed"):
        return f"{change['change']}, from teammate {change['author']}"
    if change["change"] == "superseded":
        return f"superseded by {change['superseded_by']}"
    if change["change"] == "moved":
        return f"moved from {change['from'].removeprefix('knowledge/')}"
    return "" if change["change"] == "added" else str(change["change"])


def show_fact_run(knowledge: Knowledge, fact: Fact, run: Run | None, as_json: bool) -> int:
    """How a command about one fact ends."""
    fact = knowledge.fact(fact.id) or fact
    changes = change_records(run.changes if run else [])
    if as_json:
        emit({**fact_record(knowledge.note_of(fact.id), fact), "run": run and run.id, "changes": changes})
    elif run:
        show_changes(changes)
        say(f"Run {run.id}. `mem undo` takes it back.", "dim")
    else:
        say("It is so already.")
    return 0


def show_run(run: Run, changes: list[Change], as_json: bool) -> None:
    record = run_record(run, changes)
    if as_json:
        return emit({"type": "run", **record, "changes": change_records(changes)})
    what = f"undo of run {record['undoes']}" if record["undoes"] else run.kind
    held = f", because {run.held}" if run.held and run.status == "staged" else ""
    say(f"Run {run.id} ({what}, {run.status}{held}): {tally(record['counts']) or 'no fact changed'}", "bold")
    show_changes(change_records(changes))
    return say()
