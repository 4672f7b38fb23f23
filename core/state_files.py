"""Every file in state/: where it is, what it must look like, what its loss costs, and what `forget` does to it.

engine/store/damage/shapes.py explains the shapes. A `.jsonl` file has one such record on each line.
"""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from core.vocabulary import ROLES

# What `forget` does to a file.
EDIT = "edit"  # Erases the forgotten text in place.
EDIT_WORDS = "edit words"  # And each forgotten word, since a message may hold a few words cut from a statement.
DELETE = "delete"  # Deletes a copy that holds any of it.
OWN_STEP = "own step"  # The store is rewritten by a step of its own.
NO_SPEECH = "no speech"  # Nothing: it holds only ids, hashes and folders, and a changed folder would break it.


class StateFile(NamedTuple):
    path: str  # Under state/. It may be a glob pattern.
    shape: Any  # None for a file that is not JSON.
    forget: str
    if_lost: str  # What the user should know or do once a repair has set it aside.


ALL: list[StateFile] = []  # A file belongs to the first entry that matches it.


def _file(path: str, shape: Any = None, forget: str = EDIT, if_lost: str = "") -> StateFile:
    ALL.append(StateFile(path, shape, forget, if_lost))
    return ALL[-1]


def entry_for(name: str) -> StateFile:
    """For a path under state/, with forward slashes."""
    return next(entry for entry in ALL if fnmatchcase(name, entry.path))


_TEXT = (str, None)
_SPAN = [str, int, int]
_RECEIPT = {"role": ROLES, "at": _TEXT, "session": str, "quote": str, "turn?": str, "start?": int, "end?": int}
_FACT = {"id": str, "text": str, "kind": str, "receipts": [_RECEIPT], "disputes?": [str], "extra?": [[str, str]]}
_FATE = {"atom": str, "fate": str, "fact?": str, "by?": str}
_LEDGER = {str: {str: [str, [_SPAN]]}}
_RUN = {
    "id": int,
    "kind": str,
    "at": str,
    "status": ("staged", "promoted", "rejected", "undone"),
    "held": str,
    "operations": [{"op": str, "fact?": _FACT}],
    "changes": [[(_FACT, None), (_FACT, None), _TEXT, _TEXT]],
}
_TOMBSTONE = {"id": str, "why": str, "at": str, "hash": str, "scope": str, "anchors": [_SPAN], "session": str}


_RECOMPILE = "`recompile --adopt` finds again any claim that had not been merged."

FORMAT = _file("format", forget=NO_SPEECH)
# The project of each folder, the checkouts that were seen, and the projects that were joined or linked.
PROJECTS = _file("projects.json", {str: str}, NO_SPEECH)
CHECKOUTS = _file("checkouts.json", {"seen": [[str, str, str, str, str]]}, NO_SPEECH)
JOINS = _file(
    "joins.json",
    {"joined": {str: str}, "apart": [str], "retired": [str], "linked?": [[str, str]]},
    NO_SPEECH,
    "The notes stay where they are. `projects` shows what to join again, and links must be made again.",
)
CAPTURED = _file("captured.json", {"since": int, "projects": [str], "marks": {str: {str: int}}}, NO_SPEECH)
INBOX = _file("inbox/*.json", {"path": str, "error?": str}, NO_SPEECH)
# The learned layouts of unknown logs.
MAPPINGS = _file("mappings.json", {str: dict})
EVIDENCE = _file(
    "evidence/*/*.jsonl",
    (
        {"turn": str, "n": int, "role": ROLES, "at": _TEXT, "text": str},
        {"session": str, "project?": _TEXT, "cwd?": _TEXT, "files?": [str]},
        {"retract": [str]},
    ),
    OWN_STEP,
)
# Turns of which a repair found no copy, and spans of old turns that a program wrote.
LOST = _file("lost.json", {"turns": [str]})
DISOWNED = _file(
    "disowned.json", {str: [[int, int]]}, NO_SPEECH, "A host app's text in old turns may be read as yours."
)
UPGRADES = _file("upgrades.json", {"done": [str]}, NO_SPEECH, "The next cycle goes through the upgrade steps again.")

