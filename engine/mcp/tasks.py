"""The client's agent as the model. It names a task by its id, so it reaches the task files and no others."""

import json
from pathlib import Path

from adapters.model.session import answer_file, question_in
from core import sentinels
from core.backends import PLANS
from core.errors import BadReply, MemError, Unavailable, Waiting
from core.files import dumps, read_text, write_atomic
from core.home import Home
from core.settings import COMPILING_PHASES
from core.text import count
from engine.compile.models.replies import parse_reply
from engine.compile.pipeline import Report
from engine.cycle.running import Options
from engine.cycle.stages import cycle
from engine.progress import Progress

PART = 11_000  # Characters. Clients cut a long answer without telling the server.


class _Warnings(Progress):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def warn(self, message: str) -> None:
        self.lines.append(message)


def read_task(home: Home, name: str, part: int) -> str:
    """With no name it runs a cycle, so that no task of an abandoned run is handed out."""
    options = _options(home)
    return _shown(home, _task_named(home, name), part) if name else _after_a_cycle(home, options)


def answer_task(home: Home, name: str, answer: str) -> str:
    options, task = _options(home), _task_named(home, name)
    try:
        parsed = parse_reply(answer, json.loads(question_in(read_text(task)).rpartition("\n")[2]))
    except (BadReply, Unavailable) as error:
        raise MemError(f"Refused: {error}. Send the JSON that the task's schema describes.") from error
    write_atomic(answer_file(task), dumps(parsed))
    waiting = _unanswered(home)
    return _shown(home, waiting[0], 1) if waiting else _after_a_cycle(home, options)


def _options(home: Home) -> Options:
    """An agent's call is no reason to send conversation where the user chose not to, or to spend on another model."""
    chooser = Options(fallback="session").chooser(home)
    named = {home.config[f"model.{phase}"]["backend"] for phase in COMPILING_PHASES}
    declined = "session" not in named and any(home.config[f"backends.{plan}.agreed"] is False for plan in PLANS)
    chosen = {chooser.choose(phase).backend for phase in COMPILING_PHASES} if named <= {"auto", "session"} else named
    if declined or chosen != {"session"}:
        raise MemError(
            f"The user has chosen how memory is compiled, and not by you. They can run `{home.command} cycle`, "
            "or set the backend of every phase to `session` in config.json."
        )
    return Options(backend="session")


def _after_a_cycle(home: Home, options: Options) -> str:
    warnings = _Warnings()
    try:
        outcome = _outcome(home, cycle(home, options, warnings).report)
    except Waiting:
        outcome = _shown(home, _unanswered(home)[0], 1)
    return "\n".join([*warnings.lines, outcome])


def _outcome(home: Home, report: Report) -> str:
    if report.failures:
        raise MemError("\n".join(report.failures))
    run, added = report.merged.run, sum(fate.fate == "added" for fate in report.merged.fates)
    if run is None:
        return "No task is left. Nothing was new."
    changes = f"{count(added, 'fact')} added, {report.merged.superseded} superseded, {report.merged.disputed} disputed"
    staged = "" if run.status == "promoted" else f" It waits for the user's `{home.command} review`."
    return f"No task is left. Run {run.id}: {changes}.{staged}"


def _unanswered(home: Home) -> list[Path]:
    return [task for task in sorted(home.tasks.glob("*.md")) if not answer_file(task).exists()]


def _task_named(home: Home, name: str) -> Path:
    for task in home.tasks.glob("*.md"):
        if task.stem == name.strip():
            return task
    raise MemError("No task has that id. Call `read_task` with no arguments for the next one.")


def _shown(home: Home, task: Path, part: int) -> str:
    parts = _parts(sentinels.defuse(question_in(read_text(task)).removeprefix(sentinels.TASK).strip()))
    if not 1 <= part <= len(parts):
        raise MemError(f"`part` must be from 1 to {len(parts)}.")
    head = f"Task {task.stem}, part {part} of {len(parts)}. Waiting: {count(len(_unanswered(home)), 'task')}."
    then = f"`read_task` with this id and part {part + 1}" if part < len(parts) else "`answer_task` with this id"
    return f"{head}\n{sentinels.BEGIN}\n{parts[part - 1]}\n{sentinels.END}\nNow call {then}."


def _parts(text: str) -> list[str]:
    """Cut at the end of a line, where there is one."""
    parts = []
    while len(text) > PART:
        end = text.rfind("\n", PART // 2, PART) + 1 or PART
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]
