"""Tells from a call's words alone whether a guard may stop it. Every tool call pays for this, so it opens no note."""

import os

from core.hook_events import Call
from engine.recall.hooks.wire import read_object, text_at

FILE = "state/guards.json"  # GUARDS in core/state_files.py, which is too slow to import.
LONGEST_COMMAND = 200_000

Record = dict[str, object]
Places = list[str]


def refusal(root: str, origin: str, call: Call) -> str:
    """The reason to give the agent, or nothing."""
    stored = read_object(os.path.join(root, FILE)).get("guards")
    records = [each for each in stored if isinstance(each, dict)] if isinstance(stored, list) else []
    suspects = [(each, found) for each in records if (found := _places(each, call)) and _is_due(root, each, call)]
    if not suspects:
        return ""
    from engine.guards.enforce import reasons

    return reasons(root, origin, call, suspects)


def switches_a_guard(call: Call) -> bool:
    """Whether the agent is about to run `guard add` or `guard remove`, which are the user's to run."""
    if "guard" not in call.command or "mem" not in call.command or len(call.command) > LONGEST_COMMAND:
        return False
    from engine.guards.commands import runs, steps

    programs = ("mem", "mem.py", "python", "py")
    wanted = [[program, "guard", action] for program in programs for action in ("add", "remove")]
    ours = (c for c, _ in steps(call.command, call.cwd) if any(w.endswith(("mem", "mem.py")) for w in c.words))
    return any(runs(command, words) for command in ours for words in wanted)


def _places(record: Record, call: Call) -> Places:
    """For a command, the folders in which it would run; for a glob, the files that may fit it."""
    line = call.command if len(call.command) <= LONGEST_COMMAND else ""
    glob, words, reads = text_at(record, "path"), record.get("words"), bool(record.get("reads"))
    if glob:
        pieces = glob.lower().lstrip("~.").replace("?", "*").replace("/", "*").split("*")
        files = [*call.paths] if call.writes or reads else []
        if line and all(piece in f"{call.cwd} {line}".lower() for piece in pieces):
            from engine.guards.commands import files_of, steps

            files += [file for command, folder in steps(line, call.cwd) for file in files_of(command, folder, reads)]
        spellings = (path for file in files for path in dict.fromkeys((file, os.path.realpath(file))))
        return [path for path in spellings if all(piece in path.lower() for piece in pieces)]
    if not (isinstance(words, list) and words and os.path.basename(words[0]).rstrip("0123456789.") in line):
        return []
    from engine.guards.commands import runs, steps

    return [folder for command, folder in steps(line, call.cwd) if runs(command, words)]


def _is_due(root: str, record: Record, call: Call) -> bool:
    if not record.get("once"):
        return True
    from engine.guards import reminders

    return not os.path.exists(reminders.mark_of(root, call, record))
