"""The guards that the user has turned on.

They live in state/, and not in the notes, so that nothing which arrives by sync, `share`, a merge or an edit is one.
"""

import contextlib
import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from core import state_files, tombstones
from core.errors import UsageError
from core.files import Json, read_cache, read_json, write_json
from core.home import Home
from core.lock import locked
from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.shell import commands_in
from engine.guards.facts import rule_of

LONGEST = 200


@dataclass(frozen=True)
class Guard:
    fact: str
    words: tuple[str, ...] = ()
    path: str = ""
    once: bool = False
    reads: bool = False

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    @property
    def target(self) -> str:
        return f"`{self.command}`" if self.words else f"{'any use of' if self.reads else 'changes to'} {self.path}"

    @property
    def effect(self) -> str:
        return f"stops {self.target} once in a session" if self.once else f"refuses {self.target}"


def checked(fact: str, command: str, path: str, once: bool, reads: bool = False) -> Guard:
    """From what a person typed, or a model suggested."""
    if not 0 < len((command or path).strip()) <= LONGEST or not (command or path).strip().isprintable():
        raise UsageError(f"A guard's command or path is one line of 1 to {LONGEST} characters.")
    if not command:
        return Guard(fact, path=path.strip().replace("\\", "/"), once=once, reads=reads)
    found = commands_in(command)
    if len(found) != 1 or found[0].inputs or found[0].outputs:
        raise UsageError("A guard takes the words of one command, with no chain, pipe or redirection.")
    if pattern := next((word for word in found[0].words if "*" in word[1:] or word.startswith("^")), None):
        raise UsageError(f"A command matches by its plain words, so {pattern} is no pattern. Leave out what may vary.")
    return Guard(fact, tuple(filter(None, found[0].words)), once=once)


def from_record(record: Json) -> Guard:
    words, path = tuple(record.get("words", ())), record.get("path", "")
    return Guard(str(record.get("fact")), words, path, bool(record.get("once")), bool(record.get("reads")))


def stored(home: Home) -> list[Guard]:
    return [*map(from_record, read_json(home.file(state_files.GUARDS)).get("guards", []))]


def declined(home: Home) -> list[str]:
    """The facts for which the user has turned a guard down, or off."""
    return list(read_json(home.file(state_files.GUARDS)).get("declined", []))


def listed(home: Home) -> list[Json]:
    """Every guard, with its rule. One whose fact has ended is not `active`, and has no text."""
    return [describe(home, guard) for guard in stored(home)]


def describe(home: Home, guard: Guard) -> Json:
    note, fact = rule_of(home, guard.fact) or (None, None)
    return {
        "id": fact.id if fact else guard.fact,
        "command": guard.command or None,
        "path": guard.path or None,
        "once": guard.once,
        "reads": guard.reads,
        "effect": guard.effect,
        "active": bool(fact),
        "text": fact and fact.text,
        "project": note and _project_of(home, note),
    }


def _project_of(home: Home, note: Note) -> str | None:
    """A note that the user began by hand names none, though it holds only in that of its folder."""
    if note.project or not note.scope.startswith("projects/"):
        return note.project
    return Knowledge(home.knowledge, [note.scope]).scopes().get(note.scope) or note.scope


def add(home: Home, guard: Guard) -> None:
    """In place of one for the same fact and the same command or path."""
    with _changing(home) as (guards, _):
        guards[:] = [g for g in guards if (g.fact, g.words, g.path) != (guard.fact, guard.words, guard.path)] + [guard]


def turn_down(home: Home, unwanted: list[Guard]) -> None:
    """Whether they were on or only suggested. They are not suggested again."""
    with _changing(home) as (guards, refused):
        guards[:] = [guard for guard in guards if guard not in unwanted]
        refused.update(guard.fact for guard in unwanted)


def drop_forgotten(home: Home) -> None:
    """A guard's words may be what was to be forgotten. A deletion can be undone, so there the guard waits."""

    def is_forgotten(guard: Guard) -> bool:
        return read_cache(home.knowledge / tombstones.FOLDER / f"{guard.fact}.json").get("why") == "forgotten"

    if any(map(is_forgotten, stored(home))):
        with _changing(home) as (guards, _):
            guards[:] = [guard for guard in guards if not is_forgotten(guard)]


@contextlib.contextmanager
def _changing(home: Home) -> Iterator[tuple[list[Guard], set[str]]]:
    with locked(home, name="guards.lock"):
        guards, refused = stored(home), set(declined(home))
        yield guards, refused
        write_json(home.file(state_files.GUARDS), {"guards": [*map(asdict, guards)], "declined": sorted(refused)})