ATOMS = _file(
    "derived/atoms/atoms.jsonl", {**_FACT, "project": _TEXT, "general": bool, "by": str}, OWN_STEP, _RECOMPILE
)
FATES = _file("derived/atoms/fates.jsonl", _FATE, OWN_STEP, _RECOMPILE)
READS = _file(
    "derived/atoms/reads.jsonl",
    {"session": str, "from": int, "to": int, "by": str},
    OWN_STEP,
    "The turns that its lost lines covered will be read again.",
)
RUNS = _file(
    "derived/runs/*/*.json",
    _RUN,
    OWN_STEP,
    "That run cannot be undone. If it was staged, the next merge takes up its claims.",
)
PREVIEWS = _file("derived/runs/*", forget=DELETE)
# Each fact's note, hash and anchors as last written, by which deletions and moves are noticed.
LEDGER = _file(
    "derived/ledger.json",
    _LEDGER,
    NO_SPEECH,
    "A note that you deleted since the last run has no tombstones, and can come back.",
)
WRITTEN = _file("derived/written/*")  # Each note as last written, so that an inferred deletion can be undone.
BACKUPS = _file("backups/*", forget=DELETE)

ANSWERS = _file(
    "derived/answers/*.json", {"answer": dict}, DELETE, "The model is asked again if that answer is needed."
)
# Failures so far, for input that is not yet parked.
TRIES = _file("derived/tries.json", {str: int}, NO_SPEECH)
TIDIED = _file("derived/tidied.json", {"seen": [str]}, NO_SPEECH, "A model looks over the notes once more.")
USAGE = _file("usage.json", {str: {str: int}}, if_lost="Today's calls were counted again from the stored answers.")
TASK_PLAN = _file("tasks/plan.json", {"command": str, "turns": {str: int}}, DELETE)
TASKS = _file("tasks/*", forget=DELETE)

# A promotion under way, and in journal.done a byte for each file that it has written.
JOURNAL = _file(
    "journal.json",
    {
        "files": {str: [_TEXT, _TEXT]},
        "ledger": _LEDGER,
        "fates": [_FATE],
        "run": (_RUN, None),
        "written?": {str: _TEXT},
    },
    if_lost="A run was cut short. If facts are missing, `recompile --adopt` finds them again.",
)
JOURNAL_DONE = _file("journal.done", forget=NO_SPEECH)
# A `forget` under way, and the tombstones that have been applied here.
FORGETTING = _file(
    "forgetting.json",
    {"tombstones": [_TOMBSTONE], "facts": [str], "atoms": [str], "residue": dict, "run": _RUN},
    OWN_STEP,
    "It held text to be erased, so no copy was kept. Run that `forget` again.",
)
FORGOTTEN = _file("forgotten.json", dict, NO_SPEECH)
# A `check --repair` under way, and what it set aside.
REPAIRING = _file("repairing.json", {str: float})
DAMAGED = _file("damaged/*", forget=DELETE)

SESSIONS = _file("sessions/*", forget=NO_SPEECH)  # The ids of the facts that each running session has been told.
# The last success, and the current failure.
HEALTH = _file("health.json", dict)
TROUBLE = _file("trouble.json", {"since": str, "failures": int, "message": str}, EDIT_WORDS)
LOGS = _file("logs/*", forget=EDIT_WORDS)
INTEGRATIONS = _file(
    "integrations.json",
    {str: {"launcher": list, "parts": [dict], "made": list}},
    if_lost="Run `integrations setup` again for each agent.",
)
SYNC = _file("sync.json", {"trouble?": {"since": str, "message": str}, "merging?": {"tip": str, "run": (int, None)}})
SHARED = _file("shared.json", {"ids": [str]}, if_lost="`share withdraw` now knows your facts only by their author.")

GUARDS = _file(
    "guards.json", {"guards": [dict], "declined?": [str]}, NO_SPEECH, "Your guards are off. `guard add` turns each on."
)
# The files that hold rules from `pin --write`, and their ids.
WRITTEN_RULES = _file(
    "written_rules.json",
    {str: {"ids": {str: str}, "out": [str], "made": bool}},
    NO_SPEECH,
    "The rules in AGENTS.md and CLAUDE.md no longer follow corrections. Run `pin --write` again for each.",
)
# The facts that the code or an instruction file contradicts.
HELD_BACK = _file(
    "held_back.json",
    {str: {"text": str, "gone": [str], "clash": str, "line": str}},
    EDIT_WORDS,
    "The next cycle checks the facts against the code again.",
)

CODE_CHECKED = _file("cache/code/*.json", forget=OWN_STEP)  # What each repository was last found to hold.
CATALOGUE = _file("cache/evidence.db", forget=OWN_STEP)
SEARCH_INDEX = _file("cache/search.db", forget=OWN_STEP)
VIEW = _file("cache/view.html", forget=OWN_STEP)
TEMPLATES = _file("cache/templates.json", forget=OWN_STEP)  # Hashes of long prompts' sentences.
CACHE = _file("cache/*", forget=OWN_STEP)
OTHER = _file("*")
