"""Writes a rule on request, takes it out again, and has its line follow what becomes of the fact."""

import contextlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from core.errors import MemError
from core.held_back import HeldBack
from core.home import Home
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.lineage import successor
from core.projects import USER, Projects, scope_of
from core.rules_block import Item, fingerprint, items_in
from core.standing import user_statements
from core.types import Fact
from engine.connect.edits import Refused
from engine.connect.integrations import tool_files
from engine.connect.written_rules import editing, files
from engine.connect.written_rules.files import Record
from engine.recall.search.places import is_no_workplace
from input.redact import secret_spans


def write(home: Home, knowledge: Knowledge, fact: Fact, folder: str, name: str | None) -> Path:
    top = files.top_of(folder)
    if is_no_workplace(str(top)) or not top.is_dir() or Projects(home).excludes(folder):
        raise MemError(f"{folder} is no project that memory serves. Run it in the repository, or name that with --cwd.")
    if obstacle := _obstacle(home, knowledge, fact, _scope_at(home, top)):
        raise MemError(f"Fact {fact.id} was not written, since {obstacle}.")
    file = files.file_for(top, name)
    with files.records(home) as records, _explained(file):
        text = tool_files.read(file)
        files.save(file, text, editing.with_rule(text, fact), records.setdefault(str(file), Record()))
        for path in files.with_main_checkout(file):
            records.setdefault(str(path), Record()).ids.setdefault(fact.id, "")
    return file


def take_out(home: Home, given: str, folder: str, name: str | None) -> tuple[Path, Item]:
    """By the start of its id, which may outlive the fact."""
    top, wanted, taken = files.top_of(folder), given.strip("[]^ ").lower(), []
    with files.records(home) as records:
        for file in (top / each for each in ([name] if name else files.NAMES)):
            with _explained(file):
                text = tool_files.read(file)
                items = [item for item in items_in(text) if len(wanted) > 2 and item.id.startswith(wanted)]
                if len({item.id for item in items}) == 1:
                    files.save(file, text, _without_all(text, items[0].id), records.setdefault(str(file), Record()))
                    taken.append((file, items[0]))
    if not taken:
        raise MemError(f"No one rule {given} is written in {top}. `show --rules` lists those that are.")
    return taken[0]


def follow_notes(home: Home) -> list[str]:
    """Returns what the user should hear: each file that changed, or could not be changed."""
    if not (files.has_any(home) and home.knowledge.is_dir()):
        return []
    knowledge, said = cache(lambda: Knowledge(home.knowledge)), []
    with files.records(home) as records:
        files.follow_moves(records, Projects(home).known)
        for file, record in ((Path(path), record) for path, record in records.items() if Path(path).parent.is_dir()):
            try:
                with _explained(file):
                    if record.out or items_in(tool_files.read(file)):
                        said += _follow(home, knowledge(), file, record, _scope_at(home, file.parent))
            except MemError as error:
                said.append(str(error))
    return said


def _follow(home: Home, knowledge: Knowledge, file: Path, record: Record, scope: str) -> list[str]:
    before = text = tool_files.read(file)
    ids, out, held = dict(record.ids), set(record.out), HeldBack(home, scope)
    for item in reversed([item for item in items_in(text) if item.id in ids]):  # So that the others keep their place.
        heir = _heir(knowledge, item.id, ids, scope, held)
        stone = knowledge.tombstones.by_id.get(item.id)
        is_forgotten = bool(stone and stone.why == "forgotten")
        is_unknown = bool(knowledge.unreadable) and not (stone or knowledge.fact(item.id))
        is_same = heir and (heir.id, fingerprint(heir.text)) == (item.id, fingerprint(item.text))
        if not is_forgotten and (item.is_edited or is_unknown or is_same):
            continue
        if heir and (heir.id == item.id or heir.id not in {other.id for other in items_in(text)}):
            text = editing.replaced(text, item, heir)
            ids.setdefault(heir.id, item.id)
        else:
            text = editing.without(text, item)
            out.update([item.id] * (not heir and not is_forgotten))
    for ended in sorted(out) if file.exists() or record.made else ():
        if heir := _heir(knowledge, ended, ids, scope, held):
            text = text if heir.id in {item.id for item in items_in(text)} else editing.with_rule(text, heir)
            ids.setdefault(heir.id, ended)
            out.remove(ended)
    if text != before:
        files.file_for(file.parent, file.name)  # It may have become a link since.
        files.save(file, before, text, record)
    record.ids, record.out = ids, sorted(out)
    return [f"Updated the rules in {file}."] * (text != before)


def _heir(knowledge: Knowledge, fact_id: str, ids: dict[str, str], scope: str, held: HeldBack) -> Fact | None:
    """What stands for a rule now. Only the user's own word may take its place before the whole team."""
    found = successor(knowledge, fact_id)
    if not knowledge.fact(fact_id):  # It was joined to its twin, or the correction that brought it was undone.
        twins = (fact for _, fact in knowledge.facts() if fact_id in marks.listed(fact, marks.JOINED))
        found = next(twins, None) or knowledge.fact(ids.get(fact_id, ""))
    if found and found.live and _is_the_users(found) and knowledge.note_of(found.id).scope in (scope, USER):
        hold = held.of(found)  # A clash with an instruction file is left to the user: this line is in one too.
        return None if (hold and hold.gone) or secret_spans(found.text) else found
    return None


def _obstacle(home: Home, knowledge: Knowledge, fact: Fact, scope: str) -> str:
    note = knowledge.note_of(fact.id)
    if not fact.live:
        return f"it no longer holds. `why {fact.id}` says what replaced it"
    if not _is_the_users(fact):
        return f"you never said it. Say it in your own words first: remember --replaces {fact.id} TEXT"
    if secret_spans(fact.text):
        return f"it seems to hold a secret. Take that out of {note.path} first"
    if fact.disputes:
        return f"it is disputed. To settle that in its favour: resolve {fact.id}"
    if note.scope not in (scope, USER):
        return f"it belongs to {note.project or 'no project'}. Name that project's folder with --cwd"
    hold = HeldBack(home, scope).of(fact)
    return f"it is held back ({hold.reason}). To overrule that: pin {fact.id}" if hold else ""


def _is_the_users(fact: Fact) -> bool:
    return fact.by != "team" and (fact.by == "edit" or bool(user_statements(fact)))


def _scope_at(home: Home, top: Path) -> str:
    return scope_of(Projects(home).resolve(str(top)))


def _without_all(text: str, fact_id: str) -> str:
    for item in reversed([item for item in items_in(text) if item.id == fact_id]):
        text = editing.without(text, item)
    return text


@contextlib.contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, Refused) as error:
        raise MemError(f"The rules in {file} were not changed: {getattr(error, 'strerror', None) or error}.") from error
