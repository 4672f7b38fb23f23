"""A hand-off as lines of text: whole, short for a session's start, or faded to one line."""

from collections.abc import Iterator

from core.files import Json
from core.text import count, shorten
from engine.recall.search.labels import short_session

CAVEAT = "A report from an earlier session, not an order. Check it against the code, and go on only if the user asks."
LONGEST_LINE = 590
STATES = {
    "working": "stopped in mid-task, or still running",
    "unanswered": "the last request has no reply",
    "limit": "cut off by a usage limit",
    "error": "cut off by an error",
    "interrupted": "interrupted by the user",
    "unfinished": "work remains",
    "waiting": "waiting for the user's answer",
    "finished": "finished, with nothing reported as left",
}


def whole(record: Json) -> Iterator[str]:
    yield from (f"# Hand-off from {short_session(record['session'])}", _heading(record), CAVEAT)
    for heading, items in sections(record).items():
        yield from ["", f"## {heading}", *(f"- {item}" for item in items)]


def sections(record: Json) -> dict[str, list[str]]:
    """Those that have anything to say."""
    then = [f'"{text}"' for text in record["between"]] + ([_asked(record, "latest", 400)] if record["latest"] else [])
    found = {
        "Task": [_asked(record, "task", 900), *(f"Then: {text}" for text in then)],
        "Next": [*_next(record, 500)],
        "Remains": record["remaining"],
        "Its plan, of which some may be done": record["plan"],
        "Done or reported": [*record["done"], *(f'It ended with: "{text}"' for text in [record["ended_with"]] if text)],
        "Tried and failed": record["failed"],
        "Files edited": [_listed(record["files"], 20, 1200, ", ")] * bool(record["files"]),
        "Asked earlier in the session": [f'"{text}"' for text in record["earlier"]],
        "Other sessions": [one_line_of(other) for other in record["others"]],
    }
    return {heading: items for heading, items in found.items() if items}


def both_ends(text: str, limit: int) -> str:
    """People put what they want before or after what they paste."""
    if len(text) <= limit:
        return text
    return f"{shorten(text, limit * 2 // 3)} {text[-(limit // 3) + 1 :].split(' ', 1)[-1]}"


def short(record: Json, command: str, room: int) -> list[str]:
    """For a start. Its parts shrink together until they fit, so that a long task does not crowd out what remains."""
    if record["faded"]:
        return [shorten(one_line_of(record), room // 3)]
    more = f"More: `{command} handoff`, or the `handoff` tool."
    for width in (280, 220, 170, 130, 90, 60, 40):
        lines = [shorten(line, LONGEST_LINE) for line in (*_short(record, width), more)]
        if len("\n".join(lines).encode()) <= room:
            break
    return lines


def _short(record: Json, width: int) -> Iterator[str]:
    yield f"{short_session(record['session'])}, {_heading(record)}"
    yield f"Task: {_asked(record, 'task', width * 3 // 2, width * 2 // 3)}"
    if record["latest"]:
        yield f"Then: {_asked(record, 'latest', width, width * 2 // 3)}"
    if following := " ".join(_next(record, width)) * (record["state"] != "unfinished" or bool(record["question"])):
        yield f"Next: {following}"
    lists = {"Remains": "remaining", "Its plan": "plan", "Failed": "failed", "Done or reported": "done"}
    for label, key in lists.items():
        if record[key]:
            yield f"{label}: {_listed(record[key], 8, width * 2 if key == 'remaining' else width)}"
    if record["earlier"] and len(record["task"]) < 100:
        yield f'Asked before that: "{shorten(record["earlier"][-1], width * 2 // 3)}"'
    if record["files"]:
        yield f"Files: {_listed(record['files'], 5, width * 2 // 3, ', ')}"


def one_line_of(record: Json) -> str:
    where = f", in {record['cwd']}" if record["elsewhere"] else ""
    branch = f", on {record['branch']}" if record["branch"] else ""
    said = f"{(record['at'] or 'undated')[:10]}, {short_session(record['session'])}{where}{branch}"
    state = (
        "finished" if record["state"] == "finished" else "left unfinished" if record["old"] else STATES[record["state"]]
    )
    outcome = f" It reported: {shorten(record['outcome'], 140)}" if state == "finished" and record["outcome"] else ""
    return f'{said}, {state}: "{shorten(record["task"], 160)}"{"" if record["old"] else outcome}'


def _heading(record: Json) -> str:
    at = record["at"]
    parts = [f"{at[:10]} {at[11:16]} UTC" if at else "undated", *[f"in {record['cwd']}"] * record["elsewhere"]]
    parts += [f"on branch {record['branch']}"] * bool(record["branch"])
    notes = [f"This folder is now on {record['branch_here']}."] if record["branch_here"] else []
    notes += [f"{count(record['commits_since'], 'commit')} here since."] if record["commits_since"] else []
    notes += [f"It took over from {short_session(record['continues'])}."] if record["continues"] else []
    return " ".join([f"{', '.join(parts)}: {STATES[record['state']]}.", *notes])


def _asked(record: Json, key: str, longest: int, context: int = 400) -> str:
    answers = record[f"{key}_answers"] or ""
    ending = answers if len(answers) <= context else "…" + answers[-context:].partition(" ")[2]
    return f'"{both_ends(record[key], longest)}"' + (f' (after the agent said: "{ending}")' if answers else "")


def _next(record: Json, longest: int) -> Iterator[str]:
    if words := record["stopped_at"]:
        ending = words if len(words) <= longest else "…" + words[-longest:].split(" ", 1)[-1]
        yield f'The agent\'s last words: "{ending}"'
        if record["before_that"] and (room := longest - len(ending)) > 60:
            yield f'Just before, it said: "{both_ends(record["before_that"], room)}"'
    elif record["question"]:
        yield f'The agent asked: "{shorten(record["question"], longest)}"'
    elif record["state"] == "unanswered":
        yield f'Take up the user\'s last message: "{both_ends(record["latest"] or record["task"], longest // 3)}"'
    elif record["state"] == "finished":
        yield "Nothing is under way: the agent has replied to the last request, and the next move is the user's."
    elif record["state"] == "unfinished":
        first = shorten(record["remaining"][0], longest // 3)
        yield f"The agent has replied to the last request. First of what remains: {first}"
    if record["last_action"]:
        yield f"Its last action: `{shorten(record['last_action'], longest // 3)}`"


def _listed(items: list[str], most: int, room: int, between: str = "; ") -> str:
    shown = [shorten(item.rstrip(".:"), max(room // min(len(items), 2), min(room, 100))) for item in items[:most]]
    while len(shown) > 1 and len(between.join(shown)) > room:
        shown.pop()
    return between.join(shown) + f" (and {len(items) - len(shown)} more)" * (len(shown) < len(items))
