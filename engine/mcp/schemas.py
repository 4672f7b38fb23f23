"""The tools as a model sees them. Every session pays for these words, so they are few."""

from core.errors import MemError
from core.files import Json
from core.vocabulary import KINDS

MOST = 50

_LIMIT = {"type": "integer", "minimum": 1, "maximum": MOST}
_EVERYWHERE = {"type": "boolean", "description": "Other projects too; only if the user asks"}
_SINCE = {"type": "string", "description": "2026-03-14, yesterday, tuesday or 3d"}


def _tool(name: str, description: str, required: str = "", writes: bool = False, **optional: Json) -> Json:
    properties = {**{name: {"type": "string"} for name in required.split()}, **optional}
    schema = {"type": "object", "properties": properties, **({"required": required.split()} if required else {})}
    hints = {"readOnlyHint": False, "destructiveHint": False} if writes else {"readOnlyHint": True}
    return {"name": name, "description": description, "inputSchema": schema, "annotations": hints}


TOOLS = [
    _tool(
        "search",
        "Search remembered facts and past conversations by words, identifiers or paths. Best first, with ids for why.",
        "query",
        only={"type": "string", "enum": ["facts", "turns"]},
        since=_SINCE,
        limit=_LIMIT,
        all_projects=_EVERYWHERE,
    ),
    _tool("context", "A short brief of the user's rules, the facts and the past sessions that bear on a task.", "task"),
    _tool(
        "read_note",
        "Read a note by its name or path. Without one, list the notes.",
        note={"type": "string", "description": "`user`: what is known about the user"},
        path={"type": "string", "description": "Or a file or folder: its facts, and the sessions that changed it"},
    ),
    _tool(
        "why",
        "For a fact's id or words: who said it, when, and what it replaced. For a turn's id: the turns around it.",
        "id",
    ),
    _tool(
        "recent_sessions",
        "The latest sessions in this project: date, agent, subject and files touched.",
        since=_SINCE,
        limit=_LIMIT,
        all_projects=_EVERYWHERE,
    ),
    _tool(
        "handoff",
        "Where earlier work here stopped, in any agent: task, done, remaining, failed, files. Use it to continue work.",
        session={"type": "string", "description": "Its id; default: the last"},
    ),
    _tool(
        "remember",
        "Store one lasting, confirmed fact about this project, in a sentence that stands alone. Not for progress or "
        "guesses. What the user says is stored anyway, but pass on their corrections at once, keeping to their words.",
        "text",
        writes=True,
        kind={"type": "string", "enum": list(KINDS)},
        replaces={"type": "string", "description": "Id of the fact that it corrects or moves"},
        scope={"type": "string", "enum": ["project", "user"], "description": "user: in every project, if they say so"},
    ),
    _tool("retire", "End a fact or rule, by id, that the user says to forget or that no longer holds.", "id", True),
    _tool(
        "read_task",
        "Only if the user asks to refresh memory: the next task for you to answer, or a further part of one.",
        writes=True,
        id={"type": "string"},
        part={"type": "integer"},
    ),
    _tool("answer_task", "Hand in a task's answer, as JSON text, and get the next task.", "id answer", True),
]

_TYPES = {"string": str, "integer": int, "boolean": bool}


def checked(tool: Json, arguments: object) -> Json:
    """The arguments without those that are null, once each fits its schema."""
    if not isinstance(arguments, dict | None):
        raise MemError("The arguments must be an object.")
    given = {name: value for name, value in (arguments or {}).items() if value is not None}
    known = tool["inputSchema"]["properties"]
    for name in tool["inputSchema"].get("required", ()):
        if not str(given.get(name, "")).strip():
            raise MemError(f"{tool['name']} needs `{name}`.")
    for name, value in given.items():
        if name not in known:
            raise MemError(f"{tool['name']} has no argument {name[:40]}. It takes: {', '.join(known)}.")
        if type(value) is not _TYPES[known[name]["type"]] or value not in known[name].get("enum", [value]):
            raise MemError(
                f"`{name}` must be {' or '.join(known[name].get('enum', [])) or 'of type ' + known[name]['type']}."
            )
        if name == "limit" and not 1 <= given["limit"] <= MOST:
            raise MemError(f"`limit` must be from 1 to {MOST}.")
    return given
