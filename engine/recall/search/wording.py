"""The records of reading.py as lines of text. Each line has a style, which the terminal uses and MCP drops."""

from collections.abc import Iterator

from core.files import Json
from core.text import count, shorten
from engine.recall.search.labels import short_session, touched

Line = tuple[str, str]

_STANDING = {
    "standing": "the user's standing word",
    "once": "said once by the user",
    "reported": "not said by the user",
}
_SOURCES = {"edit:by-hand": "typed into the note", "edit:remember": "mem remember", "edit:resolve": "mem resolve"}
LONGEST_TURN = 1500


def why_lines(record: Json, most: int | None = None) -> Iterator[Line]:
    """With `most`, only so many of the latest receipts."""
    if record["type"] == "turn":
        yield f"In {record['session']}", "bold"
        yield from turn_lines(record["turns"], LONGEST_TURN)
        return
    yield record["text"], "bold"
    marks = [
        record["id"],
        record["kind"],
        record["status"],
        _STANDING[record["standing"]],
        *["pinned"] * record["pinned"],
        *[f"said in {record['package']}"] * bool(record["package"]),
    ]
    yield " · ".join([*marks, record["note"]]), "dim"
    if record.get("held_back"):
        yield f"Held back from agents, {record['held_back']}", "yellow"
    receipts = record["receipts"][-most:] if most else record["receipts"]
    if left_out := len(record["receipts"]) - len(receipts):
        yield f"({count(left_out, 'earlier receipt')} left out)", "dim"
    for receipt in receipts:
        yield "", ""
        yield from _receipt_lines(receipt)
    related = [("Replaced", past, "red") for past in record["replaced"]]
    related += [("Disputed by", other, "yellow") for other in record["disputed_by"]]
    related += [("Now", record["replaced_by"], "green")] if record["replaced_by"] else []
    yield from [("", "")] * bool(related)
    for label, other, style in related:
        until = f", until {other['superseded_on']}" if other["superseded_on"] else ""
        yield f"{label}: {other['text']} ({other['id']}, said {day(other['at'])}{until})", style
    if ending := record.get("ended_by"):
        yield "", ""
        yield f"Ended on {record['superseded_on']}: {ending['text']} ({ending['id']})", "red"
        for receipt in ending["receipts"]:
            yield from _receipt_lines(receipt)


def turn_lines(turns: list[Json], longest: int | None = None) -> Iterator[Line]:
    for turn in turns:
        yield "", ""
        yield f"{turn['role']}, {moment(turn['at'])}", "cyan"
        yield (shorten(turn["text"], longest) if longest else turn["text"]), ""


def session_row(record: Json) -> tuple[str, ...]:
    minutes = record["minutes"]
    length = "" if not minutes else f", {minutes} min" if minutes < 120 else f", {minutes / 60:.0f} h"
    about = " · ".join(filter(None, [shorten(record["title"], 70), touched(record["files"])]))
    return moment(record["at"]), short_session(record["session"]), count(record["turns"], "turn") + length, about


def outcome_line(record: Json) -> str:
    return f"→ {record['outcome']}" if record["outcome"] else ""


def day(at: str | None) -> str:
    return at[:10] if at else "undated"


def moment(at: str | None) -> str:
    return f"{at[:10]} {at[11:16]}" if at else "undated"


def _receipt_lines(receipt: Json) -> Iterator[Line]:
    source = _SOURCES.get(receipt["session"], receipt["session"])
    yield f"{receipt['role']}, {receipt['at'] or 'undated'}, {source}" + " (background)" * receipt["context"], "cyan"
    if previous := receipt.get("previous"):
        yield f"  {previous['role']}: {previous['text']}", "dim"
    if receipt.get("before"):
        yield f"  {receipt['role']}: {receipt['before']}", "dim"
    yield f"> {receipt['quote']}", ""
    if receipt.get("after"):
        yield f"  {receipt['role']}: {receipt['after']}", "dim"
    if following := receipt.get("next"):
        yield f"  {following['role']}: {following['text']}", "dim"
    if receipt["verified"] is False:
        yield "The stored conversation does not hold this quote. Run `mem check`.", "red"
