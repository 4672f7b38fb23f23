"""Every model call passes through here: redacted, counted, checked, and stored so that it is made only once."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from adapters.model import Model, Reply, Task
from adapters.model.failures import Unexplained
from adapters.model.pacing import Limit, Pacer, TryAgain
from core.backends import BACKENDS
from core.errors import BadReply, TooLong, Unavailable, Waiting
from core.files import Json, read_cache, write_json
from core.home import Home
from core.text import count, digest
from engine.compile.models.replies import parse_reply
from engine.compile.models.usage import Tally, Usage
from engine.progress import Progress
from input.redact import redact

BYTES_PER_TOKEN = 4  # For backends that do not count.
FAILURES_IN_A_ROW = 5
UNEXPLAINED_IN_A_ROW = 3
RETRY_SECONDS = (1, 4)  # Before the second try, and the third.
LONGEST_WAIT_SECONDS = 60  # A server that asks for more ends the run instead.

Check = Callable[[Json], None]  # Raises BadReply for an answer that must not be kept.
Result = tuple[int, Json | BadReply]


class Gateway:
    def __init__(
        self, home: Home, progress: Progress, max_calls: int | None = None, deadline: float = math.inf
    ) -> None:
        """No call starts after `deadline`, a reading of time.monotonic()."""
        self.tally = Tally()
        self.limit: Limit | None = None  # What stopped the run, if it was a limit.
        self._deadline = deadline
        self._stopped: dict[str, Unavailable] = {}  # A remote backend that has failed is left alone for the run.
        self._pacers: dict[str, Pacer | None] = {}
        self._home, self._progress = home, progress
        self._usage = Usage(home, max_calls)
        self._lock = threading.Lock()

    def ask_all(self, model: Model, tasks: list[Task], check: Check, label: str) -> Iterator[Result]:
        """Each task's position and its answer or failure, in order. Raises Unavailable or Waiting."""
        tasks = [replace(task, input=redact_lines(task.input)) for task in tasks]  # Hand edits are in prompts too.
        if BACKENDS[model.backend].answers_later:
            yield from enumerate(self._ask_by_files(model, tasks, check))
            return
        failures, unexplained, postponed = 0, 0, None
        self._progress.step(label, 0, len(tasks))
        for index, result in enumerate(self._results(model, tasks, check)):
            self._progress.step(label, index + 1, len(tasks))
            if isinstance(result, Unexplained):  # It stays queued, and holds up no other.
                unexplained, postponed = unexplained + 1, result
                if unexplained == UNEXPLAINED_IN_A_ROW:
                    self._stopped[model.backend] = Unavailable(str(result))
                    break
                continue
            yield index, result
            unexplained = 0
            failures = failures + 1 if isinstance(result, BadReply) and not isinstance(result, TooLong) else 0
            if failures == FAILURES_IN_A_ROW and index + 1 < len(tasks):
                raise Unavailable(f"{model.name} failed {failures} tasks in a row ({result}). Try another model.")
        if postponed:
            raise postponed

    def _results(self, model: Model, tasks: list[Task], check: Check) -> Iterator[Json | BadReply | Unexplained]:
        def outcome(task: Task) -> Json | BadReply | Unexplained:
            try:
                return self._ask(model, task, check)
            except Unexplained as error:
                return error

        if model.parallel == 1:
            yield from map(outcome, tasks)
            return
        pool = ThreadPoolExecutor(model.parallel)
        try:
            yield from pool.map(outcome, tasks)
        finally:
            pool.shutdown(cancel_futures=True)  # Calls under way are paid for, so they finish and are stored.

    def _ask(self, model: Model, task: Task, check: Check) -> Json | BadReply:
        if stored := read_cache(self._path(model, task)).get("answer"):
            self._count(task, reused=1)
            return dict(stored)
        by_files = BACKENDS[model.backend].answers_later
        try:
            reply = model.ask(task) if by_files else self._call(model, task)
        except BadReply as error:
            self._count(task)
            return error
        tokens = reply.tokens_in or task.size // BYTES_PER_TOKEN, reply.tokens_out or len(reply.text) // BYTES_PER_TOKEN
        self._usage.add_tokens(*tokens)
        self._count(task, int(by_files), 0, *tokens)
        try:
            answer = parse_reply(reply.text, task.schema)
            check(answer)
        except BadReply as error:
            return error
        write_json(self._path(model, task), {"phase": task.phase, "task": task.hash, "answer": answer})
        return answer

    def _call(self, model: Model, task: Task) -> Reply:
        if stopped := self._stopped.get(model.backend):
            raise stopped
        try:
            return self._with_retries(model, task)
        except Unavailable as error:
            self.limit = error if isinstance(error, Limit) else self.limit
            if model.remote and not isinstance(error, Unexplained):
                self._stopped[model.backend] = error
            raise

    def _with_retries(self, model: Model, task: Task) -> Reply:
        pacer = self._pacers.setdefault(model.backend, getattr(model, "pacer", None))
        for pause in RETRY_SECONDS:
            try:
                return self._once(model, task, pacer)
            except TryAgain as error:
                wait = pause if error.after is None else error.after
                if pacer is None or wait > LONGEST_WAIT_SECONDS:
                    raise Limit(str(error), time.time() + wait) from error
                pacer.pause(wait)
        return self._once(model, task, pacer)

    def _once(self, model: Model, task: Task, pacer: Pacer | None) -> Reply:
        self._usage.check(model.remote)  # Before waiting for a turn that the cap would then refuse.
        delay = pacer.delay() if pacer else 0
        if time.monotonic() + delay > self._deadline:
            raise Limit("The background cycle used up its time. The next one goes on from there.")
        time.sleep(delay)
        if stopped := self._stopped.get(model.backend):  # By another thread, meanwhile.
            raise stopped
        self._usage.spend(model.remote)
        with self._lock:
            self.tally.calls += 1
        return model.ask(task)

    def _ask_by_files(self, model: Model, tasks: list[Task], check: Check) -> list[Json]:
        """All or nothing, so that a rerun builds the very same tasks."""
        answers, waiting = [], []
        for task in tasks:
            try:
                while isinstance(result := self._ask(model, task, check), BadReply):
                    for path in self._home.tasks.glob(f"*-{task.hash}.answer.json"):
                        self._progress.warn(f"{path} was refused, and is asked again: {result}.")
                        path.replace(path.with_suffix(".refused"))
                answers.append(result)
            except Waiting as question:
                waiting.append(str(question))
        for path in self._home.tasks.glob("*-*.*"):
            done = any(task.hash in path.name for task in tasks)
            if not any(path.name.startswith(Path(name).stem) for name in waiting) and (done or waiting):
                path.unlink()
        if waiting:
            raise Waiting(
                f"Waiting for answers to {count(len(waiting), 'task')}. "
                "Do what each file says, then run this command again:\n" + "\n".join(waiting)
            )
        return answers

    def _path(self, model: Model, task: Task) -> Path:
        return self._home.answers / f"{digest(task.hash, model.backend, model.name, length=20)}.json"

    def _count(self, task: Task, calls: int = 0, reused: int = 0, tokens_in: int = 0, tokens_out: int = 0) -> None:
        with self._lock:
            self.tally.calls += calls
            self.tally.reused += reused
            self.tally.prompt_bytes += task.size
            self.tally.tokens_in += tokens_in
            self.tally.tokens_out += tokens_out


def redact_lines(text: str) -> str:
    """Line by line, so that one unclosed tag cannot blank the rest of a prompt."""
    return "\n".join(map(redact, text.split("\n")))
