"""A fact as these answers give it."""

from core.files import Json
from core.notes.note import Note
from core.standing import times_said
from core.types import Fact
from engine.recall.export import fact_record


def short_record(note: Note, fact: Fact) -> Json:
    """As `export` has it, without the receipts."""
    record = fact_record(note, fact)
    del record["receipts"]
    return {**record, "times": times_said(fact)}


def fact_line(record: Json, *more: str) -> str:
    labels = [record["id"], (record["at"] or "undated")[:10], *[f"{record['times']}x"] * (record["times"] > 1)]
    labels += ["reported"] * (record["standing"] == "reported") + ["disputed"] * bool(record["disputes"])
    labels += ["pinned"] * record["pinned"] + [f"said in {record['package']}"] * bool(record["package"])
    return f"- {record['text']} ({', '.join([*labels, *filter(None, more)])})"


def section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"## {heading}", *lines] if lines else []
