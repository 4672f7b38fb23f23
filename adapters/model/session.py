"""The agent that is running the command answers: tasks go out as files, and a rerun picks up the answers."""

from pathlib import Path

from adapters.model import LARGE_INPUT, Reply, Task
from core.errors import Waiting
from core.files import dumps, read_text, write_atomic
from core.home import Home


class SessionModel:
    backend = name = "session"
    remote = small = sees = False
    input_budget = LARGE_INPUT
    parallel = 1

    def __init__(self, home: Home) -> None:
        self._folder = home.tasks

    def ask(self, task: Task) -> Reply:
        question = self._folder / f"{task.phase}-{task.hash}.md"
        answer = answer_file(question)
        if answer.exists():
            return Reply(read_text(answer))
        write_atomic(
            question,
            f"{task.instructions}\n\n{task.input}\n\n"
            f"Your answer must fit this JSON schema:\n{dumps(task.schema)}\n\n"
            f"Write the answer, and nothing else, to the file {answer.name} beside this one.\n",
        )
        raise Waiting(str(question))


def answer_file(question: Path) -> Path:
    return question.with_suffix(".answer.json")


def question_in(text: str) -> str:
    """A task file without its last line, which says where to write. It then ends with the schema."""
    return text.rstrip().rpartition("\n")[0].rstrip()


def connect(home: Home, model: str | None) -> SessionModel:
    return SessionModel(home)
